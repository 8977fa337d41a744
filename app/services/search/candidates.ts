import { KINDS, type Filter } from '../../domain/faces/condition.ts';
import { standingOf } from '../../domain/review/judgements.ts';
import { entryLabel } from '../../domain/rosters/standing.ts';
import type { Candidate, Search } from '../../domain/search/searches.ts';
import { found } from '../../domain/shared/errors.ts';
import { sameName } from '../../domain/shared/names.ts';
import type { Origin } from '../../domain/shared/origin.ts';
import type { Page } from '../../domain/shared/records.ts';
import { inOrder } from '../../domain/shared/times.ts';
import { errorRatesOf, missRangeOf, rarestRate, UNKNOWN } from '../../domain/statistics/error-rates.ts';
import type { Listed } from '../../store/search/scores.ts';
import type { StoredSearch } from '../../store/search/searches.ts';
import type { Store } from '../../store/workspace.ts';
import { caseFace } from '../cases/faces.ts';
import { probeCalibrationFor, probeStateOf } from './summary.ts';

/** A face with the roster entry that a search has it from, if any, whose name it then bears. */
function listedFace(store: Store, { id, caseId, roster }: StoredSearch, faceId: number) {
  const face = caseFace(store, caseId, faceId);
  const entry = (roster && store.listedEntries.get(id, faceId)) ?? null;
  return { entry, face: entry ? { ...face, subject: entryLabel(entry), subjectId: null } : face };
}

export function describeSearch(store: Store, search: StoredSearch): Search {
  const { caseId, probeFaceIds, model, rating, probeState, extendedAt, through, floor, depth, ...rest } = search;
  const probes = probeFaceIds.map((id) => listedFace(store, search, id).face);
  const probe = probes[0]!;
  const searched = rating
    ? KINDS.filter((kind) => rating[kind].faces > 0).map((kind) => [kind, rating[kind]] as const)
    : [];
  const tooMany = searched.length > 0 && searched.every(([, { threshold }]) => threshold === null);
  const missRanges: Search['missRanges'] = {};
  const missRates: Search['missRates'] = {};
  for (const [kind, group] of searched) {
    const range = missRangeOf(group);
    if (!range) continue;
    missRanges[kind] = range;
    missRates[kind] = range[1] ?? range[0];
  }
  return {
    ...rest,
    probe,
    probes,
    subject: search.onFootage ? null : probe.subject,
    model: model.name,
    rarestRate: model.calibration && rarestRate(model.calibration),
    missRates,
    missRanges,
    barred: probeStateOf(store, search)?.group === 'unsuitable' ? 'probe' : tooMany ? 'size' : null,
    fresh: store.scores.count(search.id, { fresh: true, standingOut: true }),
  };
}

/** The face itself or, if it has been corrected since somebody was shown it, the one that took its row. */
export function listedAs(store: Store, searchId: number, faceId: number): number {
  if (store.scores.get(searchId, faceId)) return faceId;
  return store.markings.standingFor(found(store.searches.get(searchId), 'search').caseId, faceId) ?? faceId;
}

type Place = Pick<Candidate, 'rank' | 'position'>;

/** Of a file that came by several ways, the one that was filtered for is shown. */
function passes(origin: Origin, filter: Filter): boolean {
  return (['exhibit', 'camera'] as const).every((part) => !filter[part] || sameName(origin[part], filter[part]));
}

function described(
  store: Store,
  id: number,
  faces: Listed[],
  place: (face: Listed, i: number) => Place,
  filter: Filter,
): Candidate[] {
  const search = found(store.searches.get(id), 'search');
  const { galleryId, rating } = search;
  const probeCalibration = probeCalibrationFor(store, search);
  const changes = new Map(
    store.judgements.corrections(id).map(({ faceId, createdAt, createdBy, ...change }) => [faceId, change]),
  );
  return faces.map(({ faceId, score, group, fresh }, i) => {
    const { face, entry } = listedFace(store, search, faceId);
    const { rank, position } = place(faces[i]!, i);
    const led = store.scores.led(id, faceId);
    face.origins.sort((p, q) => Number(passes(q, filter)) - Number(passes(p, filter)));
    const times = inOrder(
      [face, ...led].flatMap(({ takenAt }) => takenAt ?? []),
      face.zone,
    );
    return {
      rank: rank + (search.roster ? store.scores.absentAbove(id, score) : 0),
      position,
      entry,
      score,
      unsuitable: group === 'unsuitable',
      face: { ...face, undecided: store.galleries.isUndecided(galleryId, faceId) },
      ...(rating && probeCalibration ? errorRatesOf(score, group, rating, probeCalibration) : UNKNOWN),
      standing: standingOf(store.judgements.list(id, faceId)),
      fresh: fresh === 1 || led.some((each) => each.fresh),
      others: led.length,
      times: times[0] ? [times[0], times.at(-1)!] : null,
      change: changes.get(faceId) ?? null,
    };
  });
}

export function pageOf(store: Store, id: number, page: Page, filter: Filter = {}): Candidate[] {
  const faces = store.scores.ranked(id, page, filter);
  let rank = 1;
  return described(
    store,
    id,
    faces,
    (face, i) => ({
      position: page.offset + i,
      rank: (rank += i === 0 ? store.scores.position(id, face) : store.scores.gap(id, faces[i - 1]!, face)),
    }),
    filter,
  );
}

export function candidatesOf(store: Store, id: number, faceIds: number[], filter: Filter = {}): Candidate[] {
  const faces = faceIds.map((faceId) => found(store.scores.get(id, faceId), 'candidate'));
  return described(
    store,
    id,
    faces,
    (face) => ({
      position: store.scores.position(id, face, filter),
      rank: 1 + store.scores.position(id, face),
    }),
    filter,
  );
}
