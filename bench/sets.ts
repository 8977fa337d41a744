// The public sets as trials, for the benchmarks of accuracy and of error rates.
import { basename, dirname, join } from 'node:path';
import type { Photo, Trial } from '../app/domain/statistics/trials.ts';
import { PROTOCOLS } from '../app/formats/datasets/protocols.ts';
import { listFiles } from '../app/formats/files/sources.ts';
import { DATA } from './places.ts';

export async function london(folder: string): Promise<Photo[]> {
  return (await listFiles([join(DATA, 'london', folder)])).map((file) => ({
    file,
    person: basename(file).slice(0, 3),
  }));
}

/** Each person's frontal photo against everybody's profiles. */
export async function profiles(): Promise<Trial> {
  const photos = (await listFiles([join(DATA, 'profiles')])).map((file) => ({ file, person: basename(dirname(file)) }));
  const showing = (pose: string): Photo[] => photos.filter(({ file }) => file.endsWith(`-${pose}.jpg`));
  return { id: showing('frontal'), spot: showing('profile') };
}

export async function publicSets(): Promise<Record<'lfw' | 'london' | 'mfr2' | 'rmfrd', Trial>> {
  return {
    lfw: await PROTOCOLS['id-spot'](join(DATA, 'lfw')),
    london: { id: await london('neutral_front'), spot: await london('smiling_front') },
    mfr2: await PROTOCOLS['mfr2-masked'](join(DATA, 'mfr2')),
    rmfrd: await PROTOCOLS.rmfrd(join(DATA, 'rmfrd')),
  };
}
