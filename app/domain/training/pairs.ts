// An admin's labelled pairs: who is who among them, which labels look wrong, and who is held out.
import type { CaseFace } from '../cases/records.ts';
import { scoreOf } from '../faces/embeddings.ts';
import { seeded } from '../shared/random.ts';
import { ownBaseline, scoreAt, type Baseline } from '../statistics/baselines.ts';
import { shuffled } from '../statistics/sampling.ts';

export const LABELS = ['same', 'different'] as const;
export type Label = (typeof LABELS)[number];

export const QUEUES = ['doubtful', 'offers', 'candidates'] as const;
export type Queue = (typeof QUEUES)[number];

export type Side = 'training' | 'held';

export interface LabelledPair {
  idFace: number;
  spotFace: number;
  /** Null for a pair that was set aside. */
  label: Label | null;
  /** Somebody has looked at both faces in Likeness. */
  checked: boolean;
}

export interface PairToLabel {
  id: CaseFace;
  spot: CaseFace;
  label: Label | null;
  /** Why its label may be wrong. */
  doubt: string | null;
}

export interface PairsSummary extends Record<Label, number> {
  people: number;
  photos: number;
  doubtful: number;
  /** Peer-reviewed pairs that wait to be taken in. */
  offers: number;
  /** A few, to show what training does to them. */
  samples: number[];
}

export interface PairsAdded {
  photos: number;
  pairs: number;
  /** Each names a file or a row, and what is wrong with it. */
  problems: string[];
}

export const MOST_PHOTOS = 20_000;

/** Standardised scores: below the first one person's photos seldom fall, and above the second strangers seldom get. */
const DOUBT = { same: 1.5, different: 5 };
export const HELD_SHARE = 0.25;
const STRANGER_PAIRS = 20_000;

/** The items in groups that the links join. Items and groups keep their order. */
function groupsOf<T>(items: readonly T[], links: Iterable<readonly [T, T]>): T[][] {
  const parents = new Map<T, T>();
  function rootOf(item: T): T {
    let root = item;
    while (parents.has(root)) root = parents.get(root)!;
    if (root !== item) parents.set(item, root);
    return root;
  }
  for (const [p, q] of links) if (rootOf(p) !== rootOf(q)) parents.set(rootOf(q), rootOf(p));
  return [...Map.groupBy(items, rootOf).values()];
}

/** Each person's faces, ID photos first. */
export function peopleOf(faces: readonly number[], pairs: readonly LabelledPair[]): number[][] {
  const same = pairs.filter(({ label }) => label === 'same');
  const ids = new Set(same.map(({ idFace }) => idFace));
  return groupsOf(
    faces.toSorted((p, q) => Number(ids.has(q)) - Number(ids.has(p))),
    same.map(({ idFace, spotFace }) => [idFace, spotFace] as const),
  );
}

/** What strangers score in this very set. It takes a few people to tell. */
export function strangersAmong(people: readonly Float32Array[][]): Baseline | undefined {
  if (people.length < 8) return undefined;
  const { pick } = seeded('strangers');
  const drawn = Array.from({ length: STRANGER_PAIRS }, () => [pick(people), pick(people)] as const);
  return ownBaseline(
    Float32Array.from(
      drawn.filter(([p, q]) => p !== q),
      ([p, q]) => scoreOf(pick(p), pick(q)),
    ),
  );
}

/** @param linked whether other pairs make the two faces one person */
export function doubtAbout(pair: LabelledPair, score: number, linked: boolean, strangers?: Baseline): string | null {
  if (pair.checked || !pair.label) return null;
  if (pair.label === 'different' && linked) return 'Labelled as two people, but other pairs make them one.';
  if (!strangers) return null;
  if (pair.label === 'same')
    return score < scoreAt(DOUBT.same, strangers) ? 'Labelled as one person, but scores as strangers do.' : null;
  return score > scoreAt(DOUBT.different, strangers) ? 'Labelled as two people, but scores as one person does.' : null;
}

/** The positions of people who are so alike that they may be one, entered twice. */
export function lookAlikes(people: Float32Array[][]): [number, number][] {
  const strangers = strangersAmong(people);
  const threshold = strangers ? scoreAt(DOUBT.different, strangers) : Infinity;
  const alike = (p: Float32Array[], q: Float32Array[]): boolean =>
    p.some((a) => q.some((b) => scoreOf(a, b) > threshold));
  const links: [number, number][] = [];
  for (let i = 0; i < people.length; i++)
    for (let j = 0; j < i; j++) if (alike(people[i]!, people[j]!)) links.push([j, i]);
  return links;
}

/**
 * Holds a quarter of the people out. People who may be one stay together, and whoever was once trained on is never held out.
 * @param earlier the side that an earlier retraining gave a face
 */
export function splitPairs(
  people: number[][],
  alike: [number, number][],
  earlier: Map<number, Side | null>,
): Record<Side, number[][]> {
  const groups = shuffled(groupsOf([...people.keys()], alike), 'sides').map((group) => group.map((i) => people[i]!));
  const sideOf = (group: number[][]): Side | undefined =>
    (['training', 'held'] as const).find((side) => group.flat().some((face) => earlier.get(face) === side));

  // Only people with a pair can be tested on, so the quarter is of them.
  const paired = (some: number[][]): number => some.filter(({ length }) => length > 1).length;
  let lacking = HELD_SHARE * paired(people) - paired(groups.filter((group) => sideOf(group) === 'held').flat());
  const sides: Record<Side, number[][]> = { training: [], held: [] };
  for (const group of groups) {
    const given = sideOf(group);
    const size = paired(group);
    const side = given ?? (size > 0 && size < lacking + 1 ? 'held' : 'training');
    if (!given && side === 'held') lacking -= size;
    sides[side].push(...group);
  }
  return sides;
}
