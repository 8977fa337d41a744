import { crowdOf, flawOf } from '../../domain/condition.ts';
import { meanOf, scoreOf } from '../../domain/embeddings.ts';
import { found, messageOf } from '../../domain/errors.ts';
import { OTHER_ROLE } from '../../domain/faces.ts';
import type { Model } from '../../domain/models.ts';
import type { NewSearch, StoredSearch } from '../../store/searches.ts';
import type { Store } from '../../store/workspace.ts';
import { requireDetails } from '../cases.ts';
import { embeddingsOf } from '../embeddings.ts';
import { caseFace } from '../galleries.ts';
import { VERSION } from '../settings.ts';
import type { Context } from '../workbench.ts';
import { summarise } from './summary.ts';

/** One step of a search scores, and embeds, at most this many faces, so that it ends soon. */
const STEP = { scored: 50_000, embedded: 200 };

/** The model that made a search's scores. Embeddings of two models are never compared. */
export async function modelOf(context: Context, search: Pick<StoredSearch, 'model'>): Promise<Model> {
  const model = await context.models.model(search.model.name);
  const { id, spot } = search.model.towers;
  if (model.towers.id.key === id && model.towers.spot.key === spot) return model;
  throw new Error(`This search was made with another version of ${search.model.name}. Start a new search.`);
}

/** What a search scores its gallery against. */
export async function probeOf(context: Context, search: StoredSearch, { towers }: Model): Promise<Float32Array> {
  return meanOf(await embeddingsOf(context, search.probeFaceIds, towers[OTHER_ROLE[search.role]]));
}

/** The face with its subject's other ID photos, less those too poor to compare. It comes first. */
function withSubject(store: Store, caseId: number, faceId: number): number[] {
  const others = store.subjects.of(caseId, faceId)?.faceIds ?? [];
  // Of one photo with corrected landmarks, only the face chosen or else the latest counts.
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
    caseFace(store, caseId, probeFaceId);
    const faces = role === 'spot' ? withSubject(store, caseId, probeFaceId) : [probeFaceId];
    const id = store.searches.add(scope, faces, model, VERSION, stamp);
    log('search', { case: caseId, search: id, gallery: scope.galleryId, faces });
    return id;
  });
}

/** @returns how many faces are still unscored */
async function scoreMore(context: Context, id: number, fresh = false): Promise<number> {
  const search = context.read((store) => found(store.searches.get(id), 'search'));
  const model = await modelOf(context, search);
  const [tower, probe] = [model.towers[search.role], await probeOf(context, search, model)];
  const lacking = context
    .read((store) => store.searches.unscored(search, tower.key, STEP.embedded))
    .filter(({ made }) => !made);
  await embeddingsOf(
    context,
    lacking.map(({ faceId }) => faceId),
    tower,
  );

  return context.write((store, stamp, log) => {
    requireDetails(store, search.caseId);
    const faces = store.searches
      .unscored(search, tower.key, STEP.scored)
      .flatMap(({ faceId, made }) =>
        made ? { faceId, score: scoreOf(probe, made.embedding), crowd: crowdOf(made.condition) } : [],
      );
    for (const face of faces) store.scores.add(id, face, fresh);
    if (search.role === 'id' && search.package === null) store.scores.dropReplaced(id, search.galleryId);
    summarise(store, search);
    store.searches.setExtended(id, stamp);
    if (faces.length > 0) log('search-extended', { search: id, faces: faces.length });
    return store.searches.countUnscored(search);
  });
}

export async function scoreAll(context: Context, id: number, fresh = false): Promise<void> {
  while ((await scoreMore(context, id, fresh)) > 0);
}

/** Scores more of the gallery's faces. */
export function extendSearch(context: Context, id: number): Promise<number> {
  context.permit('look', { searchId: id });
  return scoreMore(context, id);
}

/**
 * Runs a gallery's earlier searches against what an import brought, and flags those faces as fresh.
 * @returns why some search could not be run, if so
 */
export async function updateSearches(context: Context, importId: number): Promise<string | null> {
  const { galleryId, createdAt } = context.read((store) => store.imports.get(importId)!);
  const searches = context.read((store) =>
    store.searches
      .list(store.galleries.caseOf(galleryId)!)
      .filter(
        (search) =>
          search.galleryId === galleryId && search.importId === null && store.searches.countUnscored(search) > 0,
      ),
  );
  let problem: string | null = null;
  for (const { id, extendedAt } of searches) {
    // Somebody who watched the list fill has seen these faces come in.
    const fresh = (extendedAt ?? '') < createdAt;
    try {
      await scoreAll(context, id, fresh);
    } catch (error) {
      problem = `An earlier search could not be run against these files. ${messageOf(error)}`;
    }
  }
  return problem;
}
