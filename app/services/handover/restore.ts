// A restore is made ready in the staging area, where later erasures are carried out again, and then commits at once.
import { readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Sealing } from '../../domain/accounts/access.ts';
import type { Restored, RestorePlan } from '../../domain/handover/backups.ts';
import { retrainedName } from '../../domain/training/retraining.ts';
import { FIRST_ENTRIES, type ArchiveKind } from '../../formats/archive/format.ts';
import { unpack, unpackFirst } from '../../formats/archive/read.ts';
import { makeFolder } from '../../formats/files/files.ts';
import { STAGED_MODELS } from '../../formats/files/workspace-layout.ts';
import { withStoreAt, type Store } from '../../store/workspace.ts';
import type { StoreContext } from '../context.ts';
import { requireQuiet } from '../erasure/erase.ts';
import { carryOut, removalOf } from '../erasure/removal.ts';
import { repeatInBackup, wholeCase } from '../erasure/repeating.ts';
import { defineJob } from '../jobs/define.ts';
import { defineCall } from '../shared/call.ts';
import { NAME, SEALED } from '../shared/fields.ts';
import { FILE_TO_PREVIEW } from '../shared/file-fields.ts';
import { keepOriginals } from './import-case.ts';

const AMOUNT = z.int().nonnegative();

/** What the admin was shown. If more would be lost by now, nothing is restored. */
const AGREED = z.object({
  madeAt: NAME,
  lost: z.strictObject({
    cases: z.array(NAME),
    files: AMOUNT,
    searches: AMOUNT,
    judgements: AMOUNT,
    pairs: AMOUNT,
    retrainings: AMOUNT,
    rosterVersions: AMOUNT,
  }),
});

function requireRestorable(store: Store): void {
  requireQuiet(store);
  if (store.cases.list().some(({ legalHold }) => legalHold))
    throw new Error('A case here is under a legal hold. Restore into a new workspace instead.');
}

/**
 * Under schema 6 an erasure left only its entry in the log. That names a whole case, but no file or subject.
 * @returns how many since the backup were repeated, and how many cannot be
 */
function repeatFromLog(store: Store, backup: Store): Record<'repeated' | 'unrepeatable', number> {
  const head = backup.audit.log().head();
  if (!head || !store.audit.log().holds(head)) return { repeated: 0, unrepeatable: 0 };
  const erasures = store.audit
    .withAction('erasure', Number.parseInt(head))
    .map(({ ids }): { case: number; whole: boolean; receipts?: number } => JSON.parse(ids))
    .filter(({ receipts }) => receipts === undefined);
  const wholes = erasures.flatMap((each) => (each.whole && backup.cases.get(each.case)) || []);
  for (const from of wholes) carryOut(backup, removalOf(backup, wholeCase(backup, from)));
  return { repeated: wholes.length, unrepeatable: erasures.filter((each) => backup.cases.get(each.case)).length };
}

/** Takes what was erased since out of a backup's unpacked database, and reads what it then holds. */
function prepare(context: StoreContext, { path }: Sealing, kind: ArchiveKind, folder: string) {
  if (kind !== 'backup') throw new Error(`${path} is a ${kind}, not a backup.`);
  const database = join(folder, FIRST_ENTRIES.backup);
  return context.read((store) =>
    withStoreAt(database, (backup) => {
      const known = new Set(backup.erasureRecords.list().map(({ key }) => key));
      const later = store.erasureRecords.list().filter(({ key }) => !known.has(key));
      const { repeated, unrepeatable } = repeatFromLog(store, backup);
      const erasedAgain = repeated + later.filter((record) => repeatInBackup(backup, record)).length;
      backup.erasure.dropUnheld();
      const madeAt = backup.audit.withAction('backup').at(-1)!.at;
      return {
        database,
        figures: { madeAt, cases: backup.cases.list().length, erasedAgain, unrepeatable },
        head: backup.audit.log().head()!,
        originals: backup.erasure.originals(),
        inboxKeys: backup.erasure.inboxKeys(),
        cancelled: backup.retrainings
          .list()
          .flatMap(({ id, request }) => (request === 'cancel' ? retrainedName(id) : [])),
      };
    }),
  );
}

function planOf(store: Store, { figures }: ReturnType<typeof prepare>): RestorePlan {
  requireRestorable(store);
  return { ...figures, lost: store.restore.losses(), takesOver: store.restore.isEmpty() };
}

export function previewRestore(context: StoreContext, sealing: Sealing): Promise<RestorePlan> {
  context.read(requireRestorable);
  return context.withStaging(async (folder) => {
    const backup = prepare(context, sealing, await unpackFirst(sealing, folder), folder);
    return context.withAttached(backup.database, () => context.read((store) => planOf(store, backup)));
  });
}

/** An empty workspace's log gives way to the backup's. It is kept beside that, unless it has only tries at restoring. */
function takeOver(store: Store): number | undefined {
  const own = store.audit.log();
  const eventful = own.count() > store.audit.withAction('restore-begun').length;
  const log = eventful ? store.restore.keepLog('main', own.head()!) : undefined;
  store.restore.takeAccountsAndLog();
  return log;
}

export function restoreNow(
  context: StoreContext,
  sealing: Sealing,
  agreed?: z.infer<typeof AGREED>,
): Promise<Restored> {
  context.read(requireRestorable);
  return context.withStaging(async (folder) => {
    const archive = await unpack(sealing, folder);
    const backup = prepare(context, sealing, archive.kind, folder);
    const models = join(folder, STAGED_MODELS);
    makeFolder(models);
    for (const name of backup.cancelled) await rm(join(models, name), { recursive: true, force: true });

    context.write((store, _, log) => {
      log('restore-begun', { backupOf: Date.parse(backup.figures.madeAt) });
      // Whether or not this commits, some stored files are then named by no row.
      store.erasure.callForSweep();
    });
    await keepOriginals(context, archive, backup.originals);
    for (const key of backup.inboxKeys.filter((each) => archive.names.includes(`inbox/${each}`)))
      await context.inbox.add(await readFile(join(folder, 'inbox', key)), key);
    const missing = backup.originals.filter((sha256) => !context.originals.has(sha256)).length;

    return context.withAttached(backup.database, () =>
      context.write((store, _, log) => {
        const plan = planOf(store, backup);
        if (agreed && (agreed.madeAt !== plan.madeAt || !isDeepStrictEqual(agreed.lost, plan.lost)))
          throw new Error(
            'The workspace has changed since you saw what would be lost, so nothing was restored. Begin again.',
          );
        if (!plan.takesOver) store.restore.keepPeople();
        const beside = plan.takesOver ? takeOver(store) : store.restore.keepLog('other', backup.head);
        store.restore.replaceContents(basename(folder));
        store.jobs.removeStopped();
        const { cases, ...lost } = plan.lost;
        log('restore', {
          backupOf: Date.parse(plan.madeAt),
          log: beside,
          erasedAgain: plan.erasedAgain,
          cases: cases.length,
          ...lost,
        });
        return { ...plan, missing };
      }),
    );
  });
}

/** What restoring a backup would do, for the admin to confirm. It reads only the backup's database. */
export const planRestore = defineCall(
  'administer',
  { ...SEALED, file: FILE_TO_PREVIEW },
  (context, { file: path, passphrase }) => context.offThread(import.meta.url, previewRestore, { path, passphrase }),
);

/** Puts a backup's cases, pairs and retrained models in the place of the workspace's. Once it has begun, it cannot be stopped. */
export const restore = defineJob(
  { kind: 'restore' },
  'administer',
  { ...SEALED, agreed: AGREED.optional() },
  async (context, { file: path, passphrase, agreed }) => {
    const restored = await context.playback.during(() =>
      context.offThread(import.meta.url, restoreNow, { path, passphrase }, agreed),
    );
    context.codes.forget();
    context.models.refresh();
    return restored;
  },
);
