// A search's best scores, one a person. They show a minority that resembles the photo, which its median does not.
import { KINDS, type QualityGroup } from '../faces/condition.ts';
import { scoreOf } from '../faces/embeddings.ts';
import { scoreAt, type Table } from './baselines.ts';

export interface Ranked {
  score: number;
  group: QualityGroup;
  /** A search that came from another workspace has none. */
  embedding?: Float32Array;
}

export interface TailScales {
  tables: Record<QualityGroup, Table>;
  /** The score above which two faces of a kind are all but never of different people. */
  onePerson: Record<QualityGroup, number>;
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
/** Look-alikes seldom give five faces that pass for one person. Once somebody has so many, the ceiling is enough to join them. */
const FACES_A_PERSON = { toBeKnown: 5, compared: 30 };
/**
 * How far from the ceiling towards 1 two faces must score to be one person. Poor faces of one person score little above the
 * ceiling, so they get no more. Chosen on LFW's training half.
 */
const PAST_CEILING: Record<QualityGroup, number> = { clear: 0.25, mask: 0.1, sunglasses: 0.1, poor: 0, unsuitable: 0 };

/** Whether any of a search's scores is one that ordinary strangers get. */
export function showsStrangers(scores: Record<QualityGroup, Float32Array>, { tables }: TailScales): boolean {
  return KINDS.some((group) => {
    const ordinary = scoreAt(1, tables[group].typical);
    return scores[group].some((score) => score < ordinary);
  });
}

/**
 * The best face of each of the best people. A face is somebody's if it is like theirs on average: being like any one of them
 * would chain a crowd of look-alikes into one person.
 * @param ranked the best first; it is read only as far as need be
 * @param amongStrangers without that, all the faces may be alike for another reason, and must be much more so to be one person
 */
export function bestOfEachPerson(ranked: Iterable<Ranked>, scales: TailScales, amongStrangers: boolean): Ranked[] {
  function overOnePerson(first: Ranked, second: Ranked, isKnown: boolean): number {
    const ceiling = Math.max(scales.onePerson[first.group], scales.onePerson[second.group]);
    const usual = isKnown ? 0 : Math.min(PAST_CEILING[first.group], PAST_CEILING[second.group]);
    const share = amongStrangers ? usual : 0.5;
    return scoreOf(first.embedding!, second.embedding!) - (ceiling + share * (1 - ceiling));
  }

  function belongsTo(person: Ranked[], face: Ranked): boolean {
    const pair = [person[0]!, face];
    if (pair.some(({ embedding }) => !embedding))
      return pair.every(({ score, group }) => score > scales.tables[group].ceiling);
    return (
      person.reduce((sum, own) => sum + overOnePerson(own, face, person.length >= FACES_A_PERSON.toBeKnown), 0) > 0
    );
  }

  const people: Ranked[][] = [];
  for (const face of Iterator.from(ranked).take(MOST_TAIL_FACES)) {
    if (face.group === 'unsuitable') continue;
    const person = people.find((each) => belongsTo(each, face));
    if (!person) people.push([face]);
    else if (person.length < FACES_A_PERSON.compared) person.push(face);
    if (people.length === TAIL_PEOPLE) break;
  }
  return people.map(([best]) => best!);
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
