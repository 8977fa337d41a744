import { flawOf, KINDS, type Filter } from '../../domain/condition.ts';
import { meaningOf, rarestRate, UNKNOWN } from '../../domain/error-rates.ts';
import { found } from '../../domain/errors.ts';
import type { Candidate, Explanation, Page, Search } from '../../domain/records.ts';
import type { Scored, StoredSearch } from '../../store/searches.ts';
import type { Store } from '../../store/workspace.ts';
import { embeddingsOf } from '../embeddings.ts';
import { caseFace } from '../galleries.ts';
import type { Context } from '../workbench.ts';
import { modelOf, yardstickFor } from './scoring.ts';

type Place = Pick<Candidate, 'rank' | 'position'>;

function describe(store: Store, search: StoredSearch): Search {
  const { caseId, probeFaceId, model, rating, ...rest } = search;
  const probe = caseFace(store, caseId, probeFaceId);
  const searched = rating
    ? KINDS.filter((kind) => rating[kind].faces > 0).map((kind) => [kind, rating[kind]] as const)
    : [];
  const tooMany = searched.length > 0 && searched.every(([, { bar }]) => bar === null);
  return {
    ...rest,
    probe,
    model: model.name,
    rarestRate: model.calibration && rarestRate(model.calibration),
    missRates: Object.fromEntries(searched.map(([kind, { missRate }]) => [kind, missRate])),
    barred: probe.condition && flawOf(probe.condition) ? 'probe' : tooMany ? 'size' : null,
  };
}

export function listSearches(context: Context, caseId: number): Search[] {
  return context.read((store) => store.searches.list(caseId).map((search) => describe(store, search)));
}

/** @returns also how many of its gallery's faces it has not scored, and how many files gave it none */
export function getSearch(context: Context, id: number): Search & { unscored: number; filesLeftOut: number } {
  return context.read((store) => {
    const search = found(store.searches.get(id), 'search');
    return {
      ...describe(store, search),
      unscored: store.searches.countUnscored(search),
      filesLeftOut: store.imports.countLeftOut(search.galleryId, search.importId),
    };
  });
}

function candidates(
  store: Store,
  id: number,
  scored: Scored[],
  place: (face: Scored, i: number) => Place,
): Candidate[] {
  const search = found(store.searches.get(id), 'search');
  const [{ caseId, galleryId, rating }, yardstick] = [search, yardstickFor(store, search)];
  return scored.map(({ faceId, score, crowd }, i) => ({
    ...place(scored[i]!, i),
    score,
    unsuitable: crowd === 'unsuitable',
    face: { ...caseFace(store, caseId, faceId), undecided: store.galleries.isUndecided(galleryId, faceId) },
    ...(rating && yardstick ? meaningOf(score, crowd, rating, yardstick) : UNKNOWN),
  }));
}

export function countCandidates(context: Context, id: number, filter: Filter): number {
  return context.read((store) => store.searches.count(id, filter));
}

export function listCandidates(context: Context, id: number, page: Page, filter: Filter = {}): Candidate[] {
  const whole = !Object.values(filter).some(Boolean);
  return context.read((store) =>
    candidates(store, id, store.searches.ranked(id, page, filter), (face, i) => ({
      position: page.offset + i,
      rank: 1 + (whole ? page.offset + i : store.searches.position(id, face)),
    })),
  );
}

export function getCandidate(context: Context, id: number, faceId: number, filter: Filter = {}): Candidate {
  return context.read(
    (store) =>
      candidates(store, id, [found(store.searches.scored(id, faceId), 'candidate')], (face) => ({
        position: store.searches.position(id, face, filter),
        rank: 1 + store.searches.position(id, face),
      }))[0]!,
  );
}

export async function explainCandidate(context: Context, id: number, faceId: number): Promise<Explanation> {
  const { search, idFaceId, spot } = context.read((store) => {
    const stored = found(store.searches.get(id), 'search');
    found(store.searches.scored(id, faceId), 'candidate');
    const [first, second] = stored.role === 'spot' ? [stored.probeFaceId, faceId] : [faceId, stored.probeFaceId];
    return { search: stored, idFaceId: first, spot: store.faces.get(second)! };
  });
  const { towers } = await modelOf(context, search);
  const [idEmbedding] = await embeddingsOf(context, [idFaceId], towers.id);
  const bytes = await context.originals.read(spot.sha256);
  return context.engine.run('explain', { bytes, face: spot, idEmbedding: idEmbedding!, towers });
}
