import { createHash, randomUUID } from 'node:crypto';
import { chmodSync, createReadStream, existsSync, mkdirSync, statfsSync, statSync } from 'node:fs';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { codeOf } from '../../domain/shared/errors.ts';

export const OWNER_ONLY = { file: 0o600, folder: 0o700 };
export const WITH_GROUP = { file: 0o660, folder: 0o2770 };

/** What is made in a folder that was shared with a group is shared too. All else is for its owner alone. */
export function modesIn(folder: string): typeof OWNER_ONLY {
  return (statSync(folder).mode & 0o7777) === WITH_GROUP.folder ? WITH_GROUP : OWNER_ONLY;
}

export function makeFolder(path: string): void {
  if (existsSync(path)) return;
  if (dirname(path) === path) throw new Error(`The drive ${path} is not there. Connect it, or choose another place.`);
  makeFolder(dirname(path));
  const { folder: mode } = modesIn(dirname(path));
  // The umask would take the group's bits off again.
  if (mkdirSync(path, { recursive: true, mode })) chmodSync(path, mode);
}

/** @param onRead is told of each part, and may throw to stop */
export async function sha256OfFile(path: string, onRead?: (bytes: number) => void): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 18 })) {
    hash.update(chunk);
    onRead?.(chunk.length);
  }
  return hash.digest('hex');
}

/** Passes bytes on, and at their end tells their SHA-256. */
export async function* hashing(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  tell: (sha256: string) => void,
): AsyncGenerator<Uint8Array> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) {
    hash.update(chunk);
    yield chunk;
  }
  tell(hash.digest('hex'));
}

export function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'SQLITE_FULL'].includes(codeOf(error));
}

export function freeBytesIn(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

/** What a part that `writeDurably` left behind was to be called. Any other name comes back as it is. */
export function nameWhenWhole(name: string): string {
  return name.replace(/\.[\da-f-]{36}\.tmp$/, '');
}

/**
 * After this the file is whole and on the disk; until then it is not there at all.
 * @param target a path, or what gives it once all bytes have passed
 * @param move puts the whole file in its place
 */
export async function writeDurably(
  target: string | (() => string),
  bytes: Uint8Array | string | AsyncIterable<Uint8Array>,
  temporary = `${String(target)}.${randomUUID()}.tmp`,
  move: (from: string, to: string) => unknown = rename,
): Promise<void> {
  makeFolder(dirname(temporary));
  const { file: mode } = modesIn(dirname(temporary));
  let path: string;
  try {
    await writeFile(temporary, bytes, { mode, flush: true });
    if (mode !== OWNER_ONLY.file) chmodSync(temporary, mode);
    path = typeof target === 'string' ? target : target();
    makeFolder(dirname(path));
    await move(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
  await flushFolder(dirname(path));
}

/** Makes the names in a folder outlast a power cut. Windows cannot flush a folder. */
export async function flushFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  await using folder = await open(path);
  await folder.sync();
}
