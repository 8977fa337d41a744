import { qualityGroupOf, flawOf } from '../../domain/faces/condition.ts';
import { meanOf, scoreOf } from '../../domain/faces/embeddings.ts';
import { OTHER_ROLE } from '../../domain/faces/faces.ts';
import type { Model, NetworkSpec } from '../../domain/models/models.ts';
import { found } from '../../domain/shared/errors.ts';
import type { Stamp } from '../../domain/shared/records.ts';
import type { NewSearch, StoredSearch } from '../../store/search/searches.ts';
import type { Store } from '../../store/workspace.ts';
import { requireDetails } from '../cases/cases.ts';
import { standingFace } from '../cases/galleries.ts';
import { embeddingsOf } from '../models/embeddings.ts';
import { VERSION } from '../shared/settings.ts';
import type { Context, Log } from '../workbench.ts';
import { LARGE, listLarge } from './large.ts';
import { summarise } from './summary.ts';

/** One step of a search scores, and embeds, at most this many faces, so that it ends soon. */
const STEP = { scored: 50_000, embedded: 200 };

/** The model that made a search's scores. Embeddings of two models are never compared. */
export async function modelOf(context: Context, search: Pick<StoredSearch, 'model'>): Promise<Model> {
  const { name, towers } = search.model;
  const madeIt = (model: Model): boolean => model.towers.id.key === towers.id && model.towers.spot.key === towers.spot;
  const shipped = await context.models.shipped(name).catch(() => undefined);
  if (shipped && madeIt(shipped)) return shipped;
  const model = await context.models.model(name);
  if (madeIt(model)) return model;
  throw new Error(`This search was made with another version of ${search.model.name}. Start a new search.`);
}

/** What a search scores its gallery against. */
export async function probeOf(context: Context, search: StoredSearch, { towers }: Model): Promise<Float32Array> {
  return meanOf(await embeddingsOf(context, search.probeFaceIds, towers[OTHER_ROLE[search.role]]));
}

/** The face with its subject's other ID photos, less those too poor to compare. It comes first. */
function withSubject(store: Store, caseId: number, faceId: number): number[] {
  const others = store.subjects.of(caseId, faceId)?.faceIds ?? [];
  // A photo counts once. Schema 6 kept a corrected face beside the detector's.
  const photos = Map.groupBy(
    [faceId, ...others.toReversed()].map((id) => store.faces.get(id)!),
    ({ picture }) => picture,
  );
  const suitable = [...photos.values()].flatMap(([face]) =>
    face!.condition && flawOf(face!.condition) ? [] : face!.id,
  );
  return suitable.length > 0 ? suitable : [faceId];
}

/** Stores a search with no scores yet. `extendSearch` fills it. */
export async function createSearch(context: Context, { probeFaceId, ...scope }: NewSearch): Promise<number> {
  context.permit('investigate', { galleryId: scope.galleryId });
  const model = await context.models.model();
  return context.write((store, stamp, log) => {
    const { caseId, role } = found(store.galleries.get(scope.galleryId), 'gallery');
    requireDetails(store, caseId);
    const probe = standingFace(store, caseId, probeFaceId).id;
    const faces = role === 'spot' ? withSubject(store, caseId, probe) : [probe];
    if (model.defaultOf) store.promotions.keep(model.defaultOf);
    const id = store.searches.add(scope, faces, model, VERSION, stamp);
    log('search', { case: caseId, search: id, gallery: scope.galleryId, faces });
    return id;
  });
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
async function codesOf(context: Context, galleryId: number, tower: NetworkSpec, through = 0) {
  for (let steps = 0; ; steps++) {
    const codes = await context.codes.of(context, galleryId, tower.key);
    if (codes.unembedded.length === 0 || (steps > 0 && codes.through >= through)) return codes;
    await embeddingsOf(context, codes.unembedded.slice(0, STEP.embedded), tower);
  }
}

/** @returns how many faces are still unscored */
async function scoreMore(context: Context, id: number, fresh = false): Promise<number> {
  const search = context.read((store) => found(store.searches.get(id), 'search'));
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

  return context.write((store, stamp, log) => {
    if (store.searches.get(id)!.through !== null) return store.searches.countUnscored(search);
    const faces = store.searches
      .unscored(search, tower.key, STEP.scored)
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

export async function scoreAll(context: Context, id: number, fresh = false): Promise<void> {
  while ((await scoreMore(context, id, fresh)) > 0);
}

/** Has a search list at least so many rows, or every row down to a face's. */
export async function listMore(
  context: Context,
  id: number,
  wanted: { rows: number } | { faceId: number },
): Promise<void> {
  context.permit('look', { searchId: id });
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

/** Scores more of the gallery's faces. */
export function extendSearch(context: Context, id: number): Promise<number> {
  context.permit('look', { searchId: id });
  return scoreMore(context, id);
}
