// One spot against all the photos of a standing roster. Every score is exact.
import { QUALITY_GROUPS } from '../faces/condition.ts';
import { scoreOf } from '../faces/embeddings.ts';
import { byKey } from '../shared/keyed.ts';
import type { Ranked } from '../statistics/upper-tail.ts';

export interface RosterScore extends Ranked {
  photoId: number;
}

interface Block {
  photos: Uint32Array;
  entries: Uint32Array;
  groups: Uint8Array;
  vectors: Float32Array;
}

/** @param entries without it, all are searched */
export function rankRoster(blocks: Block[], probe: Float32Array, entries?: Set<number>) {
  const size = probe.length;
  const all = blocks.reduce((sum, { photos }) => sum + photos.length, 0);
  const scores = new Float32Array(all).fill(-Infinity);
  const byGroup = QUALITY_GROUPS.map((): number[] => []);
  let first = 0;
  for (const block of blocks) {
    for (let i = 0; i < block.photos.length; i++)
      if (entries?.has(block.entries[i]!) ?? true)
        byGroup[block.groups[i]!]!.push((scores[first + i] = scoreOf(probe, block.vectors, i * size)));
    first += block.photos.length;
  }
  const ascending = scores.toSorted();

  /** The photos whose scores lie from one up to below another, the best first. */
  function between(low: number, high: number): (RosterScore & { entryId: number })[] {
    const found = [];
    let at = 0;
    for (const block of blocks)
      for (let i = 0; i < block.photos.length; i++, at++) {
        const score = scores[at]!;
        if (score < low || score >= high || score === -Infinity) continue;
        const embedding = block.vectors.subarray(i * size, (i + 1) * size);
        found.push({
          score,
          embedding,
          photoId: block.photos[i]!,
          entryId: block.entries[i]!,
          group: QUALITY_GROUPS[block.groups[i]!]!,
        });
      }
    return found.toSorted((p, q) => q.score - p.score);
  }

  return {
    scores: byKey(QUALITY_GROUPS, (group) => new Float32Array(byGroup[QUALITY_GROUPS.indexOf(group)]!)),

    /** Each entry's best photo, the best first. It is worked out only as far as it is read. */
    *ranked(): Generator<RosterScore> {
      const seen = new Set<number>();
      for (let depth = 256, high = Infinity; high > -Infinity; depth *= 8) {
        const low = ascending[all - depth] ?? -Infinity;
        for (const { entryId, ...photo } of between(low, high)) if (seen.size < seen.add(entryId).size) yield photo;
        high = low;
      }
    },
  };
}
