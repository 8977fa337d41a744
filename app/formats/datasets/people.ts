import { hash } from 'node:crypto';
import { basename, dirname, resolve } from 'node:path';
import { letters } from '../../domain/shared/names.ts';
import type { Person } from '../../domain/statistics/trials.ts';
import { listFiles } from '../files/sources.ts';

/** The first byte of the SHA-256 of a name puts its person in one half for good. */
export function halfOf(name: string): 'training' | 'test' {
  return hash('sha256', name, 'buffer')[0]! % 2 === 1 ? 'test' : 'training';
}

/** A folder with one subfolder a person. */
export async function readPeople(folder: string, half?: 'training' | 'test'): Promise<Person[]> {
  const images = (await listFiles([folder])).filter(
    (file) => dirname(dirname(file)) === resolve(folder) && /^[^.].*\.(jpe?g|png|webp|tiff?)$/i.test(basename(file)),
  );
  if (images.length === 0)
    throw new Error(`${resolve(folder)} is not a folder with a subfolder of images for each person.`);
  return [...Map.groupBy(images, (file) => basename(dirname(file)))]
    .map(([name, files]) => ({ name, images: files }))
    .filter(({ name }) => !half || halfOf(name) === half);
}

/** Stands for a person on a model's card, however their name is spelt. */
export function fingerprint(name: string): string {
  return hash('sha256', letters(name)).slice(0, 8);
}

export interface Population {
  folder: string;
  /** Another such folder, whose people are left out because they are tested on. */
  exclude?: string;
  /** Takes the test half too, for a folder that is never tested on. */
  everyone?: boolean;
}

/** The people that may be trained or calibrated on. */
export async function readTrainingPeople({ folder, exclude, everyone }: Population): Promise<Person[]> {
  const excluded = new Set((exclude ? await readPeople(exclude) : []).map(({ name }) => letters(name)));
  return (await readPeople(folder, everyone ? undefined : 'training')).filter(
    ({ name }) => !excluded.has(letters(name)),
  );
}
