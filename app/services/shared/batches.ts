const COMMIT_EVERY_MS = 100;
/** Each commit waits for the disk, so files that are ready within a moment of each other share one. */
export async function* inBatches<T>(items: AsyncIterable<T>): AsyncGenerator<T[]> {
  let batch: T[] = [];
  let due = 0;
  for await (const item of items) {
    batch.push(item);
    if (performance.now() < due) continue;
    yield batch;
    [batch, due] = [[], performance.now() + COMMIT_EVERY_MS];
  }
  if (batch.length > 0) yield batch;
}
