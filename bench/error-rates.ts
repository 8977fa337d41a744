// How the stated error rates hold on people that the calibration never saw, for searches of several sizes.
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { poorestOf } from '../app/domain/faces/condition.ts';
import { meanOf, scoreOf } from '../app/domain/faces/embeddings.ts';
import type { Role } from '../app/domain/faces/faces.ts';
import { treatmentFor } from '../app/domain/faces/occlusion.ts';
import { byKey } from '../app/domain/shared/keyed.ts';
import type { Calibration } from '../app/domain/statistics/error-rates.ts';
import { shuffled } from '../app/domain/statistics/sampling.ts';
import { shareByPeople } from '../app/domain/statistics/verification.ts';
import { readPeople } from '../app/formats/datasets/people.ts';
import { embedder, type Embedder, type Face } from './faces.ts';
import { DATA, inWorkbench } from './places.ts';
import { publicSets } from './sets.ts';
import { amongOthers, othersIn, ownIn, percent, Tally, unsuitableText } from './tally.ts';

/** The sizes of the small searches, of which each ID photo gives at most so many. */
const FEW = [50, 5];
const MOST_SEARCHES = 10;
const LARGEST_CROWD = 3000;
const OFTEN = { people: 12, stills: 200, searches: 30 };

/** Each person's first three photos as one, as a subject's are searched. */
function together(faces: Face[]): Face[] {
  return [...Map.groupBy(faces, ({ person }) => person).values()].flatMap((own) => {
    const some = own.slice(0, 3);
    const group = poorestOf(some.map((face) => face.group))!;
    return some.length > 1 ? { ...some[0]!, group, embedding: meanOf(some.map(({ embedding }) => embedding)) } : [];
  });
}

async function searches(faces: Embedder): Promise<Record<string, Record<Role, Face[]>>> {
  const { lfw, london, mfr2, rmfrd } = await publicSets();

  const mask = treatmentFor('mask', { beforeDetection: true });
  const blur = { reduceTo: 24 };
  // Only those who have a spot are sought, which takes a third of the time.
  const sought = new Set(lfw.spot.map(({ person }) => person));
  const ids = lfw.id.filter(({ person }) => sought.has(person));
  const some = ids.slice(0, 400);
  const theirs = lfw.spot.filter(({ person }) => some.some((photo) => photo.person === person));
  const id = {
    lfw: await faces('id', ids),
    london: await faces('id', london.id),
    mfr2: await faces('id', mfr2.id),
    rmfrd: await faces('id', rmfrd.id),
  };
  const spot = {
    lfw: await faces('spot', lfw.spot),
    lfwMasked: await faces('spot', lfw.spot, mask),
    mfr2: await faces('spot', mfr2.spot),
    rmfrd: await faces('spot', rmfrd.id),
    rmfrdMasked: await faces('spot', rmfrd.spot),
  };
  return {
    'LFW test half': { id: id.lfw, spot: spot.lfw },
    'LFW, pasted masks': { id: id.lfw, spot: spot.lfwMasked },
    London: { id: id.london, spot: await faces('spot', london.spot) },
    'London, pasted masks': { id: id.london, spot: await faces('spot', london.spot, mask) },
    'MFR2 unmasked': { id: id.mfr2, spot: await faces('spot', mfr2.id) },
    'MFR2 masked': { id: id.mfr2, spot: spot.mfr2 },
    'RMFRD unmasked': { id: id.rmfrd, spot: spot.rmfrd },
    'RMFRD masked': { id: id.rmfrd, spot: spot.rmfrdMasked },
    'MFR2 masked, several IDs': { id: together(id.mfr2), spot: spot.mfr2 },
    'RMFRD masked, several IDs': { id: together(id.rmfrd), spot: spot.rmfrdMasked },
    'LFW, masked against masked': { id: await faces('id', some, mask), spot: spot.lfwMasked },
    'MFR2, masked against masked': { id: await faces('id', mfr2.spot), spot: spot.mfr2 },
    'RMFRD, masked against masked': { id: await faces('id', rmfrd.spot), spot: spot.rmfrdMasked },
    'LFW, blurred against blurred': { id: await faces('id', some, blur), spot: await faces('spot', theirs, blur) },
  };
}

/** Each ID photo among all the other people's spots, and among runs of a few of them. */
function measure({ id: ids, spot }: Record<Role, Face[]>, calibration: Calibration) {
  const spots = shuffled(spot, 'error rates');
  const all = new Tally();
  const few = FEW.map(() => new Tally());
  for (const id of ids) {
    const strangers = othersIn(spots, id);
    all.add(
      id,
      strangers,
      ownIn(spots, id).map((face) => [face]),
      calibration,
    );
    FEW.forEach((size, i) => {
      for (let at = 0; at + size <= Math.min(strangers.length, MOST_SEARCHES * size); at += size)
        few[i]!.add(id, strangers.slice(at, at + size), [], calibration);
    });
  }
  const rates = FEW.map((size, i) => [`Among ${size}`, percent(shareByPeople(few[i]!.falseLeads).rate)]);
  return { ...all.row, ...Object.fromEntries(rates), Unsuitable: unsuitableText(spots) };
}

/** The rule was tuned on the other half. The first byte parts the people who are in the data from those who are not. */
function isHeldOut({ person }: Face): boolean {
  return hash('sha256', person, 'buffer')[1]! % 2 === 1;
}

function minorities(sets: Awaited<ReturnType<typeof searches>>, crowd: Face[], calibration: Calibration) {
  const rows: Record<string, object> = {};
  const mixes = {
    'RMFRD unmasked': [10, 30, 100, 300].flatMap((own) => [100, 500, 3000].map((size) => [own, size])),
    'RMFRD, masked against masked': [
      [5, 0],
      [5, 500],
      [30, 500],
      [100, 3000],
    ],
  };
  for (const [name, sizes] of Object.entries(mixes)) {
    const half = byKey(['id', 'spot'], (role) => sets[name]![role].filter(isHeldOut));
    const unsuitable = unsuitableText(half.spot);
    for (const [own = 0, size = 0] of sizes)
      rows[`${name}: ${own} among ${size}`] = {
        ...amongOthers(half, own, crowd, size, calibration),
        Unsuitable: unsuitable,
      };
  }
  return rows;
}

/** LFW's people with the most photos, each in 200 stills: their own photos, over again where they have fewer. */
async function appearingOften(faces: Embedder, crowd: Face[], calibration: Calibration) {
  const people = (await readPeople(join(DATA, 'lfw'), 'test')).toSorted((p, q) => q.images.length - p.images.length);
  const tally = new Tally();
  for (const { name, images } of people.slice(0, OFTEN.people)) {
    const [first, ...others] = images.slice(0, 1 + OFTEN.stills).map((file) => ({ file, person: name }));
    const [id] = await faces('id', [first!]);
    const own = await faces('spot', others);
    const stills = Array.from({ length: OFTEN.stills }, (_, i) => own[i % own.length]!);
    const best = stills.toSorted((p, q) => scoreOf(id!.embedding, q.embedding) - scoreOf(id!.embedding, p.embedding));
    const each = own.slice(0, OFTEN.searches).map((face) => [face, ...best.slice(1)]);
    tally.add(id!, othersIn(crowd, id!), each, calibration);
  }
  return tally.row;
}

/** All figures are in %, with 95% intervals. */
export async function errorRates(): Promise<void> {
  await inWorkbench({}, async (context) => {
    const model = await context.models.model();
    const { calibration } = model;
    if (!calibration) throw new Error(`The model ${model.name} has no calibration.`);
    const faces = embedder(context, model);
    const sets = await searches(faces);
    console.table(Object.fromEntries(Object.entries(sets).map(([name, set]) => [name, measure(set, calibration)])));

    const { lfw } = await publicSets();
    const { spot } = sets['LFW test half']!;
    const crowd = [...spot, ...(await faces('spot', lfw.id.slice(0, Math.max(0, LARGEST_CROWD - spot.length))))];
    const often = await appearingOften(faces, crowd, calibration);
    console.table({ ...minorities(sets, crowd, calibration), 'LFW, 200 times among 3000': often });
  });
}
