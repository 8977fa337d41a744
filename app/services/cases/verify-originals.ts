import pMap from 'p-map';
import type { OriginalsCheck } from '../../domain/cases/records.ts';
import type { Context, Progress } from '../context.ts';
import { counter, defineJob } from '../jobs/define.ts';

const FILES_AT_ONCE = 4;

/** Those of these stored files that are not as they were imported. */
export async function faultsAmong(
  context: Context,
  stored: string[],
  onProgress?: Progress,
): Promise<OriginalsCheck['faults']> {
  const faults: OriginalsCheck['faults'] = [];
  let done = 0;
  await pMap(
    stored,
    async (sha256) => {
      const state = await context.originals.check(sha256);
      if (state !== 'whole')
        faults.push({ sha256, state, heldAs: context.read((store) => store.cases.namesOf(sha256)) });
      onProgress?.(++done, stored.length);
    },
    { concurrency: FILES_AT_ONCE },
  );
  return faults.toSorted((p, q) => p.sha256.localeCompare(q.sha256));
}

/** Hashes every stored original again, and the pages and frames made of them. */
export const verifyOriginals = defineJob(
  { kind: 'check' },
  'administer',
  {},
  async (context, _, job): Promise<OriginalsCheck> => {
    const stored = context.read((store) => store.erasure.originals());
    const faults = await faultsAmong(context, stored, counter(job));
    context.write((_store, _stamp, log) => log('verify', { files: stored.length, faults: faults.length }));
    return { files: stored.length, faults };
  },
);
