import { stat } from 'node:fs/promises';
import pMap from 'p-map';
import { MOST } from '../../domain/shared/file-kinds.ts';
import type { Context } from '../context.ts';
import { lackOfDiskSpace } from '../shared/disk-space.ts';
import { locateGiven } from '../shared/given-files.ts';

/** For a file's rows, thumbnails and embeddings, and its last block. */
const BYTES_A_FILE = 20_000;
const STATS_AT_ONCE = 16;

/** Files that were stored before, and those past every limit, take no room. */
export async function requireDiskSpace(context: Context, files: string[]): Promise<void> {
  const fresh = context
    .read((store) => files.filter((file) => !store.imports.hasHad(file)))
    .map((file) => locateGiven(context, file))
    .filter((path) => typeof path === 'string');
  const sizes = await pMap(
    fresh,
    (file) =>
      stat(file).then(
        ({ size }) => size,
        () => 0,
      ),
    { concurrency: STATS_AT_ONCE },
  );
  const bytes = sizes.reduce((sum, size) => sum + BYTES_A_FILE + (size > MOST.videoGigabytes * 1e9 ? 0 : size), 0);
  const lack = lackOfDiskSpace(context, bytes);
  if (lack) throw new Error(`Nothing was imported. ${lack}`);
}
