// Groups a case's spots into people, on request. From then on each import's faces join them.
import { flawOf, QUALITY_GROUPS, qualityGroupOf } from '../../domain/faces/condition.ts';
import { qualityOf } from '../../domain/imports/tracking.ts';
import { onFootage, type Model } from '../../domain/models/models.ts';
import { companionsOf, type Spots } from '../../domain/people/grouping.ts';
import { MOST_GROUPED } from '../../domain/people/people.ts';
import { found } from '../../domain/shared/errors.ts';
import { count } from '../../domain/shared/wording.ts';
import type { Calibration } from '../../domain/statistics/error-rates.ts';
import type { Store } from '../../store/workspace.ts';
import { requireDetails } from '../cases/cases.ts';
import type { Context, StoreContext } from '../context.ts';
import { counter, defineJob, type Watcher } from '../jobs/define.ts';
import { embeddingsOf } from '../models/embeddings.ts';
import { ID } from '../shared/fields.ts';
import { groupSpots } from './rounds.ts';

/** @returns the faces that the tower has yet to embed, or else the case's spots */
export function readSpots(context: StoreContext, caseId: number, tower: string) {
  return context.read((store) => {
    const rows = [...store.people.spots(caseId, tower)];
    const unembedded = rows.flatMap(({ faceId, vector }) => (vector ? [] : faceId));
    if (unembedded.length > 0) return { unembedded };
    const bytes = rows[0]?.vector!.length ?? 0;
    const embeddings = new Uint8Array(new SharedArrayBuffer(bytes * rows.length));
    rows.forEach(({ vector }, i) => embeddings.set(vector!, i * bytes));
    const spots: Spots = {
      size: bytes / 4,
      embeddings: new Float32Array(embeddings.buffer),
      kinds: Uint8Array.from(rows, (row) => QUALITY_GROUPS.indexOf(qualityGroupOf(row))),
      companions: companionsOf(rows),
      byHand: Uint8Array.from(rows, ({ byHand }) => byHand ?? 0),
    };
    const faces = {
      ids: Int32Array.from(rows, ({ faceId }) => faceId),
      people: Int32Array.from(rows, ({ personId }) => personId ?? 0),
      qualities: Float32Array.from(rows, (row) => (flawOf(row) ? 0 : qualityOf({ ...row, condition: row }))),
    };
    return { spots, faces };
  });
}

type Faces = NonNullable<ReturnType<typeof readSpots>['faces']>;

/** @returns false if somebody has split, joined or removed faces meanwhile */
export function saveGroups(
  context: StoreContext,
  caseId: number,
  { ids, people, qualities }: Faces,
  owners: Int32Array,
): boolean {
  const changed = Map.groupBy(owners.keys(), (face) => (owners[face]! < 0 ? -1 - face : owners[face]))
    .values()
    .filter((faces) => faces.some((face) => !people[face] || people[face] !== people[faces[0]!]))
    .toArray();
  return context.write((store, _, log) => {
    const isAsRead = (face: number): boolean =>
      (store.people.ofFace(caseId, ids[face]!) ?? 0) === people[face] && store.people.isSpot(caseId, ids[face]!);
    if (!changed.every((faces) => faces.every(isAsRead))) return false;
    for (const faces of changed) {
      const [first, ...others] = new Set(faces.flatMap((face) => people[face] || []).toSorted((p, q) => p - q));
      const fresh = faces.filter((face) => !people[face]);
      const id = first ?? store.people.add(caseId);
      for (const other of others) store.people.merge(other, id);
      for (const face of fresh) store.people.addFace(caseId, ids[face]!, id, qualities[face]!);
      store.people.recount(id);
    }
    log('people-extended', { case: caseId, faces: people.filter((person) => !person).length });
    return true;
  });
}

/** The model, as it compares spots. Grouping needs to know what strangers score with it. */
async function groupingModel({ models }: Context): Promise<Model & { calibration: Calibration }> {
  const model = onFootage(await models.model());
  if (model.calibration) return { ...model, calibration: model.calibration };
  throw new Error(
    `The model ${model.name} has no calibration for footage against footage, so it cannot tell who is one person. "likeness calibrate" makes one.`,
  );
}

/** Fails where the case's spots may not be grouped. @returns how many they are */
function groupableIn(store: Store, caseId: number): number {
  requireDetails(store, found(store.cases.get(caseId), 'case').id);
  const spots = store.people.countSpots(caseId);
  if (spots <= MOST_GROUPED) return spots;
  throw new Error(
    `This case has ${count(spots, 'face')} in its footage, and at most ${MOST_GROUPED.toLocaleString('en')} can be grouped into people.`,
  );
}

/** Gives a person to each spot of a grouped case that has none. */
export async function extendPeople(context: Context, caseId: number, job: Watcher): Promise<void> {
  for (;;) {
    if (context.read((store) => groupableIn(store, caseId) === store.people.countGrouped(caseId))) return;
    const { towers, calibration } = await groupingModel(context);
    const { unembedded, spots, faces } = await context.offThread(import.meta.url, readSpots, caseId, towers.spot.key);
    if (unembedded) {
      await embeddingsOf(context, unembedded, towers.spot, counter(job, 'Pictures'));
      continue;
    }
    const owners = await groupSpots(context, spots, faces.people, calibration, counter(job, 'Faces'));
    // Faces that an import has brought meanwhile are left to its end.
    if (await context.offThread(import.meta.url, saveGroups, caseId, faces, owners)) return;
  }
}

/** It needs no ID photo, and is logged as a search is. */
export const groupPeople = defineJob(
  {
    kind: 'people',
    target: ({ caseId }) => caseId,
    admit(store, { caseId }) {
      if (store.jobs.underWayOn('people', caseId)) throw new Error('This case’s faces are being grouped already.');
    },
  },
  'investigate',
  { caseId: ID },
  async (context, { caseId }, job): Promise<void> => {
    const { name } = await groupingModel(context);
    context.write((store, stamp, log) => {
      groupableIn(store, caseId);
      store.people.begin(caseId, name, stamp);
      log('people', { case: caseId });
    });
    await extendPeople(context, caseId, job);
  },
);
