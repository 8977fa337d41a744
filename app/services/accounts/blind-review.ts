// Who may review a lead blind, and what they must not see until they have.
import { may, type Actor } from '../../domain/accounts/access.ts';
import type { Face } from '../../domain/cases/records.ts';
import { intersectionOverUnion } from '../../domain/faces/geometry.ts';
import { standingOf } from '../../domain/review/judgements.ts';
import type { ListVisibility } from '../../domain/search/searches.ts';
import { found } from '../../domain/shared/errors.ts';
import { sameName } from '../../domain/shared/names.ts';
import type { Placing } from '../../formats/files/outputs.ts';
import type { Store } from '../../store/workspace.ts';
import type { StoreContext } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';

export function awaitingReview(store: Store, searchId: number): number[] {
  const byFace = Map.groupBy(store.judgements.list(searchId), ({ faceId }) => faceId);
  return [...byFace].filter(([, judgements]) => standingOf(judgements)?.awaits).map(([faceId]) => faceId);
}

/** Whether they have seen a list with this pair's score, in this search or in another. */
export function hasSeen(store: Store, { name }: Actor, searchId: number, faceId: number): boolean {
  return store.assignments.searchesRevealingPair(searchId, faceId).some((id) => store.assignments.isExposed(id, name));
}

export function hasJudged(store: Store, { name }: Actor, searchId: number, faceId: number): boolean {
  return store.judgements.list(searchId, faceId).some(({ createdBy }) => sameName(createdBy, name));
}

/** The faces of the blind review that the actor has begun in a search, and not finished. */
export function begun(store: Store, actor: Actor, searchId: number): number[] {
  return unfinished(store, actor, searchId).length > 0
    ? store.assignments.list(searchId, actor.name).map(({ faceId }) => faceId)
    : [];
}

/** Whether they may know a pair's score or standing: from a list, or by having judged that face here or in another search. */
export function mayKnow(store: Store, actor: Actor, searchId: number, faceId: number): boolean {
  const pair = [...store.searches.get(searchId)!.probeFaceIds, faceId].map((id) => store.faces.get(id)!);
  const isInPair = ({ sha256, box }: Face): boolean =>
    pair.some((face) => face.sha256 === sha256 && intersectionOverUnion(face.box, box) > 0.5);
  const learntIn = (id: number): boolean => {
    const unrevealed = begun(store, actor, id);
    return store.judgements
      .list(id)
      .some(
        (each) =>
          sameName(each.createdBy, actor.name) &&
          !unrevealed.includes(each.faceId) &&
          isInPair(store.faces.get(each.faceId)!),
      );
  };
  return (
    hasSeen(store, actor, searchId, faceId) || store.assignments.searchesRevealingPair(searchId, faceId).some(learntIn)
  );
}

/** The leads of a search that wait for an opinion which the actor can still give. */
export function leadsFor(store: Store, actor: Actor, searchId: number): number[] {
  if (!may(actor, 'judge')) return [];
  return awaitingReview(store, searchId).filter(
    (id) => !hasJudged(store, actor, searchId, id) && !mayKnow(store, actor, searchId, id),
  );
}

/** What is left of the blind review that the actor has begun in a search. */
export function unfinished(store: Store, { name }: Actor, searchId: number): number[] {
  return store.assignments
    .list(searchId, name)
    .flatMap(({ faceId, blind, judged }) => (blind && !judged ? faceId : []));
}

/** The searches in which the actor has a blind review to give, which this search's list would unblind. */
export function reviewsUnblindedBy(store: Store, actor: Actor, searchId: number): number[] {
  return store.judgements
    .withLeads(store.cases.holding({ searchId })[0]!)
    .filter((other) =>
      [...leadsFor(store, actor, other), ...begun(store, actor, other)].some((faceId) =>
        store.assignments.searchesRevealingPair(other, faceId).includes(searchId),
      ),
    );
}

export function listVisibilityOf(store: Store, actor: Actor, searchId: number): ListVisibility {
  if (reviewsUnblindedBy(store, actor, searchId).length > 0) return 'withheld';
  return store.assignments.isExposed(searchId, actor.name) ? 'seen' : 'unseen';
}

/** A reviewer learns the scores of the faces that they have judged, once no blind review would be unblinded by it. */
export function revealedTo(store: Store, actor: Actor, searchId: number): number[] {
  if (reviewsUnblindedBy(store, actor, searchId).length > 0) return [];
  return store.judgements
    .list(searchId)
    .flatMap(({ faceId, createdBy }) => (sameName(createdBy, actor.name) ? faceId : []));
}

/** The actor chooses to see a list, and so gives up any blind review that it unblinds. */
function reveal(context: StoreContext, searchId: number): void {
  const { actor } = context;
  context.write((store, _, log) => {
    const unblinded = reviewsUnblindedBy(store, actor, searchId);
    for (const other of unblinded) store.assignments.replace(other, actor.name, [], false);
    store.assignments.expose(searchId, actor.name);
    log('view-list', { search: searchId, withdrawnFrom: unblinded.length > 0 ? unblinded : undefined });
  });
}

export const revealList = defineCall('look', { searchId: ID }, (context, { searchId }) => reveal(context, searchId));

/** Fails for somebody with a blind review to give, and records nothing. */
export function requireVisibleList(context: StoreContext, searchId: number): ListVisibility {
  context.permit('look', { searchId });
  const visibility = context.read((store) =>
    listVisibilityOf(store, context.actor, found(store.searches.get(searchId), 'search').id),
  );
  if (visibility !== 'withheld') return visibility;
  throw new Error(
    'A blind review of this search waits for you, so its scores and judgements are withheld. Review it first.',
  );
}

/** The same, and for anybody else it records that they have seen the search. */
export function lookAt(context: StoreContext, searchId: number): void {
  if (requireVisibleList(context, searchId) === 'unseen') reveal(context, searchId);
}

/**
 * For a file that gives these searches away. It fails at once if one is withheld.
 * @returns what records them as seen together with the file, so that an export that fails ends nobody's blindness
 */
export function revealedByFile(context: StoreContext, searchIds: number[]): Placing {
  for (const id of searchIds) requireVisibleList(context, id);
  return (place) =>
    context.write(() => {
      for (const id of searchIds) lookAt(context, id);
      place();
    });
}

/** The searches of a case in which a blind review waits for the actor. */
export function waitingIn(store: Store, actor: Actor, caseId: number): number[] {
  return store.judgements
    .withLeads(caseId)
    .filter((id) => leadsFor(store, actor, id).length + unfinished(store, actor, id).length > 0);
}
