// What a search's scores amount to. It is stored, so that a list can be read a page at a time.
import { GROUPED, leadersOf, sourceOf, type Whereabouts } from '../../domain/search/grouping.ts';
import { isOfRoster } from '../../domain/search/searches.ts';
import { EVERYTHING } from '../../domain/shared/records.ts';
import {
  byQualityGroup,
  probeCalibrationOf,
  ratingOf,
  standsOut,
  stateOf,
  tailOf,
  type ProbeCalibration,
  type ProbeState,
  type Rating,
} from '../../domain/statistics/error-rates.ts';
import type { Ranked } from '../../domain/statistics/upper-tail.ts';
import type { Scored } from '../../store/search/scores.ts';
import type { StoredSearch } from '../../store/search/searches.ts';
import type { Store } from '../../store/workspace.ts';

/** Once a search has been rated this stays, whatever a later model makes of its photos. */
export function probeStateOf(store: Store, { probeState, probeFaceIds, rule }: StoredSearch): ProbeState | null {
  if (probeState) return probeState;
  const conditions = probeFaceIds.flatMap((id) => store.faces.get(id)?.condition ?? []);
  if (conditions.length === 0) return null;
  return stateOf(
    rule === 1 ? conditions.map((each) => ({ ...each, unreadable: false, upsideDown: null })) : conditions,
  );
}

export function probeCalibrationFor(store: Store, search: StoredSearch): ProbeCalibration | null {
  const { model, role, rule } = search;
  const probe = probeStateOf(store, search);
  return model.calibration && probe && probeCalibrationOf(model.calibration, probe, role, rule);
}

/** Each embedding is read only when its face is reached. */
export function withEmbeddings(store: Store, { model, role }: StoredSearch, faces: Scored[]): Iterable<Ranked> {
  return faces.values().map((face) => ({ ...face, embedding: store.faces.embedding(face.faceId, model.towers[role]) }));
}

/** Of a search with a row for every face. */
function ratedFromRows(store: Store, search: StoredSearch): Pick<StoredSearch, 'faces' | 'unsuitable' | 'rating'> {
  const all = store.scores.ranked(search.id, EVERYTHING);
  const probeCalibration = probeCalibrationFor(store, search);
  const scores = byQualityGroup(all);
  const rating =
    probeCalibration &&
    ratingOf(scores, tailOf(scores, withEmbeddings(store, search, all), probeCalibration), probeCalibration);
  return { faces: all.length, unsuitable: scores.unsuitable.length, rating };
}

function stands({ score, group }: Scored, rating: Rating | null): boolean {
  return rating !== null && standsOut(score, rating[group]);
}

/** Says which faces share a row. Those with no embedding here, as in an imported case, can only be parted. */
export function regroup(store: Store, { id, caseId, role, rating, model }: StoredSearch): void {
  if (role === 'id') return;
  const known = new Map<number, Whereabouts>();
  function whereabouts(faceId: number): Whereabouts {
    if (!known.has(faceId)) {
      const { picture, sha256 } = store.faces.get(faceId)!;
      known.set(faceId, { picture, source: sourceOf(store.origins.list(caseId, sha256)) });
    }
    return known.get(faceId)!;
  }

  const middle = store.scores.ranked(id, { offset: store.scores.count(id, {}) >> 1, limit: 1 })[0];
  const chanceFor = ({ group }: Scored): number => rating?.[group].stated.median ?? middle!.score;
  const groupable = store.scores.groupable(id, GROUPED.faces).flatMap((face) => {
    const embedding = store.faces.embedding(face.faceId, model.towers.spot);
    return embedding
      ? { faceId: face.faceId, embedding, standsOut: stands(face, rating), chance: chanceFor(face) }
      : [];
  });
  const leaders = leadersOf(groupable, whereabouts);
  for (const [faceId, leader] of store.scores.leaders(id)) {
    if (leaders.has(faceId) || !store.scores.get(id, leader)) continue;
    if (whereabouts(faceId).source !== whereabouts(leader).source) leaders.set(faceId, null);
  }
  store.scores.setLeaders(id, leaders);
}

/** After the origins of a case's files have changed. */
export function regroupCase(store: Store, caseId: number): void {
  for (const search of store.searches.scored(caseId)) regroup(store, search);
}

/** @param search of a large gallery or a standing roster, it brings its own count and rating */
export function summarise(store: Store, search: StoredSearch): void {
  const { id, through } = search;
  const { faces, unsuitable, rating } = through === null && !isOfRoster(search) ? ratedFromRows(store, search) : search;
  const rows = store.scores.count(id, {});
  const thresholds = Object.values(rating ?? {}).flatMap(({ threshold }) => threshold ?? []);
  const standingOut = store.scores.above(id, Math.min(1, ...thresholds)).filter((face) => stands(face, rating)).length;
  const probeState = probeStateOf(store, search);
  store.searches.summarise(id, { faces, unsuitable, rating, standingOut, probeState, unlisted: faces - rows });
  regroup(store, { ...search, rating });
}

/** For a search whose gallery may have lost faces. A large one keeps its rating, which fewer faces only make cautious. */
export function summariseAfterLoss(store: Store, search: StoredSearch): void {
  const { id, galleryId, through } = search;
  if (isOfRoster(search)) return summarise(store, search);
  const faces =
    through === null
      ? store.scores.count(id, {})
      : store.galleries.get(galleryId)!.faces -
        store.galleries.countFrom(galleryId, through) -
        store.searches.excluded(id, through).length;
  if (faces !== search.faces) summarise(store, { ...search, faces, unsuitable: Math.min(faces, search.unsuitable) });
}
