// The score above which two spots of a case are taken for one person. It follows what strangers score in this very case.
import { KINDS } from '../faces/condition.ts';
import { scoreOf } from '../faces/embeddings.ts';
import { seeded } from '../shared/random.ts';
import { baselineOf } from '../statistics/baselines.ts';
import { thresholdAt, type Calibration } from '../statistics/error-rates.ts';
import type { Spots, Thresholds } from './grouping.ts';

/**
 * For each face, so many strangers among all of the case's faces are expected to pass it, and never more than this share
 * of them. Both were chosen on LFW's training half.
 */
const BY_CHANCE = { strangers: 0.03, share: 1e-4 };

const SAMPLED_PAIRS = 20_000;

export function thresholdsFor({ spots, calibration }: { spots: Spots; calibration: Calibration }): Thresholds {
  const { size, embeddings, kinds } = spots;
  const rate = Math.min(BY_CHANCE.share, BY_CHANCE.strangers / kinds.length);
  const faces = KINDS.map((_, kind) => [...kinds.keys()].filter((face) => kinds[face] === kind));
  const { pick } = seeded('strangers');

  function thresholdFor(p: number, q: number): number {
    const table = calibration.tables[KINDS[p]!][KINDS[q]!];
    const [first, second] = [faces[p]!, faces[q]!];
    const scores = Array.from({ length: Math.min(SAMPLED_PAIRS, first.length * second.length) }, () => {
      const face = pick(first);
      return scoreOf(embeddings.subarray(face * size, (face + 1) * size), embeddings, pick(second) * size);
    });
    return thresholdAt(rate, table, baselineOf(Float32Array.from(scores), table)(table.cautious)) ?? 1;
  }

  const each = KINDS.map((_, p) => KINDS.map((__, q) => thresholdFor(p, q)));
  return each.map((row, p) => row.map((threshold, q) => (threshold + each[q]![p]!) / 2));
}
