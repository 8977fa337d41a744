// Reading a search. All that gives a score or a rank passes `lookAt`, which keeps blind reviews blind.
import type { Filter } from '../../domain/faces/condition.ts';
import type { Candidate, Explanation, OpenSearch, Search } from '../../domain/search/searches.ts';
import { found } from '../../domain/shared/errors.ts';
import type { Page } from '../../domain/shared/records.ts';
import { listVisibilityOf, lookAt, revealedTo } from '../accounts/blind-review.ts';
import type { Context, StoreContext } from '../context.ts';
import { embeddingsOf } from '../models/embeddings.ts';
import { defineCall } from '../shared/call.ts';
import { CANDIDATE, FILTER, FLAG, ID, PAGE } from '../shared/fields.ts';
import { candidatesOf, describeSearch, listedAs, pageOf } from './candidates.ts';
import { modelOf, probeOf } from './scoring.ts';
import { regroup } from './summary.ts';

/** A filter takes about 10 ms on so many rows. With more, it runs on a database thread. */
const MANY_ROWS = 2000;

export function readCount(context: StoreContext, id: number, filter: Filter): number {
  return context.read((store) => store.scores.count(id, filter));
}

export function readPage(context: StoreContext, id: number, page: Page, filter: Filter): Candidate[] {
  return context.read((store) => pageOf(store, id, page, filter));
}

export function readOne(context: StoreContext, id: number, faceId: number, filter: Filter): Candidate {
  return context.read((store) => candidatesOf(store, id, [listedAs(store, id, faceId)], filter)[0]!);
}

async function fromRows<Args extends unknown[], Result>(
  context: Context,
  read: (context: StoreContext, id: number, ...args: Args) => Result,
  id: number,
  ...args: Args
): Promise<Result> {
  lookAt(context, id);
  const { faces, unlisted } = context.read((store) => store.searches.get(id)!);
  return faces - unlisted > MANY_ROWS
    ? await context.offThread(import.meta.url, read, id, ...args)
    : read(context, id, ...args);
}

/** The newest first. `withoutBatches` leaves out those that `listBatches` stands for. */
export const listSearches = defineCall(
  'look',
  { caseId: ID, withoutBatches: FLAG },
  (context, { caseId, withoutBatches }): Search[] =>
    context.read((store) =>
      (withoutBatches ? store.searches.single(caseId) : store.searches.list(caseId)).map((search) =>
        describeSearch(store, search),
      ),
    ),
);

export const listBatches = defineCall('look', { caseId: ID }, (context, { caseId }) =>
  context.read((store) => store.batches.list(caseId)),
);

export const getSearch = defineCall('look', { searchId: ID }, (context, { searchId: id }): OpenSearch =>
  context.read((store) => {
    const search = found(store.searches.get(id), 'search');
    return {
      ...describeSearch(store, search),
      unscored: store.searches.countUnscored(search),
      leftOut: store.imports.countLeftOut(search.galleryId, search.importId),
      visibility: listVisibilityOf(store, context.actor, id),
    };
  }),
);

export const countCandidates = defineCall('look', { searchId: ID, filter: FILTER }, (context, { searchId, filter }) =>
  fromRows(context, readCount, searchId, filter),
);

export const listCandidates = defineCall(
  'look',
  { searchId: ID, filter: FILTER.optional(), ...PAGE },
  (context, { searchId, filter = {}, ...page }) => fromRows(context, readPage, searchId, page, filter),
);

export const getCandidate = defineCall(
  'look',
  { ...CANDIDATE, filter: FILTER.optional() },
  (context, { searchId, faceId, filter = {} }) => fromRows(context, readOne, searchId, faceId, filter),
);

/** The faces that are listed under this one. */
export const listGroup = defineCall('look', CANDIDATE, (context, { searchId: id, faceId }): Candidate[] => {
  lookAt(context, id);
  return context.read((store) =>
    candidatesOf(
      store,
      id,
      store.scores.led(id, faceId).map((face) => face.faceId),
    ),
  );
});

export const splitGroup = defineCall('look', CANDIDATE, (context, { searchId: id, faceId }) => {
  lookAt(context, id);
  context.write((store, _, log) => {
    store.scores.setApart(id, faceId);
    log('split', { search: id, face: faceId });
  });
});

export const rejoinGroup = defineCall('look', CANDIDATE, (context, { searchId: id, faceId }) => {
  lookAt(context, id);
  context.write((store, _, log) => {
    store.scores.rejoin(id, faceId);
    regroup(store, found(store.searches.get(id), 'search'));
    log('split', { search: id, face: faceId, undone: true });
  });
});

export const markSeen = defineCall('look', { searchId: ID }, (context, { searchId: id }) => {
  lookAt(context, id);
  context.write((store) => store.scores.markSeen(id));
});

export const explainCandidate = defineCall(
  'look',
  CANDIDATE,
  async (context, { searchId: id, faceId }): Promise<Explanation> => {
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
  },
);
