import { setImmediate } from 'node:timers/promises';
import { qualityGroupOf } from '../../domain/faces/condition.ts';
import { meanOf, scoreOf } from '../../domain/faces/embeddings.ts';
import { OTHER_ROLE } from '../../domain/faces/faces.ts';
import { onFootage, type Model, type NetworkSpec } from '../../domain/models/models.ts';
import { found } from '../../domain/shared/errors.ts';
import type { Stamp } from '../../domain/shared/records.ts';
import type { StoredSearch } from '../../store/search/searches.ts';
import type { Store } from '../../store/workspace.ts';
import { requireDetails } from '../cases/cases.ts';
import type { Context, Log, StoreContext } from '../context.ts';
import { counter, defineJob } from '../jobs/define.ts';
import { embeddingsOf } from '../models/embeddings.ts';
import { defineCall } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';
import { LARGE, listLarge } from './large.ts';
import { summarise } from './summary.ts';

/** One step of a search scores, and embeds, at most this many faces, so that it ends soon. */
const STEP = { scored: 50_000, embedded: 200 };

/** The model that made a search's scores. Embeddings of two models are never compared. */
export async function modelOf(context: Context, search: Pick<StoredSearch, 'model' | 'onFootage'>): Promise<Model> {
  const asUsed = (model: Model): Model => (search.onFootage ? onFootage(model) : model);
  const { name, towers } = search.model;
  const madeIt = (model: Model): boolean => model.towers.id.key === towers.id && model.towers.spot.key === towers.spot;
  const shipped = await context.models.shipped(name).then(asUsed, () => undefined);
  if (shipped && madeIt(shipped)) return shipped;
  const model = asUsed(await context.models.model(name));
  if (madeIt(model)) return model;
  throw new Error(`This search was made with another version of ${search.model.name}. Start a new search.`);
}

/** What a search scores its gallery against. */
export async function probeOf(context: Context, search: StoredSearch, { towers }: Model): Promise<Float32Array> {
  return meanOf(await embeddingsOf(context, search.probeFaceIds, towers[OTHER_ROLE[search.role]]));
}

function noteExtension(store: Store, stamp: Stamp, log: Log, { id, caseId }: StoredSearch, faces: number): void {
  requireDetails(store, caseId);
  store.searches.setExtended(id, stamp);
  if (faces > 0) log('search-extended', { search: id, faces });
}

export function isLarge(
  store: Store,
  { galleryId, importId, through }: Pick<StoredSearch, 'galleryId' | 'importId' | 'through'>,
): boolean {
  const { role, faces } = store.galleries.get(galleryId)!;
  return through !== null || (importId === null && role === 'spot' && faces > LARGE);
}

/** A gallery's codes. With `through`, it first embeds whatever lacks below that position, and otherwise a step's worth. */
export async function codesOf(context: Context, galleryId: number, tower: NetworkSpec, through = 0) {
  for (let steps = 0; ; steps++) {
    const codes = await context.codes.of(context, galleryId, tower.key);
    if (codes.unembedded.length === 0 || (steps > 0 && codes.through >= through)) return codes;
    await embeddingsOf(context, codes.unembedded.slice(0, STEP.embedded), tower);
  }
}

/** Gives a row to each unscored face that has an embedding, and rates the search again. */
export function addScores(
  context: StoreContext,
  { search, probe, tower, fresh }: { search: StoredSearch; probe: Float32Array; tower: string; fresh: boolean },
): number {
  const { id } = search;
  return context.write((store, stamp, log) => {
    if (store.searches.get(id)!.through !== null) return store.searches.countUnscored(search);
    const faces = store.searches
      .unscored(search, tower, STEP.scored)
      .flatMap(({ faceId, made }) =>
        made ? { faceId, score: scoreOf(probe, made.embedding), group: qualityGroupOf(made.condition) } : [],
      );
    for (const face of faces) store.scores.add(id, face, fresh);
    if (search.role === 'id' && search.package === null) store.scores.dropReplaced(id, search.galleryId);
    summarise(store, search);
    noteExtension(store, stamp, log, search, faces.length);
    return store.searches.countUnscored(search);
  });
}

/** @returns how many faces are still unscored */
async function scoreMore(context: Context, id: number, fresh = false): Promise<number> {
  const search = context.read((store) => found(store.searches.get(id), 'search'));
  if (context.read((store) => store.searches.isClosed(id))) return 0;
  // A frame may have been taken from the very sighting that it searches with.
  if (search.onFootage) context.writeQuietly((store) => store.searches.excludeBesideProbes(id));
  const model = await modelOf(context, search);
  const tower = model.towers[search.role];
  const probe = await probeOf(context, search, model);
  if (context.read((store) => isLarge(store, search))) {
    // It must go on covering what it has rows for.
    const covered =
      search.through ?? (search.faces && context.read((store) => store.galleries.state(search.galleryId).joined));
    const codes = await codesOf(context, search.galleryId, tower, covered);
    if (codes.through !== search.through) {
      await listLarge(context, search, { codes, probe }, { through: codes.through, fresh }, (store, stamp, log) =>
        noteExtension(
          store,
          stamp,
          log,
          search,
          codes.blocks.reduce((sum, { faces }) => sum + faces.length, -search.faces),
        ),
      );
    }
    return context.read((store) => store.searches.countUnscored(search));
  }

  const lacking = context
    .read((store) => store.searches.unscored(search, tower.key, STEP.embedded))
    .filter(({ made }) => !made);
  await embeddingsOf(
    context,
    lacking.map(({ faceId }) => faceId),
    tower,
  );

  const step = { search, probe, tower: tower.key, fresh };
  const members = context.read((store) => store.galleries.get(search.galleryId)!.faces);
  return members > LARGE ? context.offThread(import.meta.url, addScores, step) : addScores(context, step);
}

/** @param onStep is told how many faces are left */
export async function scoreAll(
  context: Context,
  id: number,
  fresh = false,
  onStep?: (left: number) => void,
): Promise<void> {
  for (let left; (left = await scoreMore(context, id, fresh)) > 0;) {
    onStep?.(left);
    await setImmediate();
  }
}

/** Scores the faces that a search lacks. An import that is under way then goes on feeding it. */
export const extendSearch = defineJob(
  { kind: 'scoring', target: ({ searchId }) => searchId },
  'look',
  { searchId: ID },
  async (context, { searchId }, job) => {
    const total = context.writeQuietly((store, stamp) => {
      store.searches.setExtended(searchId, stamp);
      return store.searches.countUnscored(found(store.searches.get(searchId), 'search'));
    });
    await scoreAll(context, searchId, false, (left) => counter(job, 'Faces')(Math.max(0, total - left), total));
  },
);

/** Has a search list at least so many rows, or every row down to a face's. */
export async function listDownTo(
  context: Context,
  id: number,
  wanted: { rows: number } | { faceId: number },
): Promise<void> {
  for (;;) {
    const search = context.read((store) => found(store.searches.get(id), 'search'));
    const { through, faces, unlisted } = search;
    const enough =
      'rows' in wanted ? faces - unlisted >= wanted.rows : context.read((store) => store.scores.get(id, wanted.faceId));
    if (through === null || unlisted === 0 || enough) return;
    const model = await modelOf(context, search);
    const codes = await codesOf(context, search.galleryId, model.towers.spot, through);
    const probe = await probeOf(context, search, model);
    const downTo =
      'rows' in wanted
        ? undefined
        : scoreOf(probe, (await embeddingsOf(context, [wanted.faceId], model.towers.spot))[0]!);
    if (
      await listLarge(context, search, { codes, probe }, { through, downTo, depth: 'rows' in wanted ? wanted.rows : 0 })
    )
      return;
  }
}

export const listMore = defineCall('look', { searchId: ID, rows: ID }, (context, { searchId, rows }) =>
  listDownTo(context, searchId, { rows }),
);
