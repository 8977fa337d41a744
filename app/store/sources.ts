// The files that users bring. They are only ever read.
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { messageOf } from '../domain/errors.ts';
import type { Rejection } from '../domain/receipts.ts';

export const MAX_FILE_MEGABYTES = 250;

const byName = new Intl.Collator('en', { numeric: true }).compare;

const CAUSES: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EACCES: 'You do not have permission to read it.',
  ELOOP: 'It is a link that leads back to itself.',
};

/**
 * The absolute path of every file in or at `paths`, in order, each once. Links are followed, but never round a loop.
 * What cannot be listed is given as a file, so that reading it yields its receipt.
 * @param skip real paths to pass over inside folders
 */
export async function listFiles(paths: readonly string[], skip: readonly string[] = []): Promise<string[]> {
  const files = new Set<string>();
  const visited = new Set<string>();

  async function visit(path: string): Promise<void> {
    const entries = await readdir(path, { withFileTypes: true }).catch(() => undefined);
    if (!entries) return void files.add(path);
    const real = await realpath(path);
    if (visited.has(real)) return;
    visited.add(real);
    for (const entry of entries.toSorted((p, q) => byName(p.name, q.name))) {
      if (skip.includes(join(real, entry.name))) continue;
      if (entry.isFile()) files.add(join(path, entry.name));
      else await visit(join(path, entry.name));
    }
  }

  for (const path of paths) await visit(resolve(path));
  return [...files];
}

export async function readSource(
  path: string,
  mostMegabytes = MAX_FILE_MEGABYTES,
): Promise<Buffer<ArrayBuffer> | Rejection> {
  try {
    const info = await stat(path);
    if (info.isDirectory())
      return { status: 'unreadable', reason: 'This folder cannot be listed. Check its permissions.' };
    if (!info.isFile()) return { status: 'refused', reason: 'It is a device, pipe or socket, not a file.' };
    if (info.size > mostMegabytes * 1e6) {
      return {
        status: 'refused',
        reason: `It has ${Math.ceil(info.size / 1e6)} MB; the limit is ${mostMegabytes} MB.`,
      };
    }
    return await readFile(path);
  } catch (error) {
    const code = error instanceof Error && 'code' in error ? String(error.code) : '';
    if (code === 'ENOENT' && path.includes('\uFFFD')) {
      return { status: 'unreadable', reason: 'Its name is not in UTF-8. Rename it, or its folder.' };
    }
    return { status: 'unreadable', reason: CAUSES[code] ?? messageOf(error) };
  }
}
