// A server's backups. They are encrypted to a public key, so it holds no secret for them, and they expire, since they hold erased people.
import { readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DateTime } from 'luxon';
import { sealed } from '../../formats/archive/write.ts';
import { makeFolder, nameWhenWhole } from '../../formats/files/files.ts';
import { claimOutput, outsideWorkspaces } from '../../formats/files/outputs.ts';
import type { Context } from '../context.ts';
import { writeBackup } from '../handover/backup.ts';
import type { JobDefinition } from '../jobs/define.ts';

const NAME = "'likeness-backup-'yyyyMMdd'T'HHmmss'Z.likeness'";
const HOUR_MS = 3_600_000;

export interface BackupSchedule {
  folder: string;
  /** An age public key. */
  recipient: string;
  everyHours: number;
  keepDays: number;
}

export async function newBackupKey(): Promise<Record<'publicKey' | 'secretKey', string>> {
  const { generateIdentity, identityToRecipient } = await import('age-encryption');
  const secretKey = await generateIdentity();
  return { publicKey: await identityToRecipient(secretKey), secretKey };
}

/** So that a mistake shows when the server starts, and not when a backup is needed. */
export async function checkSchedule({ folder, recipient, everyHours, keepDays }: BackupSchedule): Promise<void> {
  const { Encrypter } = await import('age-encryption');
  try {
    new Encrypter().addRecipient(recipient);
  } catch {
    // What was given is not repeated, since it may be the secret key.
    throw new Error('Backups need an age public key, which begins with "age1". "likeness backup-key" makes one.');
  }
  if (everyHours > 24 * keepDays) throw new Error('Each backup would expire before the next one is made.');
  makeFolder(outsideWorkspaces(folder));
}

/** The oldest first. Other files in the folder are not Likeness's to touch. */
function backupsIn(folder: string): { path: string; madeAt: number; isWhole: boolean }[] {
  return readdirSync(folder)
    .toSorted()
    .flatMap((name) => {
      const whole = nameWhenWhole(name);
      const madeAt = DateTime.fromFormat(whole, NAME, { zone: 'utc' });
      return madeAt.isValid ? { path: join(folder, name), madeAt: madeAt.toMillis(), isWhole: whole === name } : [];
    });
}

const BACKING_UP: JobDefinition<BackupSchedule, unknown[]> = {
  kind: 'backup',
  async work(context, { folder, recipient }, job) {
    const output = await claimOutput(join(folder, DateTime.utc().toFormat(NAME, { locale: 'en' })), 'new', () => false);
    return writeBackup(
      context,
      { write: async (entries) => output.write(await sealed({ recipient }, 'backup', entries)) },
      job,
    );
  },
};

/**
 * Makes a backup if one is due, and removes those that have expired. The newest stays until another has been made.
 * @returns how many damaged files a new backup had to leave out
 */
export async function keepSchedule(context: Context, schedule: BackupSchedule): Promise<number | undefined> {
  const { folder, everyHours, keepDays } = schedule;
  const newest = () => backupsIn(folder).findLast(({ isWhole, madeAt }) => isWhole && madeAt <= Date.now());
  async function removeExpired(): Promise<void> {
    const kept = newest()?.path;
    for (const { path, madeAt, isWhole } of backupsIn(folder))
      if (path !== kept && (!isWhole || Date.now() - madeAt > 24 * keepDays * HOUR_MS)) await rm(path);
  }
  await removeExpired();
  if (Date.now() - (newest()?.madeAt ?? 0) < everyHours * HOUR_MS) return undefined;
  const leftOut = await context.jobs.run(context, BACKING_UP, schedule);
  await removeExpired();
  return leftOut.length;
}
