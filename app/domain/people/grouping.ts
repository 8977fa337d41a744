// Groups faces into people by average linkage: two groups become one if their faces' mean score passes a threshold.
// That mean is the product of the groups' mean embeddings, so each round only needs the groups' nearest neighbours.
import type { InVideo } from '../cases/records.ts';
import { KINDS, QUALITY_GROUPS } from '../faces/condition.ts';
import { dot } from '../faces/embeddings.ts';

export interface Spots {
  /** The length of one embedding. */
  size: number;
  /** One after another. */
  embeddings: Float32Array;
  /** Places in `QUALITY_GROUPS`. */
  kinds: Uint8Array;
  /** For each face, the others that share a frame with it, and so are other people. */
  companions: number[][];
  /** Faces whose groups somebody has sorted. Two such groups stay apart. */
  byHand: Uint8Array;
}

/** By the places of two kinds in `KINDS`. */
export type Thresholds = number[][];

export interface Round {
  /** Each face's group, or -1 for a face that is too poor to join any. */
  owners: Int32Array;
  /** The groups below this have been compared with each other already. */
  settled: number;
  /** Each group's mean embedding, in shared memory. */
  means: Float32Array;
}

/** Pairs of groups that may be one person: first, second, first, second, … */
export type Neighbours = Int32Array;

/** The surest are joined first, so that a doubtful face meets whole people, and not their scattered faces. */
const MARGINS = [0.3, 0.2, 0.15, 0.1, 0.06, 0.03, 0];

interface Group {
  faces: number[];
  sum: Float32Array;
  /** How many of its faces are of each kind. */
  kinds: number[];
  byHand: boolean;
  changed: boolean;
}

function groupsOf({ size, embeddings, kinds, byHand }: Spots, owners: Int32Array): Group[] {
  const groups: Group[] = [];
  owners.forEach((owner, face) => {
    if (owner < 0) return;
    const group = (groups[owner] ??= {
      faces: [],
      sum: new Float32Array(size),
      kinds: KINDS.map(() => 0),
      byHand: false,
      changed: false,
    });
    group.faces.push(face);
    group.kinds[kinds[face]!]!++;
    group.byHand ||= byHand[face] === 1;
    for (let k = 0; k < size; k++) group.sum[k]! += embeddings[face * size + k]!;
  });
  return groups;
}

/** Numbers the groups anew, with the changed ones last. */
function roundOf({ size, kinds }: Spots, groups: Group[]): Round {
  const ordered = groups
    .filter(({ faces }) => faces.length > 0)
    .toSorted((p, q) => Number(p.changed) - Number(q.changed));
  const owners = new Int32Array(kinds.length).fill(-1);
  const means = new Float32Array(new SharedArrayBuffer(4 * size * ordered.length));
  for (const [number, { faces, sum }] of ordered.entries()) {
    for (const face of faces) owners[face] = number;
    for (let k = 0; k < size; k++) means[number * size + k] = sum[k]! / faces.length;
  }
  return { owners, means, settled: ordered.filter(({ changed }) => !changed).length };
}

/** @param people for each face, the number of the person that it is already of, or 0 */
export function firstRound({ spots, people }: { spots: Spots; people: Int32Array }): Round {
  const numbers = new Map<number, number>();
  const owners = people.map((person, face) => {
    if (QUALITY_GROUPS[spots.kinds[face]!] === 'unsuitable') return -1;
    const key = person || -1 - face;
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return numbers.get(key)!;
  });
  const groups = groupsOf(spots, owners);
  for (const group of groups) group.changed = people[group.faces[0]!] === 0;
  return roundOf(spots, groups);
}

/** By how much two groups' mean score passes the mean of their faces' thresholds. */
function marginOf(first: Group, second: Group, thresholds: Thresholds): number {
  let needed = 0;
  for (let p = 0; p < KINDS.length; p++)
    for (let q = 0; q < KINDS.length; q++) needed += first.kinds[p]! * second.kinds[q]! * thresholds[p]![q]!;
  return (dot(first.sum, second.sum) - needed) / (first.faces.length * second.faces.length);
}

export function nextRound({
  spots,
  owners: before,
  neighbours,
  thresholds,
}: {
  spots: Spots;
  owners: Int32Array;
  neighbours: Neighbours[];
  thresholds: Thresholds;
}): Round {
  const owners = before.slice();
  const groups = groupsOf(spots, owners);
  const firstFaces = groups.map(({ faces }) => faces[0]!);

  function join(numbers: [number, number]): void {
    const [from, to] = numbers.toSorted((p, q) => groups[p]!.faces.length - groups[q]!.faces.length);
    const [small, large] = [groups[from!]!, groups[to!]!];
    if (small.byHand && large.byHand) return;
    if (small.faces.some((face) => spots.companions[face]!.some((other) => owners[other] === to))) return;
    for (const face of small.faces.splice(0)) owners[(large.faces[large.faces.length] = face)] = to!;
    small.sum.forEach((value, k) => (large.sum[k]! += value));
    small.kinds.forEach((amount, kind) => (large.kinds[kind]! += amount));
    large.byHand ||= small.byHand;
    large.changed = true;
  }

  const pairs = neighbours.flatMap((some) =>
    Array.from({ length: some.length / 2 }, (_, i) => {
      const [first, second] = [some[2 * i]!, some[2 * i + 1]!];
      return {
        first: firstFaces[first]!,
        second: firstFaces[second]!,
        margin: marginOf(groups[first]!, groups[second]!, thresholds),
      };
    }),
  );
  const surestFirst = pairs.filter(({ margin }) => margin > 0).toSorted((p, q) => q.margin - p.margin);
  for (const least of MARGINS)
    for (const { first, second, margin } of surestFirst) {
      if (margin <= least) break;
      const [p, q] = [owners[first]!, owners[second]!];
      if (p !== q && marginOf(groups[p]!, groups[q]!, thresholds) > least) join([p, q]);
    }
  return roundOf(spots, groups);
}

export interface Placed extends Pick<InVideo, 'firstFrame' | 'lastFrame'> {
  /** A picture, or a video's stream. */
  source: string;
}

/** In a video, two tracks share a frame if their times overlap. A picture is one frame. */
export function companionsOf(faces: Placed[]): number[][] {
  const companions = faces.map((): number[] => []);
  for (const same of Map.groupBy(faces.keys(), (face) => faces[face]!.source).values()) {
    const inOrder = same.toSorted((p, q) => faces[p]!.firstFrame - faces[q]!.firstFrame);
    for (const [i, face] of inOrder.entries())
      for (
        let next = i + 1;
        next < inOrder.length && faces[inOrder[next]!]!.firstFrame <= faces[face]!.lastFrame;
        next++
      ) {
        companions[face]!.push(inOrder[next]!);
        companions[inOrder[next]!]!.push(face);
      }
  }
  return companions;
}
