import { randomUUID, subtle } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

export const OWNER_ONLY = { file: 0o600, folder: 0o700 };
export const WITH_GROUP = { file: 0o660, folder: 0o2770 };

/** What is made in a folder that was shared with a group is shared too. All else is for its owner alone. */
export function modesIn(folder: string): typeof OWNER_ONLY {
  return (statSync(folder).mode & 0o7777) === WITH_GROUP.folder ? WITH_GROUP : OWNER_ONLY;
}

export function makeFolder(path: string): void {
  if (existsSync(path)) return;
  makeFolder(dirname(path));
  const { folder: mode } = modesIn(dirname(path));
  // The umask would take the group's bits off again.
  if (mkdirSync(path, { recursive: true, mode })) chmodSync(path, mode);
}

export async function sha256Of(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  return Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex');
}

/** After this the file is whole and on the disk; until then it is not there at all. */
export async function writeDurably(
  path: string,
  bytes: Uint8Array | string | AsyncIterable<Uint8Array>,
): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  makeFolder(dirname(path));
  const { file: mode } = modesIn(dirname(path));
  try {
    await writeFile(temporary, bytes, { mode, flush: true });
    if (mode !== OWNER_ONLY.file) chmodSync(temporary, mode);
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
  // Windows cannot flush a folder.
  if (process.platform === 'win32') return;
  const folder = await open(dirname(path));
  await folder.sync().finally(() => folder.close());
}
