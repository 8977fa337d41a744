import { locks, threadId } from 'node:worker_threads';
import { MOST } from '../../domain/shared/file-kinds.ts';
import { megapixelsOf } from '../../imaging/decode.ts';

/** Up to this size, every worker can hold its images at once. */
const ORDINARY_MEGAPIXELS = 16;

/** Makes a task wait its turn among all workers if its image is large: the larger, the fewer run together. */
export function inTurn<Task extends { bytes: Uint8Array; page?: number }, Result>(
  run: (task: Task) => Promise<Result>,
): typeof run {
  return async (task) => {
    const megapixels = await megapixelsOf(task.bytes, task.page);
    if (megapixels <= ORDINARY_MEGAPIXELS || megapixels > MOST.megapixels) return run(task);
    return locks.request(`large image ${threadId % Math.floor(MOST.megapixels / megapixels)}`, () => run(task));
  };
}
