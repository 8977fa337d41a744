// Many subjects against one gallery of stills, as one act. Each gets a search of their own, which lists only its best rows.
import { setImmediate } from 'node:timers/promises';
import type { Actor } from '../../domain/accounts/access.ts';
import type { Model } from '../../domain/models/models.ts';
import { standingOf } from '../../domain/review/judgements.ts';
import type { RosterUsed } from '../../domain/rosters/standing.ts';
import { batchOf, MOST_SUBJECTS, type Batch, type BatchRow } from '../../domain/search/batches.ts';
import type { Search } from '../../domain/search/searches.ts';
import { found } from '../../domain/shared/errors.ts';
import { EVERYTHING } from '../../domain/shared/records.ts';
import { count } from '../../domain/shared/wording.ts';
import { STANDS_OUT_BELOW } from '../../domain/statistics/error-rates.ts';
import type { Store } from '../../store/workspace.ts';
import { listVisibilityOf } from '../accounts/blind-review.ts';
import { requireDetails } from '../cases/cases.ts';
import type { Context, Progress, StoreContext } from '../context.ts';
import { counter, defineJob } from '../jobs/define.ts';
import { describeSearch, pageOf } from '../search/candidates.ts';
import { scoreAll } from '../search/scoring.ts';
import { withSubject } from '../search/start.ts';
import { defineCall, type InputOf } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';
import { VERSION } from '../shared/settings.ts';
import { NARROWING, useRoster } from '../standing/search.ts';

/** So many rows are enough for a report and a review. A list goes further down when somebody asks. */
const FIRST_ROWS = 30;

interface Sought {
  /** The first stands for them all. */
  faces: number[];
  /** In the same order, if they are a standing roster's. */
  photoIds?: number[];
}

/** One for each subject, and for each photo with no name. */
function subjectsAmong(store: Store, caseId: number, faceIds: number[]): Sought[] {
  const subjects = Map.groupBy(faceIds, (id) => store.subjects.of(caseId, id)?.id ?? -id);
  return Array.from(subjects.values(), ([first]) => ({ faces: withSubject(store, caseId, first!) }));
}

const REQUEST = {
  galleryId: ID,
  // Exactly one of the next three says who is sought.
  subjectsIn: ID.optional().describe('A gallery of ID photos.'),
  subjectsFrom: ID.optional().describe('An import of ID photos.'),
  rosterId: ID.optional(),
  narrowing: NARROWING.optional(),
};

function soughtBy(
  store: Store,
  actor: Actor,
  caseId: number,
  { subjectsIn, subjectsFrom, rosterId, narrowing }: InputOf<typeof REQUEST>,
): { sought: Sought[]; roster?: RosterUsed } {
  if ([subjectsIn, subjectsFrom, rosterId].filter(Boolean).length !== 1)
    throw new Error('Name one gallery, import or standing roster to take the subjects from.');
  if (rosterId) {
    const { used, entries } = useRoster(store, actor, rosterId, narrowing);
    const photos = (entries ?? store.rosterEntries.narrowed(rosterId, {}))
      .slice(0, MOST_SUBJECTS + 1)
      .map((id) => store.rosterEntries.photoIds(id));
    const sought = photos
      .filter(({ length }) => length > 0)
      .map((own) => ({ faces: own.map(({ faceId }) => faceId), photoIds: own.map(({ id }) => id) }));
    return { sought, roster: used };
  }
  const galleryId = subjectsIn ?? found(store.imports.get(subjectsFrom!), 'import').galleryId;
  found(
    store.galleries.list(caseId).find(({ id, role }) => id === galleryId && role === 'id'),
    'gallery of ID photos in this case',
  );
  const members = subjectsFrom
    ? store.undo.originalsOf(subjectsFrom).flatMap((sha256) => store.galleries.membersFrom(galleryId, sha256))
    : store.galleries.members(galleryId, EVERYTHING);
  return {
    sought: subjectsAmong(
      store,
      caseId,
      members.map(({ faceId }) => faceId),
    ),
  };
}

function addBatch(
  context: Context,
  model: Model,
  request: InputOf<typeof REQUEST>,
): { batchId: number; searchIds: number[] } {
  return context.write((store, stamp, log) => {
    const { id: galleryId, caseId, role } = found(store.galleries.get(request.galleryId), 'gallery');
    if (role !== 'spot') throw new Error('Subjects are searched for in a gallery of stills.');
    requireDetails(store, caseId);
    const { sought, roster } = soughtBy(store, context.actor, caseId, request);
    if (sought.length === 0) throw new Error('There is no ID photo with a face to search with.');
    if (sought.length > MOST_SUBJECTS)
      throw new Error(
        `A batch can have at most ${count(MOST_SUBJECTS, 'subject')}, of whom up to ${MOST_SUBJECTS * STANDS_OUT_BELOW} would stand out by chance. Narrow it, or search a roster for a sighting instead.`,
      );
    if (model.defaultOf) store.promotions.keep(model.defaultOf);
    const batchId = store.batches.add(caseId, stamp);
    log('batch', {
      case: caseId,
      batch: batchId,
      subjects: sought.length,
      roster: request.rosterId,
      version: roster?.version,
    });
    const searchIds = sought.map(({ faces, photoIds = [] }) => {
      const id = store.searches.add({ galleryId, importId: null, batchId, roster }, faces, model, VERSION, stamp);
      store.searches.setReach(id, { through: 0, floor: null, depth: FIRST_ROWS });
      for (const photoId of photoIds) store.listedEntries.add(caseId, id, photoId);
      log('search', { case: caseId, search: id, gallery: galleryId, faces, batch: batchId });
      return id;
    });
    return { batchId, searchIds };
  });
}

/** @returns the batch */
export const searchBatch = defineJob(
  { kind: 'batch' },
  'investigate',
  REQUEST,
  async (context, request, job): Promise<number> => {
    const { batchId, searchIds } = addBatch(context, await context.models.model(), request);
    await scoreTogether(context, searchIds, counter(job, 'Subjects'));
    return batchId;
  },
);

/** Goes on with a batch that was stopped. */
export const completeBatch = defineJob({ kind: 'batch' }, 'look', { batchId: ID }, (context, { batchId }, job) =>
  scoreTogether(
    context,
    context.read((store) => store.searches.ofBatch(batchId).map(({ id }) => id)),
    counter(job, 'Subjects'),
  ),
);

async function scoreTogether(context: Context, searchIds: number[], onProgress: Progress): Promise<void> {
  for (const [i, id] of searchIds.entries()) {
    onProgress(i, searchIds.length);
    await scoreAll(context, id);
    await setImmediate();
  }
}

function rowOf(context: StoreContext, store: Store, search: Search): BatchRow {
  if (listVisibilityOf(store, context.actor, search.id) === 'withheld')
    return { search, chanceHits: null, standing: null };
  const [best] = search.standingOut > 0 ? pageOf(store, search.id, { offset: 0, limit: 1 }, { standingOut: true }) : [];
  const standings = Array.from(Map.groupBy(store.judgements.list(search.id), ({ faceId }) => faceId).values(), (each) =>
    standingOf(each)!,
  );
  const standing = standings.find(({ outcome }) => outcome === 'potential') ?? best?.standing ?? null;
  return { search, standing, chanceHits: best?.chanceHits ?? null };
}

export function readBatch(context: StoreContext, batchId: number): Batch & { rows: BatchRow[]; unfinished: number } {
  return context.read((store) => {
    const stored = store.searches.ofBatch(batchId);
    const searches = stored.map((search) => describeSearch(store, search));
    const rows = searches.map((search) => rowOf(context, store, search));
    const strength = ({ search, chanceHits }: BatchRow): number => (search.standingOut > 0 ? (chanceHits ?? 1) : 2);
    return {
      ...batchOf(found(store.batches.get(batchId), 'batch'), searches),
      rows: rows.toSorted((p, q) => strength(p) - strength(q)),
      unfinished: stored.filter((search) => store.searches.countUnscored(search) > 0).length,
    };
  });
}

/** The strongest lead first. It shows no candidate's face, so it unblinds nobody. */
export const getBatch = defineCall('look', { batchId: ID }, (context, { batchId }) =>
  context.offThread(import.meta.url, readBatch, batchId),
);
