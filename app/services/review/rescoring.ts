// What a face set by hand does to a case's searches. Each that lists it records its score and rank, before and after.
import { qualityGroupOf } from '../../domain/faces/condition.ts';
import { scoreOf } from '../../domain/faces/embeddings.ts';
import type { Role } from '../../domain/faces/faces.ts';
import { found } from '../../domain/shared/errors.ts';
import type { Stamp } from '../../domain/shared/records.ts';
import type { StoredSearch } from '../../store/search/searches.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context } from '../context.ts';
import { embeddingsOf } from '../models/embeddings.ts';
import { listDownTo, modelOf, probeOf, scoreAll } from '../search/scoring.ts';
import { summarise } from '../search/summary.ts';

type Figures = Record<'score' | 'rank', number>;

export function figuresOf(store: Store, searchId: number, faceId: number): Figures {
  const row = found(store.scores.get(searchId, faceId), 'candidate');
  return {
    score: row.score,
    rank: 1 + store.scores.position(searchId, row) + store.scores.absentAbove(searchId, row.score),
  };
}

/** @param before null for a face that the detector had missed */
export function recordChange(
  store: Store,
  searchId: number,
  {
    before,
    takesBack = false,
    ...change
  }: Stamp & { faceId: number; role: Role; before: Figures | null; takesBack?: boolean },
): void {
  const after = figuresOf(store, searchId, change.faceId);
  store.judgements.addCorrection(searchId, {
    ...change,
    takesBack,
    rankBefore: before?.rank ?? null,
    scoreBefore: before?.score ?? null,
    rankAfter: after.rank,
    scoreAfter: after.score,
  });
}

/** A search whose model is not on this machine stays as it is. */
async function withModels(context: Context, searches: StoredSearch[]) {
  const models = await Promise.allSettled(searches.map((search) => modelOf(context, search)));
  return models.flatMap((model, i) =>
    model.status === 'fulfilled' ? { search: searches[i]!, model: model.value } : [],
  );
}

/**
 * Has the searches of a gallery take in a face that has just joined it.
 * @param watched the search in which it was marked, to which it is no news
 */
export async function takeIn(context: Context, galleryId: number, faceId: number, watched?: number): Promise<void> {
  const searches = context.read((store) =>
    store.searches.scored(store.galleries.caseOf(galleryId)!).filter((search) => search.galleryId === galleryId),
  );
  for (const { search } of await withModels(context, searches)) {
    const { id, role } = search;
    await scoreAll(context, id, id !== watched);
    await listDownTo(context, id, { faceId });
    context.write((store, stamp) => {
      if (store.scores.get(id, faceId)) recordChange(store, id, { ...stamp, faceId, role, before: null });
    });
  }
}

/**
 * Scores the new face for every search that covers the old one.
 * @returns what puts it in the old one's place in the whole case: in galleries, as a subject's photo, and in searches
 */
export async function prepareReplacement(context: Context, caseId: number, oldId: number, newId: number) {
  const covering = context.read((store) => {
    const galleries = store.galleries.holding(caseId, oldId).map(({ id }) => id);
    return store.searches
      .scored(caseId)
      .filter(
        ({ id, galleryId, through }) =>
          store.scores.get(id, oldId) ?? (through !== null && galleries.includes(galleryId)),
      );
  });
  const scores = new Map<number, number>();
  for (const { search, model } of await withModels(context, covering)) {
    const probe = await probeOf(context, search, model);
    const embeddings = await embeddingsOf(context, [oldId, newId], model.towers[search.role]);
    const [before = 0, after = 0] = embeddings.map((embedding) => scoreOf(probe, embedding));
    // A large search lists only its best, and has no row to change if both lie below those.
    if (Math.max(before, after) < (search.floor ?? -1)) continue;
    await listDownTo(context, search.id, { faceId: before < after ? oldId : newId });
    scores.set(search.id, after);
  }

  return (store: Store, stamp: Stamp, takesBack: boolean): void => {
    for (const { id } of store.galleries.holding(caseId, oldId)) store.galleries.replaceMember(id, oldId, newId);
    store.subjects.assign(caseId, newId, store.subjects.of(caseId, oldId)?.id ?? null);
    store.subjects.assign(caseId, oldId, null);
    for (const [id, score] of scores) {
      if (!store.scores.get(id, oldId)) continue;
      const search = store.searches.get(id)!;
      const before = figuresOf(store, id, oldId);
      store.scores.replace(id, oldId, {
        faceId: newId,
        score,
        group: qualityGroupOf(store.faces.get(newId)!.condition!),
      });
      summarise(store, search);
      recordChange(store, id, { ...stamp, faceId: newId, role: search.role, before, takesBack });
    }
  };
}
