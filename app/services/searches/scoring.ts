import { crowdOf } from '../../domain/condition.ts';
import { scoreOf } from '../../domain/embeddings.ts';
import { byCrowd, ratingOf, standsOut, yardstickOf, type Yardstick } from '../../domain/error-rates.ts';
import { found } from '../../domain/errors.ts';
import { OTHER_ROLE } from '../../domain/faces.ts';
import type { Model } from '../../domain/models.ts';
import { EVERYTHING } from '../../domain/records.ts';
import type { NewSearch, StoredSearch } from '../../store/searches.ts';
import type { Store } from '../../store/workspace.ts';
import { embeddingsOf } from '../embeddings.ts';
import { caseFace } from '../galleries.ts';
import type { Context } from '../workbench.ts';

/** One step of a search scores, and embeds, at most this many faces, so that it ends soon. */
const STEP = { scored: 50_000, embedded: 200 };

/** The model that made a search's scores. Embeddings of two models are never compared. */
export async function modelOf(context: Context, search: StoredSearch): Promise<Model> {
  const model = await context.models.model(search.model.name);
  const { id, spot } = search.model.towers;
  if (model.towers.id.key === id && model.towers.spot.key === spot) return model;
  throw new Error(`This search was made with another version of ${search.model.name}. Start a new search.`);
}

export function yardstickFor(
  store: Store,
  { model: { calibration }, probeFaceId, role }: StoredSearch,
): Yardstick | null {
  const condition = store.faces.get(probeFaceId)?.condition;
  return calibration && condition ? yardstickOf(calibration, crowdOf(condition), role) : null;
}

function summarise(store: Store, search: StoredSearch): void {
  const all = store.searches.ranked(search.id, EVERYTHING);
  const scores = byCrowd(
    all.map(({ score }) => score),
    all.map(({ crowd }) => crowd),
  );
  const yardstick = yardstickFor(store, search);
  const rating = yardstick && ratingOf(scores, yardstick);
  const standingOut = all.filter(({ score, crowd }) => rating && standsOut(score, rating[crowd])).length;
  store.searches.summarise(search.id, { faces: all.length, unsuitable: scores.unsuitable.length, standingOut, rating });
}

/** Stores a search with no scores yet. `extendSearch` fills it. */
export async function createSearch(context: Context, search: NewSearch): Promise<number> {
  const model = await context.models.model();
  return context.write((store, stamp) => {
    caseFace(store, found(store.galleries.caseOf(search.galleryId), 'gallery'), search.probeFaceId);
    return store.searches.add(search, model, stamp);
  });
}

/**
 * Scores more of the gallery's faces. A stored search changes in no other way.
 * @returns how many faces are still unscored
 */
export async function extendSearch(context: Context, id: number): Promise<number> {
  const search = context.read((store) => found(store.searches.get(id), 'search'));
  const { towers } = await modelOf(context, search);
  const tower = towers[search.role];
  const [probe] = await embeddingsOf(context, [search.probeFaceId], towers[OTHER_ROLE[search.role]]);
  const lacking = context
    .read((store) => store.searches.unscored(search, tower.key, STEP.embedded))
    .filter(({ made }) => !made);
  await embeddingsOf(
    context,
    lacking.map(({ faceId }) => faceId),
    tower,
  );

  return context.write((store) => {
    for (const { faceId, made } of store.searches.unscored(search, tower.key, STEP.scored)) {
      if (made)
        store.searches.addScore(id, { faceId, score: scoreOf(probe!, made.embedding), crowd: crowdOf(made.condition) });
    }
    if (search.role === 'id') store.searches.dropReplaced(search);
    summarise(store, search);
    return store.searches.countUnscored(search);
  });
}
