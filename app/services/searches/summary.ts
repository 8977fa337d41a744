// What a search's scores amount to. It is stored, so that a list can be read a page at a time.
import { crowdOf, CROWDS, type Condition } from '../../domain/condition.ts';
import { byCrowd, ratingOf, standsOut, yardstickOf, type Yardstick } from '../../domain/error-rates.ts';
import { GROUPED, leadersOf } from '../../domain/grouping.ts';
import { EVERYTHING } from '../../domain/records.ts';
import type { Scored } from '../../store/scores.ts';
import type { StoredSearch } from '../../store/searches.ts';
import type { Store } from '../../store/workspace.ts';

/** Several photos are rated as the poorest of them. */
export function yardstickFor(
  store: Store,
  { model: { calibration }, probeFaceIds, role }: StoredSearch,
): Yardstick | null {
  const crowds = probeFaceIds.flatMap((id): Condition | [] => store.faces.get(id)?.condition ?? []).map(crowdOf);
  const poorest = CROWDS.findLast((crowd) => crowds.includes(crowd));
  return calibration && poorest ? yardstickOf(calibration, poorest, role) : null;
}

export function summarise(store: Store, search: StoredSearch): void {
  const all = store.scores.ranked(search.id, EVERYTHING);
  const scores = byCrowd(
    all.map(({ score }) => score),
    all.map(({ crowd }) => crowd),
  );
  const yardstick = yardstickFor(store, search);
  const rating = yardstick && ratingOf(scores, yardstick);
  const stands = ({ score, crowd }: Scored): boolean => rating !== null && standsOut(score, rating[crowd]);
  store.searches.summarise(search.id, {
    faces: all.length,
    unsuitable: scores.unsuitable.length,
    standingOut: all.filter(stands).length,
    rating,
  });
  if (search.role === 'id') return;
  const faces = store.scores.groupable(search.id, search.model.towers.spot, GROUPED.faces);
  const chanceFor = ({ crowd }: Scored): number => rating?.[crowd].stated.median ?? all[all.length >> 1]!.score;
  store.scores.setLeaders(
    search.id,
    leadersOf(faces.map((face) => ({ ...face, standsOut: stands(face), chance: chanceFor(face) }))),
  );
}
