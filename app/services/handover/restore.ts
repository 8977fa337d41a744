// A restore is made ready in the staging area, where later erasures are carried out again, and then commits at once.
import { readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Sealing } from '../../domain/accounts/access.ts';
import type { Restored, RestorePlan } from '../../domain/handover/backups.ts';
import { retrainedName } from '../../domain/training/retraining.ts';
import { FIRST_ENTRIES, type ArchiveKind } from '../../formats/archive/format.ts';
import { unpack, unpackFirst } from '../../formats/archive/read.ts';
import { makeFolder } from '../../formats/files/files.ts';
import { STAGED_MODELS } from '../../formats/files/workspace-layout.ts';
import { withStoreAt, type Store } from '../../store/workspace.ts';
import { carryOut, removalOf } from '../erasure/removal.ts';
import { repeatInBackup, wholeCase } from '../erasure/repeating.ts';
import { requireQuiet } from '../shared/runners.ts';
import type { Context } from '../workbench.ts';
import { keepOriginals } from './import-case.ts';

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
function prepare(context: Context, { path }: Sealing, kind: ArchiveKind, folder: string) {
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

/** What restoring a backup would do, for the admin to confirm. It reads only the backup's database. */
export function planRestore(context: Context, sealing: Sealing): Promise<RestorePlan> {
  context.permit('administer');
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

/**
 * Puts a backup's cases, pairs and retrained models in the place of the workspace's.
 * @param agreed what the admin was shown. If more would be lost by now, nothing is restored.
 */
export async function restore(
  context: Context,
  sealing: Sealing,
  agreed?: Pick<RestorePlan, 'madeAt' | 'lost'>,
): Promise<Restored> {
  context.permit('administer');
  context.read(requireRestorable);
  const restored = await context.withStaging(async (folder) => {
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
  context.codes.forget();
  context.models.refresh();
  return restored;
}
