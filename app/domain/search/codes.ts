// Embeddings in 8 bits: a quarter of the memory, and scores that are right to within a known margin.
import { QUALITY_GROUPS, type QualityGroup } from '../faces/condition.ts';

/** Faces in the order in which they joined their gallery. A value is its code × its face's step. */
export interface CodeBlock {
  positions: Uint32Array;
  faces: Uint32Array;
  /** Places in `CROWDS`. */
  groups: Uint8Array;
  steps: Float32Array;
  /** Every face's first value, then every face's second, and so on. */
  codes: Int8Array;
  /** The longest distance between one of its embeddings and what its codes stand for. */
  rounding: number;
}

export interface Member {
  position: number;
  faceId: number;
  group: QualityGroup;
  embedding: Float32Array;
}

const PER_FACE = ['positions', 'faces', 'groups', 'steps'] as const;

function blankBlock(length: number, size: number): Omit<CodeBlock, 'rounding'> {
  return {
    positions: new Uint32Array(length),
    faces: new Uint32Array(length),
    groups: new Uint8Array(length),
    steps: new Float32Array(length),
    codes: new Int8Array(length * size),
  };
}

/** Writes a member into a block. @returns how far its codes are from its embedding */
function encode(
  { position, faceId, group, embedding }: Member,
  block: Omit<CodeBlock, 'rounding'>,
  at: number,
): number {
  const { length } = block.faces;
  let largest = Number.MIN_VALUE;
  let lost = 0;
  for (let k = 0; k < embedding.length; k++) largest = Math.max(largest, Math.abs(embedding[k]!));
  const step = Math.fround(largest / 127) || 1;
  for (let k = 0; k < embedding.length; k++) {
    const code = Math.round(embedding[k]! / step);
    block.codes[k * length + at] = code;
    lost += (embedding[k]! - code * step) ** 2;
  }
  block.positions[at] = position;
  block.faces[at] = faceId;
  block.groups[at] = QUALITY_GROUPS.indexOf(group);
  block.steps[at] = step;
  return Math.sqrt(lost);
}

/** @param block one to go on from */
export function encoded(members: readonly Member[], block?: CodeBlock): CodeBlock {
  const had = block?.faces.length ?? 0;
  const length = (block?.faces.length ?? 0) + members.length;
  const size = members[0]?.embedding.length ?? (had && block!.codes.length / had);
  const made = blankBlock(length, size);
  if (block) {
    for (const part of PER_FACE) made[part].set(block[part]);
    for (let k = 0; k < size; k++) made.codes.set(block.codes.subarray(k * had, (k + 1) * had), k * length);
  }

  const rounding = members.reduce(
    (most, member, i) => Math.max(most, encode(member, made, had + i)),
    block?.rounding ?? 0,
  );
  return { ...made, rounding };
}

/**
 * A block after some of its members have left, and others have given their positions to new faces. No other is encoded again.
 * @param stays is asked of each position
 */
export function amended(
  block: CodeBlock,
  stays: (position: number) => boolean,
  newcomers: readonly Member[],
): CodeBlock {
  const { length: had } = block.faces;
  const size = had && block.codes.length / had;
  const runs: [from: number, to: number][] = [];
  block.positions.forEach((position, i) => {
    if (!stays(position)) return;
    if (runs.at(-1)?.[1] === i) runs.at(-1)![1]++;
    else runs.push([i, i + 1]);
  });
  const length = runs.reduce((sum, [from, to]) => sum + to - from, 0);
  const made = blankBlock(length, size);
  let at = 0;
  for (const [from, to] of runs) {
    for (const part of PER_FACE) made[part].set(block[part].subarray(from, to), at);
    for (let k = 0; k < size; k++) made.codes.set(block.codes.subarray(k * had + from, k * had + to), k * length + at);
    at += to - from;
  }
  const losses = newcomers.map((member) => encode(member, made, made.positions.indexOf(member.position)));
  return { ...made, rounding: losses.reduce((most, lost) => Math.max(most, lost), block.rounding) };
}

export const RUN = 64;

/** One photo's rough scores against some blocks, for which the photo was rounded too. Disposing frees the scores. */
export interface Estimates extends Disposable {
  probe: Float32Array;
  /** A peak is the highest of a `RUN` of scores, which lets most runs be passed over. */
  blocks: { block: CodeBlock; scores: Float32Array; peaks: Float32Array }[];
  /** How far a rough score can be from the true one. */
  roughMargin: number;
  /** The same for a refined one. */
  margin: number;
}

/** A face's codes against the photo as it is. */
function refined({ probe }: Estimates, { codes, steps }: CodeBlock, i: number): number {
  let sum = 0;
  for (let k = 0, at = i; k < probe.length; k++, at += steps.length) sum += probe[k]! * codes[at]!;
  return sum * steps[i]!;
}

/** Visits the scores that reach a threshold, which may rise meanwhile. */
function eachFrom(
  { blocks }: Estimates,
  threshold: { score: number },
  visit: (score: number, i: number, block: CodeBlock) => void,
): void {
  for (const { block, scores, peaks } of blocks) {
    for (let run = 0; run < peaks.length; run++) {
      const least = threshold.score;
      if (peaks[run]! < least) continue;
      for (let i = run * RUN, end = Math.min(scores.length, i + RUN); i < end; i++)
        if (scores[i]! >= least) visit(scores[i]!, i, block);
    }
  }
}

/** The lowest of the `count` highest rough scores, or -Infinity if there are not so many. */
function lowestOfBest(estimates: Estimates, count: number): number {
  const kept = new Float32Array(2 * count);
  const threshold = { score: -Infinity };
  let length = 0;
  function prune(): void {
    if (length < count) return;
    kept.subarray(0, length).sort();
    kept.copyWithin(0, length - count, length);
    [length, threshold.score] = [count, kept[0]!];
  }
  eachFrom(estimates, threshold, (score) => {
    kept[length++] = score;
    if (length === kept.length) prune();
  });
  prune();
  return threshold.score;
}

/** A floor that at least so many faces reach. */
export function floorFor(estimates: Estimates, count: number): number {
  const threshold = { score: lowestOfBest(estimates, count) };
  if (threshold.score === -Infinity) return -1;
  let lowest = Infinity;
  eachFrom(estimates, threshold, (_, i, block) => (lowest = Math.min(lowest, refined(estimates, block, i))));
  return Math.max(-1, lowest - estimates.margin);
}

/** Every face whose true score may reach `floor`, with the least that it can be. */
export function contenders(estimates: Estimates, floor: number) {
  const found: (Omit<Member, 'embedding'> & { least: number })[] = [];
  const { margin }: Estimates = estimates;
  eachFrom(estimates, { score: floor - estimates.roughMargin }, (_, i, block) => {
    const score = refined(estimates, block, i);
    const { positions, faces, groups } = block;
    if (score + margin >= floor)
      found.push({
        position: positions[i]!,
        faceId: faces[i]!,
        group: QUALITY_GROUPS[groups[i]!]!,
        least: score - margin,
      });
  });
  return found;
}

/** How many faces each quality group has, and at most `most` of its scores, evenly spread. */
export function sampled({ blocks }: Estimates, most: number): { size: number; scores: Float32Array }[] {
  const sizes = new Uint32Array(QUALITY_GROUPS.length);
  for (const { block, scores } of blocks) for (let i = 0; i < scores.length; i++) sizes[block.groups[i]!]!++;
  const samples = Array.from(sizes, (size) => new Float32Array(Math.min(size, most)));
  // A fraction for a stride, so that cameras which take turns are all in it.
  const due = new Float64Array(QUALITY_GROUPS.length);
  const taken = new Uint32Array(QUALITY_GROUPS.length);
  const shares = Float64Array.from(sizes, (size) => most / size);
  for (const { block, scores } of blocks) {
    for (let i = 0; i < scores.length; i++) {
      const group = block.groups[i]!;
      if ((due[group]! += shares[group]!) > taken[group]! + 0.5) samples[group]![taken[group]!++] = scores[i]!;
    }
  }
  return samples.map((scores, group) => ({ size: sizes[group]!, scores }));
}
