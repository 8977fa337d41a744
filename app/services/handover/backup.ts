import { existsSync, globSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { OriginalsCheck } from '../../domain/cases/records.ts';
import { FIRST_ENTRIES } from '../../formats/archive/format.ts';
import { claimArchive, type Archive, type Entry } from '../../formats/archive/write.ts';
import { retrainedModelsIn, STAGED_MODELS } from '../../formats/files/workspace-layout.ts';
import type { Store } from '../../store/workspace.ts';
import { faultsAmong } from '../cases/verify-originals.ts';
import type { Context } from '../context.ts';
import { counter, defineJob, type Watcher } from '../jobs/define.ts';
import { sealedOutput } from '../shared/fields.ts';
import { counted } from './export-case.ts';

/** Each finished model, and the checkpoint from which an unfinished retraining goes on. */
const MODEL_FILES = ['*/*.{onnx,json}', '*/training/checkpoint.bin'];

/** Each is looked for as its turn comes, since a running import or retraining may have finished with it by then. */
function* changingFiles({ settings, inbox }: Context, inboxKeys: string[]): Generator<Entry> {
  const models = retrainedModelsIn(settings.workspace);
  const entries = [
    ...globSync(MODEL_FILES, { cwd: models }).map((name) => ({
      name: `${STAGED_MODELS}/${name.replaceAll(sep, '/')}`,
      path: join(models, name),
    })),
    ...inboxKeys.map((key) => ({ name: `inbox/${key}`, path: inbox.path(key) })),
  ];
  for (const entry of entries) if (existsSync(entry.path)) yield entry;
}

/**
 * The whole workspace as it is at one moment, while work goes on.
 * @returns the stored files that had changed or gone, which it leaves out
 */
export async function writeBackup(context: Context, archive: Archive, job: Watcher): Promise<OriginalsCheck['faults']> {
  context.write((_, __, log) => log('backup'));
  const filesOf = (copy: Store) => ({ originals: copy.erasure.originals(), inboxKeys: copy.erasure.inboxKeys() });
  return context.withSnapshot(filesOf, async (path, { originals, inboxKeys }) => {
    const faults = await faultsAmong(context, originals, counter(job, 'Checking files'));
    const whole = new Set(originals).difference(new Set(faults.map(({ sha256 }) => sha256)));
    function* entries(): Generator<Entry> {
      yield { name: FIRST_ENTRIES.backup, path };
      yield* changingFiles(context, inboxKeys);
      for (const sha256 of whole) yield { name: `originals/${sha256}`, path: context.originals.path(sha256) };
    }
    await archive.write(counted(entries(), job, whole.size));
    return faults;
  });
}

export const backUp = defineJob(
  { kind: 'backup' },
  'administer',
  sealedOutput('backup'),
  async (context, { file, passphrase }, job) =>
    writeBackup(context, await claimArchive({ path: file, passphrase }, 'backup'), job),
);
