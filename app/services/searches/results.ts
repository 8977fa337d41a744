import { meaningOf, rarestRate } from '../../domain/error-rates.ts';
import { found } from '../../domain/errors.ts';
import type { Candidate, Explanation, Page, Search } from '../../domain/records.ts';
import type { StoredSearch } from '../../store/searches.ts';
import type { Store } from '../../store/workspace.ts';
import { embeddingsOf } from '../embeddings.ts';
import { caseFace } from '../galleries.ts';
import type { Context } from '../workbench.ts';
import { modelOf } from './scoring.ts';

function describe(store: Store, search: StoredSearch): Search {
  const { caseId, probeFaceId, model, baseline: _, ...rest } = search;
  const probe = caseFace(store, caseId, probeFaceId);
  return { ...rest, probe, model: model.name, rarestRate: model.calibration && rarestRate(model.calibration) };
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

function candidates(store: Store, id: number, page: Page): Candidate[] {
  const { caseId, galleryId, faces, baseline, model } = found(store.searches.get(id), 'search');
  return store.searches.ranked(id, page).map(({ faceId, score }, i) => ({
    rank: page.offset + i + 1,
    score,
    face: { ...caseFace(store, caseId, faceId), undecided: store.galleries.isUndecided(galleryId, faceId) },
    ...meaningOf(score, faces, baseline, model.calibration),
  }));
}

export function listCandidates(context: Context, id: number, page: Page): Candidate[] {
  return context.read((store) => candidates(store, id, page));
}

export function getCandidate(context: Context, id: number, faceId: number): Candidate {
  return context.read(
    (store) => candidates(store, id, { offset: found(store.searches.position(id, faceId), 'candidate'), limit: 1 })[0]!,
  );
}

export async function explainCandidate(context: Context, id: number, faceId: number): Promise<Explanation> {
  const { search, idFaceId, spot } = context.read((store) => {
    const stored = found(store.searches.get(id), 'search');
    found(store.searches.position(id, faceId), 'candidate');
    const [first, second] = stored.role === 'spot' ? [stored.probeFaceId, faceId] : [faceId, stored.probeFaceId];
    return { search: stored, idFaceId: first, spot: store.faces.get(second)! };
  });
  const { towers } = await modelOf(context, search);
  const [idEmbedding] = await embeddingsOf(context, [idFaceId], towers.id);
  const bytes = await context.originals.read(spot.sha256);
  return context.engine.run('explain', { bytes, face: spot, idEmbedding: idEmbedding!, towers });
}
