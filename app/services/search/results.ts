// Reading a search. All that gives a score or a rank passes `lookAt`, which keeps blind reviews blind.
import type { Filter } from '../../domain/faces/condition.ts';
import type { Candidate, Explanation, OpenSearch, Search } from '../../domain/search/searches.ts';
import { found } from '../../domain/shared/errors.ts';
import type { Page } from '../../domain/shared/records.ts';
import { lookAt, revealedTo, listVisibilityOf } from '../accounts/blind-review.ts';
import { embeddingsOf } from '../models/embeddings.ts';
import type { Context } from '../workbench.ts';
import { candidatesOf, describeSearch, listedAs, pageOf } from './candidates.ts';
import { modelOf, probeOf } from './scoring.ts';
import { regroup } from './summary.ts';

export function listSearches(context: Context, caseId: number): Search[] {
  context.permit('look', { caseId });
  return context.read((store) => store.searches.list(caseId).map((search) => describeSearch(store, search)));
}

export function getSearch(context: Context, id: number): OpenSearch {
  context.permit('look', { searchId: id });
  return context.read((store) => {
    const search = found(store.searches.get(id), 'search');
    return {
      ...describeSearch(store, search),
      unscored: store.searches.countUnscored(search),
      leftOut: store.imports.countLeftOut(search.galleryId, search.importId),
      visibility: listVisibilityOf(store, context.actor, id),
    };
  });
}

export function countCandidates(context: Context, id: number, filter: Filter): number {
  lookAt(context, id);
  return context.read((store) => store.scores.count(id, filter));
}

export function listCandidates(context: Context, id: number, page: Page, filter: Filter = {}): Candidate[] {
  lookAt(context, id);
  return context.read((store) => pageOf(store, id, page, filter));
}

export function getCandidate(context: Context, id: number, faceId: number, filter: Filter = {}): Candidate {
  lookAt(context, id);
  return context.read((store) => candidatesOf(store, id, [listedAs(store, id, faceId)], filter)[0]!);
}

/** The faces that are listed under this one. */
export function listGroup(context: Context, id: number, faceId: number): Candidate[] {
  lookAt(context, id);
  return context.read((store) =>
    candidatesOf(
      store,
      id,
      store.scores.led(id, faceId).map((face) => face.faceId),
    ),
  );
}

export function splitGroup(context: Context, id: number, faceId: number): void {
  lookAt(context, id);
  context.write((store, _, log) => {
    store.scores.setApart(id, faceId);
    log('split', { search: id, face: faceId });
  });
}

export function rejoinGroup(context: Context, id: number, faceId: number): void {
  lookAt(context, id);
  context.write((store, _, log) => {
    store.scores.rejoin(id, faceId);
    regroup(store, found(store.searches.get(id), 'search'));
    log('split', { search: id, face: faceId, undone: true });
  });
}

export function markSeen(context: Context, id: number): void {
  lookAt(context, id);
  context.write((store) => store.scores.markSeen(id));
}

export async function explainCandidate(context: Context, id: number, faceId: number): Promise<Explanation> {
  context.permit('look', { searchId: id });
  if (!context.read((store) => revealedTo(store, context.actor, id).includes(faceId))) lookAt(context, id);
  const { search, spot } = context.read((store) => {
    const stored = found(store.searches.get(id), 'search');
    found(store.scores.get(id, faceId), 'candidate');
    return { search: stored, spot: store.faces.get(stored.role === 'spot' ? faceId : stored.probeFaceIds[0]!)! };
  });
  const model = await modelOf(context, search);
  const { towers } = model;
  const idEmbedding =
    search.role === 'spot'
      ? await probeOf(context, search, model)
      : (await embeddingsOf(context, [faceId], towers.id))[0]!;
  const bytes = await context.originals.read(spot.picture);
  return context.engine.run('explain', { bytes, face: spot, idEmbedding, towers });
}
