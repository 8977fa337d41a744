import type { Standing } from '../../domain/review/judgements.ts';
import { soughtText } from '../../domain/search/outcome-wording.ts';
import type { Search } from '../../domain/search/searches.ts';
import { laneOf, MOST_SIGHTINGS, type Timeline, type TimelineSighting } from '../../domain/search/timeline.ts';
import { found } from '../../domain/shared/errors.ts';
import { bestTimeOf, secondsFinder } from '../../domain/shared/times.ts';
import type { Store } from '../../store/workspace.ts';
import { lookAt, requireVisibleList } from '../accounts/blind-review.ts';
import type { StoreContext } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';
import { candidatesOf, describeSearch, pageOf } from './candidates.ts';

/** A subject is known by their id. A photo or a sighting with no name stands for itself. */
function soughtIn({ role, onFootage, probe }: Search): string | undefined {
  if (role !== 'spot') return undefined;
  return probe.subjectId && !onFootage ? `subject ${probe.subjectId}` : `face ${probe.id}`;
}

/** The case's searches of footage, by whom they seek. */
export function searchesBySubject(store: Store, caseId: number): Search[][] {
  const groups = Map.groupBy(
    store.searches.scored(caseId).map((search) => describeSearch(store, search)),
    soughtIn,
  );
  groups.delete(undefined);
  return [...groups.values()];
}

/** What stands out in any of one subject's searches, or was judged a potential candidate or inconclusive. */
export function timelineOf(store: Store, searches: Search[]): Timeline {
  const { probe } = searches.at(-1)!;
  const secondsOf = secondsFinder(probe.zone);
  const byFace = new Map<number, TimelineSighting>();
  let more = 0;
  for (const { id: searchId, standingOut } of searches) {
    const judged = [...new Set(store.judgements.list(searchId).map(({ faceId }) => faceId))].filter((id) =>
      store.scores.get(searchId, id),
    );
    const candidates = [
      ...pageOf(store, searchId, { offset: 0, limit: MOST_SIGHTINGS }, { standingOut: true }),
      ...candidatesOf(store, searchId, judged),
    ];
    more = Math.max(more, standingOut - MOST_SIGHTINGS);
    for (const { face, rank, standsOut, standing } of candidates) {
      // Of several searches, the one in which it was reviewed furthest speaks for a face, and otherwise the latest.
      const progress = (of: Standing | null | undefined): number => (of ? 1 + Number(of.peerReviewed) : 0);
      if (progress(standing) < progress(byFace.get(face.id)?.standing)) continue;
      const time = bestTimeOf(face);
      byFace.set(face.id, {
        searchId,
        face,
        rank,
        standsOut,
        standing,
        time,
        lane: laneOf(face),
        seconds: time === null ? null : secondsOf(time),
      });
    }
  }
  const sightings = [...byFace.values()]
    .filter(({ standsOut, standing }) => standsOut || ['potential', 'inconclusive'].includes(standing?.outcome ?? ''))
    .toSorted((p, q) => (p.seconds ?? Number.MAX_VALUE) - (q.seconds ?? Number.MAX_VALUE) || p.face.id - q.face.id);
  return {
    subject: soughtText(searches.at(-1)!),
    zone: probe.zone,
    searchIds: searches.map(({ id }) => id),
    sightings,
    more,
    unscored: new Map(searches.map((search) => [search.galleryId, search]))
      .values()
      .reduce((sum, search) => sum + store.searches.countUnscored(search), 0),
  };
}

export function readTimeline(context: StoreContext, searchId: number): Timeline {
  const searches = context.read((store) =>
    searchesBySubject(store, found(store.searches.get(searchId), 'search').caseId).find((own) =>
      own.some(({ id }) => id === searchId),
    ),
  );
  if (!searches) throw new Error('This search ranks ID photos, so it has no timeline. Search the footage for one.');
  for (const { id } of searches) requireVisibleList(context, id);
  for (const { id } of searches) lookAt(context, id);
  return context.read((store) => timelineOf(store, searches));
}

/** Of the subject of a search, from all their searches. It shows what those lists show, so it counts as seeing them. */
export const getTimeline = defineCall('look', { searchId: ID }, (context, { searchId }) =>
  context.offThread(import.meta.url, readTimeline, searchId),
);
