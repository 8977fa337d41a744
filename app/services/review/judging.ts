import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { FEATURES, FINDINGS, OUTCOMES, standingOf, type Judgement } from '../../domain/review/judgements.ts';
import type { QueueEntry, Review, ReviewItem } from '../../domain/search/reviews.ts';
import { found } from '../../domain/shared/errors.ts';
import { sameName } from '../../domain/shared/names.ts';
import { shuffled } from '../../domain/statistics/sampling.ts';
import type { Store } from '../../store/workspace.ts';
import {
  hasJudged,
  hasSeen,
  leadsFor,
  lookAt,
  mayKnow,
  revealedTo,
  reviewsUnblindedBy,
  unfinished,
  waitingIn,
} from '../accounts/blind-review.ts';
import { listCases } from '../cases/cases.ts';
import { caseFace } from '../cases/faces.ts';
import type { Context, Log } from '../context.ts';
import { candidatesOf, listedAs } from '../search/candidates.ts';
import { defineCall } from '../shared/call.ts';
import { CANDIDATE, ID, ROLE } from '../shared/fields.ts';

/** A first review takes this many rows at a time. A blind one hides each lead among so many others from near the top. */
const ROWS = { first: 20, besideEachLead: 4, drawnFrom: 12 };

const OPINION = {
  outcome: z.enum(OUTCOMES),
  features: z.partialRecord(z.enum(FEATURES), z.enum(FINDINGS)),
  notes: z.string().max(20_000),
};
const FACTOR = z.number().min(0).max(10);
const ADJUSTMENT = z.strictObject({
  brightness: FACTOR,
  contrast: FACTOR,
  rotation: z.number().min(-180).max(180),
  mirrored: z.boolean(),
});

/** The best rows that pass a test, those that stand out first. */
function bestRows(store: Store, searchId: number, count: number, wanted: (faceId: number) => boolean): number[] {
  const page = { offset: 0, limit: count + store.judgements.list(searchId).length };
  const rows = [{ standingOut: true }, {}].flatMap((filter) =>
    store.scores.ranked(searchId, page, { ...filter, grouped: true }),
  );
  return [...new Set(rows.map(({ faceId }) => faceId))].filter(wanted).slice(0, count);
}

/** Leads among other candidates of their search, in an order that cannot be worked out. */
export function lineUp(
  store: Store,
  searchId: number,
  leads: number[],
  wanted: (faceId: number) => boolean = () => true,
): number[] {
  const others = bestRows(store, searchId, leads.length * ROWS.drawnFrom, (id) => !leads.includes(id) && wanted(id));
  return shuffled(
    [...leads, ...shuffled(others, randomUUID()).slice(0, leads.length * ROWS.besideEachLead)],
    randomUUID(),
  );
}

/** The searches in which a blind review waits for the actor. */
export const listQueue = defineCall('judge', {}, (context): QueueEntry[] => {
  const { actor } = context;
  const cases = listCases(context, {}).filter(({ open }) => open);
  return context.read((store) =>
    cases.flatMap(({ id: caseId, name: caseName }) =>
      waitingIn(store, actor, caseId).map((searchId) => ({ caseId, caseName, searchId })),
    ),
  );
});

/** Goes on with the actor's review, or deals them a new one: the leads that wait for them, or else the next best rows. */
function deal(context: Context, searchId: number): void {
  const { actor } = context;
  context.write((store, _, log) => {
    const search = found(store.searches.get(searchId), 'search');
    if (unfinished(store, actor, searchId).length > 0) return;
    const given = store.assignments.list(searchId, actor.name);
    const leads = search.package ? [] : leadsFor(store, actor, searchId);
    if (leads.length === 0 && given.some(({ judged }) => !judged)) return;
    const unjudged = (faceId: number): boolean => !hasJudged(store, actor, searchId, faceId);
    const faces = search.package
      ? store.assignments
          .packaged(search.package)
          .filter((each) => each.searchId === searchId)
          .map(({ faceId }) => faceId)
      : leads.length > 0
        ? lineUp(store, searchId, leads, unjudged)
        : shuffled(bestRows(store, searchId, ROWS.first, unjudged), randomUUID());
    if (faces.length === 0) return;
    const blind = search.package !== null || leads.length > 0;
    store.assignments.replace(searchId, actor.name, faces, blind);
    log('review', { search: searchId, blind });
  });
}

/** @returns the search to review: this one, unless that would unblind a blind review that waits in another */
export const openReview = defineCall('judge', { searchId: ID }, (context, { searchId }): number => {
  const waiting = context.read((store) =>
    reviewsUnblindedBy(store, context.actor, found(store.searches.get(searchId), 'search').id),
  );
  const id = waiting.includes(searchId) ? searchId : (waiting[0] ?? searchId);
  deal(context, id);
  return id;
});

export const getReview = defineCall('judge', { searchId: ID }, (context, { searchId }): Review => {
  const { actor } = context;
  return context.read((store) => {
    const { caseId } = found(store.searches.get(searchId), 'search');
    const given = store.assignments.list(searchId, actor.name);
    const revealed = revealedTo(store, actor, searchId);
    const blind = given.some((each) => each.blind);
    function itemOf(faceId: number): ReviewItem {
      const face = caseFace(store, caseId, faceId);
      const scored = revealed.includes(faceId) && store.scores.get(searchId, faceId);
      // A file's name can say who somebody thinks it shows, and another's correction which face they took for the lead.
      const revealsLead = blind && !scored && !sameName(face.marking?.createdBy ?? '', actor.name);
      return {
        face: {
          ...face,
          file: '',
          origins: [],
          subject: null,
          subjectId: null,
          marking: revealsLead ? null : face.marking,
        },
        judgement:
          store.judgements.list(searchId, faceId).findLast(({ createdBy }) => sameName(createdBy, actor.name)) ?? null,
        revealed: scored ? candidatesOf(store, searchId, [faceId])[0]! : null,
      };
    }
    return { blind, items: given.map(({ faceId }) => itemOf(faceId)) };
  });
});

function requireCandidate(store: Store, { actor }: Context, searchId: number, shownId: number) {
  const faceId = listedAs(store, searchId, shownId);
  const dealt = store.assignments.list(searchId, actor.name).some((each) => each.faceId === faceId);
  if (!dealt) found(store.scores.get(searchId, faceId), 'candidate');
  return { faceId, dealt };
}

export function record(
  store: Store,
  log: Log,
  searchId: number,
  judgement: Omit<Judgement, 'id' | 'superseded'>,
): void {
  store.scores.setApart(searchId, judgement.faceId);
  log('judgement', { search: searchId, judgement: store.judgements.add(searchId, judgement) });
}

export const judge = defineCall(
  'judge',
  { ...CANDIDATE, ...OPINION },
  (context, { searchId, faceId: shownId, ...opinion }) => {
    const { actor } = context;
    context.write((store, stamp, log) => {
      const { faceId, dealt } = requireCandidate(store, context, searchId, shownId);
      const sawList = hasSeen(store, actor, searchId, faceId);
      if (!dealt && !sawList) throw new Error('Open the review first, so that this face comes among others.');
      if (opinion.outcome === 'potential' && !Object.values(opinion.features).includes('similar')) {
        throw new Error('A potential candidate needs at least one feature marked as similar.');
      }
      const earlier = store.judgements.list(searchId, faceId);
      const own = earlier.findLast(({ createdBy }) => sameName(createdBy, actor.name));
      if (own && isDeepStrictEqual(opinion, { outcome: own.outcome, features: own.features, notes: own.notes })) return;
      // A first opinion has no other to lean on. Any later one must be made without the score, and without the others.
      const independent = earlier.length === 0 || !mayKnow(store, actor, searchId, faceId);
      record(store, log, searchId, { ...opinion, ...stamp, faceId, sawList, independent });
    });
  },
);

export const listJudgements = defineCall('look', CANDIDATE, (context, { searchId, faceId }): Judgement[] => {
  lookAt(context, searchId);
  return context.read((store) => store.judgements.list(searchId, faceId));
});

export const viewCandidate = defineCall('look', CANDIDATE, (context, { searchId, faceId }) => {
  context.write((_, __, log) => log('view-candidate', { search: searchId, face: faceId }));
});

export const adjust = defineCall(
  'look',
  { ...CANDIDATE, role: ROLE, settings: ADJUSTMENT },
  (context, { searchId, faceId: shownId, role, settings }) => {
    context.write((store, stamp, log) => {
      const { faceId } = requireCandidate(store, context, searchId, shownId);
      log('adjustment', {
        search: searchId,
        adjustment: store.judgements.addAdjustment(searchId, faceId, role, settings, stamp),
      });
    });
  },
);

/** Puts a peer-reviewed pair before the admin. Nothing is trained on it unless they take it. */
export const offerPair = defineCall('look', CANDIDATE, (context, { searchId, faceId }) => {
  lookAt(context, searchId);
  context.write((store, _, log) => {
    const {
      caseId,
      role,
      probeFaceIds: [probe = 0],
      onFootage,
      roster,
    } = found(store.searches.get(searchId), 'search');
    if (onFootage || roster)
      throw new Error('Only a case’s own ID photo and a spot can be offered as a training pair.');
    const standing = standingOf(store.judgements.list(searchId, faceId));
    if (!standing?.peerReviewed || !['potential', 'none'].includes(standing.outcome)) {
      throw new Error(
        'Only a pair that was peer reviewed as a potential candidate, or as no candidate, can be offered.',
      );
    }
    const [idFace, spotFace] = role === 'spot' ? [probe, faceId] : [faceId, probe];
    store.pairs.offer(caseId, { idFace, spotFace, label: standing.outcome === 'potential' ? 'same' : 'different' });
    log('offer', { search: searchId, face: faceId });
  });
});
