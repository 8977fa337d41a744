// How well faces are grouped into people, and how the rates stated for footage against footage hold, on people whom neither was tuned on.
import { join } from 'node:path';
import { QUALITY_GROUPS } from '../app/domain/faces/condition.ts';
import { treatmentFor } from '../app/domain/faces/occlusion.ts';
import { onFootage } from '../app/domain/models/models.ts';
import { pooled } from '../app/domain/statistics/baselines.ts';
import type { Calibration } from '../app/domain/statistics/error-rates.ts';
import { shuffled } from '../app/domain/statistics/sampling.ts';
import { readPeople } from '../app/formats/datasets/people.ts';
import type { Context } from '../app/services/context.ts';
import { groupSpots } from '../app/services/people/rounds.ts';
import { embedder, type Face } from './faces.ts';
import { DATA, inWorkbench } from './places.ts';
import { publicSets } from './sets.ts';
import { othersIn, ownIn, Tally } from './tally.ts';

/** Each face's share of its group that is its person, and of its person that is in its group. */
function bCubed(people: string[], owners: Int32Array): Record<'Precision' | 'Recall', string> {
  const groups = Array.from(owners, (owner, face) => String(owner < 0 ? -1 - face : owner));
  function sizesOf(keys: string[]): number[] {
    const same = Map.groupBy(keys, (key) => key);
    return keys.map((key) => same.get(key)!.length);
  }
  const both = sizesOf(people.map((person, face) => `${person} ${groups[face]}`));
  const meanShareOf = (sizes: number[]): string =>
    ((100 * both.reduce((sum, shared, face) => sum + shared / sizes[face]!, 0)) / both.length).toFixed(2);
  return { Precision: meanShareOf(sizesOf(groups)), Recall: meanShareOf(sizesOf(people)) };
}

async function grouped(context: Context, faces: Face[], calibration: Calibration) {
  const spots = {
    size: faces[0]!.embedding.length,
    embeddings: pooled(faces.map(({ embedding }) => embedding)),
    kinds: Uint8Array.from(faces, ({ group }) => QUALITY_GROUPS.indexOf(group)),
    companions: faces.map(() => []),
    byHand: new Uint8Array(faces.length),
  };
  const people = faces.map(({ person }) => person);
  const owners = await groupSpots(context, spots, new Int32Array(faces.length), calibration);
  return { Faces: faces.length, People: new Set(people).size, ...bCubed(people, owners) };
}

/** At most so many spots are searched with, each among so many others. */
const SEARCHED = { probes: 400, among: 3000 };

/** Each person's first spot among everybody else's, and with each of their other spots added. */
function searched(probes: Face[], spots: Face[], calibration: Calibration) {
  const tally = new Tally();
  const crowd = shuffled(spots, 'footage').slice(0, SEARCHED.among);
  const firsts = Array.from(Map.groupBy(probes, ({ person }) => person).values(), ([first]) => first!);
  for (const probe of firsts.filter((each) => ownIn(spots, each).length > 0).slice(0, SEARCHED.probes))
    tally.add(
      probe,
      othersIn(crowd, probe),
      ownIn(spots, probe)
        .slice(0, 5)
        .map((face) => [face]),
      calibration,
    );
  return tally.row;
}

/** All figures are in %. */
export async function grouping(): Promise<void> {
  await inWorkbench({}, async (context) => {
    const model = onFootage(await context.models.model());
    const calibration = model.calibration!;
    const faces = embedder(context, model);
    const { mfr2, rmfrd } = await publicSets();
    const photos = (await readPeople(join(DATA, 'lfw'), 'test')).flatMap(({ name, images }) =>
      images.map((file) => ({ file, person: name })),
    );
    const lfw = await faces('spot', photos);
    const masked = await faces('spot', photos, treatmentFor('mask', { beforeDetection: true }));
    const [bare, real] = [await faces('spot', rmfrd.id), await faces('spot', rmfrd.spot)];
    const ofMfr2 = [await faces('spot', mfr2.id), await faces('spot', mfr2.spot)];
    const half = new Set(masked.filter((_, i) => i % 2 === 0).map(({ file }) => file));
    const sets = {
      'LFW test half': lfw,
      'LFW, pasted masks': masked,
      'LFW, every other face masked': [
        ...lfw.filter(({ file }) => !half.has(file)),
        ...masked.filter(({ file }) => half.has(file)),
      ],
      'MFR2, with and without real masks': ofMfr2.flat(),
      'RMFRD unmasked': bare,
      'RMFRD, with and without real masks': [...bare, ...real],
    };
    const rows: Record<string, object> = {};
    for (const [name, set] of Object.entries(sets)) rows[name] = await grouped(context, set, calibration);
    console.table(rows);
    console.table({
      'LFW test half': searched(lfw, lfw, calibration),
      'LFW, clear against masked': searched(lfw, masked, calibration),
      'LFW, masked against masked': searched(masked, masked, calibration),
      'MFR2, masked against masked': searched(ofMfr2[1]!, ofMfr2[1]!, calibration),
      'RMFRD unmasked': searched(bare, bare, calibration),
      'RMFRD, masked against masked': searched(real, real, calibration),
    });
  });
}
