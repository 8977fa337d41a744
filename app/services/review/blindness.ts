// Who may review a lead blind, and what they must not see until they have.
import { may, type Actor } from '../../domain/access.ts';
import { found } from '../../domain/errors.ts';
import type { Sight } from '../../domain/records.ts';
import { standingOf } from '../../domain/review.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context } from '../workbench.ts';

export function awaitingReview(store: Store, searchId: number): number[] {
  const byFace = Map.groupBy(store.judgements.list(searchId), ({ faceId }) => faceId);
  return [...byFace].filter(([, judgements]) => standingOf(judgements)?.awaits).map(([faceId]) => faceId);
}

/** Whether they have seen a list with this pair's score, in this search or in another. */
export function hasSeen(store: Store, { name }: Actor, searchId: number, faceId: number): boolean {
  return store.assignments.telling(searchId, faceId).some((id) => store.assignments.isExposed(id, name));
}

export function hasJudged(store: Store, { name }: Actor, searchId: number, faceId: number): boolean {
  return store.judgements.list(searchId, faceId).some(({ createdBy }) => createdBy === name);
}

/** The leads of a search that wait for an opinion which the actor can still give. */
export function leadsFor(store: Store, actor: Actor, searchId: number): number[] {
  if (!may(actor, 'judge')) return [];
  return awaitingReview(store, searchId).filter(
    (id) => !hasJudged(store, actor, searchId, id) && !hasSeen(store, actor, searchId, id),
  );
}

/** What is left of the blind review that the actor has begun in a search. */
export function unfinished(store: Store, { name }: Actor, searchId: number): number[] {
  return store.assignments
    .list(searchId, name)
    .flatMap(({ faceId, blind, judged }) => (blind && !judged ? faceId : []));
}

/** The searches in which the actor has a blind review to give, which this search's list would spoil. */
function spoiltBy(store: Store, actor: Actor, searchId: number): number[] {
  const begun = (id: number): number[] =>
    unfinished(store, actor, id).length > 0 ? store.assignments.list(id, actor.name).map(({ faceId }) => faceId) : [];
  return store.judgements
    .withLeads(store.cases.holding({ searchId })[0]!)
    .filter((other) =>
      [...leadsFor(store, actor, other), ...begun(other)].some((faceId) =>
        store.assignments.telling(other, faceId).includes(searchId),
      ),
    );
}

export function sightOf(store: Store, actor: Actor, searchId: number): Sight {
  if (spoiltBy(store, actor, searchId).length > 0) return 'withheld';
  return store.assignments.isExposed(searchId, actor.name) ? 'seen' : 'unseen';
}

/** A reviewer learns a candidate's score by judging it, and in a blind review by judging them all. */
export function isRevealed(store: Store, actor: Actor, searchId: number, faceId: number): boolean {
  return hasJudged(store, actor, searchId, faceId) && unfinished(store, actor, searchId).length === 0;
}

/** The actor chooses to see a list, and so gives up any blind review that it spoils. */
export function revealList(context: Context, searchId: number): void {
  context.permit('look', { searchId });
  const { actor } = context;
  context.write((store, _, log) => {
    const spoilt = spoiltBy(store, actor, searchId);
    for (const other of spoilt) store.assignments.replace(other, actor.name, [], false);
    store.assignments.expose(searchId, actor.name);
    log('view-list', { search: searchId, withdrawnFrom: spoilt.length > 0 ? spoilt : undefined });
  });
}

/** Fails for somebody with a blind review to give. For anybody else it records that they have seen the search. */
export function lookAt(context: Context, searchId: number): void {
  context.permit('look', { searchId });
  const sight = context.read((store) =>
    sightOf(store, context.actor, found(store.searches.get(searchId), 'search').id),
  );
  if (sight === 'withheld')
    throw new Error(
      'A blind review of this search waits for you, so its scores and judgements are withheld. Review it first.',
    );
  if (sight === 'unseen') revealList(context, searchId);
}
