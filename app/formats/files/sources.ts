// The files that users bring. They are only ever read.
import { open, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { codeOf, messageOf } from '../../domain/shared/errors.ts';
import { formatOf, HEAD_BYTES, MOST, tooLarge, type Format } from '../../domain/shared/file-kinds.ts';
import { isRejection, type Rejection } from '../../domain/shared/receipts.ts';

const byName = new Intl.Collator('en', { numeric: true }).compare;

const CAUSES: Record<string, string> = {
  ENOENT: 'There is no such file. If its drive was removed, put it back and retry.',
  EACCES: 'You do not have permission to read it.',
  ELOOP: 'It is a link that leads back to itself.',
};

/**
 * The absolute path of every file in or at `paths`, in order, each once. Links are followed, but never round a loop.
 * What cannot be listed is given as a file, so that reading it yields its receipt.
 * @param skip real paths to pass over inside folders
 */
export async function listFiles(paths: readonly string[], skip: readonly string[] = []): Promise<string[]> {
  // Names that are not UTF-8 can read alike, and must each get their receipt.
  const files = new Map<string | symbol, string>();
  const add = (path: string): void => void files.set(path.includes('\uFFFD') ? Symbol(path) : path, path);
  const visited = new Set<string>();

  async function visit(path: string): Promise<void> {
    const entries = await readdir(path, { withFileTypes: true }).catch(() => undefined);
    if (!entries) return add(path);
    const real = await realpath(path);
    if (visited.has(real)) return;
    visited.add(real);
    for (const entry of entries.toSorted((p, q) => byName(p.name, q.name))) {
      if (skip.includes(join(real, entry.name))) continue;
      if (entry.isFile()) add(join(path, entry.name));
      else await visit(join(path, entry.name));
    }
  }

  for (const path of paths) await visit(resolve(path));
  return [...files.values()];
}

/** Why a source cannot be read. */
export function unreadable(path: string, error: unknown): Rejection {
  const code = codeOf(error);
  const reason =
    code === 'ENOENT' && path.includes('\uFFFD')
      ? 'Its name is not in UTF-8. Rename it, or its folder.'
      : (CAUSES[code] ?? messageOf(error));
  return { status: 'unreadable', reason };
}

/** A file's size, and its format by its first bytes. */
export async function inspectSource(path: string): Promise<{ size: number; format?: Format } | Rejection> {
  try {
    const info = await stat(path);
    if (info.isDirectory())
      return { status: 'unreadable', reason: 'This folder cannot be listed. Check its permissions.' };
    if (!info.isFile()) return { status: 'refused', reason: 'It is a device, pipe or socket, not a file.' };
    return { size: info.size, format: formatOf(await readPart(path, 0, HEAD_BYTES)) };
  } catch (error) {
    return unreadable(path, error);
  }
}

export async function readPart(path: string, position: number, length: number): Promise<Uint8Array> {
  await using file = await open(path);
  const { buffer, bytesRead } = await file.read({ buffer: new Uint8Array(length), position });
  return buffer.subarray(0, bytesRead);
}

/** Reads a file that has been inspected. */
export async function readWhole(
  path: string,
  size: number,
  mostMegabytes = MOST.pictureMegabytes,
): Promise<Buffer<ArrayBuffer> | Rejection> {
  if (size > mostMegabytes * 1e6)
    return tooLarge(`${Math.ceil(size / 1e6)} MB`, `${mostMegabytes} MB`, 'Save it in parts.');
  return readFile(path).catch((error: unknown) => unreadable(path, error));
}

export async function readSource(path: string, mostMegabytes?: number): Promise<Buffer<ArrayBuffer> | Rejection> {
  const source = await inspectSource(path);
  return isRejection(source) ? source : readWhole(path, source.size, mostMegabytes);
}
