import pMap from 'p-map';
import type { Neighbours, Spots } from '../../domain/people/grouping.ts';
import type { Calibration } from '../../domain/statistics/error-rates.ts';
import type { Context, Progress } from '../context.ts';

const GROUPS_A_TASK = 512;

/**
 * Has the engine group spots, until a round joins no more.
 * @param people for each face, the number of the person that it is already of, or 0
 * @returns each face's group, or -1 for one that is too poor to join any
 */
export async function groupSpots(
  { engine }: Context,
  spots: Spots,
  people: Int32Array,
  calibration: Calibration,
  onProgress?: Progress,
): Promise<Int32Array> {
  const { size } = spots;
  const thresholds = await engine.run('thresholdsFor', { spots: { ...spots, companions: [] }, calibration });
  const least = Math.min(...thresholds.flat());
  for (let round = await engine.run('firstRound', { spots: { ...spots, companions: [] }, people }); ;) {
    const { owners, settled, means: vectors } = round;
    const groups = size && vectors.length / size;
    if (settled === groups) return owners;
    const starts = Array.from(
      { length: Math.ceil((groups - settled) / GROUPS_A_TASK) },
      (_, i) => settled + i * GROUPS_A_TASK,
    );
    let done = 0;
    async function find(from: number): Promise<Neighbours> {
      onProgress?.(done, groups - settled);
      const to = Math.min(groups, from + GROUPS_A_TASK);
      return engine.run('neighbours', { vectors, size, from, to, least }).finally(() => (done += to - from));
    }
    const neighbours = await pMap(starts, find, { concurrency: engine.capacity });
    round = await engine.run('nextRound', { spots, owners, neighbours, thresholds });
  }
}
