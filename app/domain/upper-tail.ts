// A search's best scores, one a person. They show a minority that resembles the photo, which its median does not.
import { scoreAt, type Table } from './baselines.ts';
import { KINDS, type Crowd } from './condition.ts';
import { scoreOf } from './embeddings.ts';

export interface Ranked {
  score: number;
  crowd: Crowd;
  /** A search that came from another workspace has none. */
  embedding?: Float32Array;
}

export interface TailScales {
  tables: Record<Crowd, Table>;
  /** The score above which two faces of a kind are all but never of different people. */
  onePerson: Record<Crowd, number>;
}

/** The tail is the best person, the runners-up, and more down to this many in all. */
export const TAIL_PEOPLE = 31;
const RUNNERS_UP = 10;
/** So many of them show how alike they are. */
const COMPARED = 6;
/** No more faces than this are gone through to find them. */
export const MOST_TAIL_FACES = 3000;
/** In spreads. It was chosen on half of RMFRD's people, among LFW's training half. */
const MARGIN = 0.6;

/** Whether any of a search's scores is one that ordinary strangers get. */
export function showsStrangers(scores: Record<Crowd, Float32Array>, { tables }: TailScales): boolean {
  return KINDS.some((crowd) => {
    const ordinary = scoreAt(1, tables[crowd].typical);
    return scores[crowd].some((score) => score < ordinary);
  });
}

/**
 * The best face of each of the best people. A face is somebody's if it is like any of theirs.
 * @param ranked the best first; it is read only as far as need be
 * @param amongStrangers without that, all the faces may be alike for another reason, and must be much more so to be one person
 */
export function bestOfEachPerson(ranked: Iterable<Ranked>, scales: TailScales, amongStrangers: boolean): Ranked[] {
  function isOnePerson(first: Ranked, second: Ranked): boolean {
    if (!first.embedding || !second.embedding)
      return [first, second].every(({ score, crowd }) => score > scales.tables[crowd].ceiling);
    const least = Math.max(scales.onePerson[first.crowd], scales.onePerson[second.crowd]);
    return scoreOf(first.embedding, second.embedding) > (amongStrangers ? least : (1 + least) / 2);
  }

  const seen: Ranked[] = [];
  const people: Ranked[] = [];
  for (const face of Iterator.from(ranked).take(MOST_TAIL_FACES)) {
    if (face.crowd === 'unsuitable') continue;
    if (!seen.some((other) => isOnePerson(other, face))) people.push(face);
    if (people.length === TAIL_PEOPLE) break;
    seen.push(face);
  }
  return people;
}

/**
 * What the best of these people must pass to be no part of their tail: as far above the runners-up as those are above the last.
 * @param standardised one score a person
 */
export function endOfTail(standardised: number[]): number {
  if (standardised.length <= RUNNERS_UP) return -Infinity;
  const descending = standardised.toSorted((p, q) => q - p);
  const runnersUp = descending.slice(1, 1 + RUNNERS_UP).reduce((sum, each) => sum + each) / RUNNERS_UP;
  return 2 * runnersUp - descending.at(-1)! + MARGIN;
}

/** The mean score of the first runners-up against each other. Strangers whose pictures share a defect are all alike. */
export function likenessAmong(people: Ranked[]): number {
  const embeddings = people.slice(1, 1 + COMPARED).flatMap(({ embedding }) => (embedding ? [embedding] : []));
  if (people.length <= RUNNERS_UP || embeddings.length < COMPARED) return -Infinity;
  const scores = embeddings.flatMap((first, i) => embeddings.slice(0, i).map((second) => scoreOf(first, second)));
  return scores.reduce((sum, each) => sum + each) / scores.length;
}
