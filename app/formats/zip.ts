// ZIP files, nested to any allowed depth. An entry is found by its number and unpacked under a name of Likeness's own,
// so its name is never a path.
import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import type { FileEntry } from '@zip.js/zip.js';
import type { Inside } from '../domain/imports/imports.ts';
import { messageOf } from '../domain/shared/errors.ts';
import { MOST, tooLarge } from '../domain/shared/file-kinds.ts';
import { isRejection, type Rejection } from '../domain/shared/receipts.ts';
import { isDiskFull, makeFolder, OWNER_ONLY } from './files/files.ts';
import { readPart, unreadable } from './files/sources.ts';

const ENCRYPTED: Rejection = { status: 'refused', reason: 'It needs a password. Unpack it, and add the folder.' };
const UNPACK = 'If you trust it, unpack it and add the folder.';
const MOST_OPEN = 32;
/** The entries that mark a document of Microsoft Office or XPS, and one of OpenDocument. */
const DOCUMENT = ['[Content_Types].xml', 'META-INF/manifest.xml'];
/** What a document holds besides its text and its own thumbnail. */
const CONTENTS = /(^|\/)(media|embeddings|pictures)\/|(?<!\/thumbnail)\.(jpe?g|png|tiff?|gif|bmp)$/i;

function damaged(path: string, error: unknown): Rejection {
  if (error instanceof Error && 'syscall' in error) return unreadable(path, error);
  return {
    status: 'unreadable',
    reason: `The ZIP file is damaged, cut off, one of several parts, or packed in a rare way. Copy it again, or unpack it. (${messageOf(error)})`,
  };
}

export function unpackedSize(entries: FileEntry[]): number {
  return entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0);
}

export async function entriesIn(path: string): Promise<FileEntry[] | Rejection> {
  const { Reader, ZipReader } = await import('@zip.js/zip.js');
  const { size } = await stat(path);
  const file = Object.assign(new Reader(path), {
    size,
    readUint8Array: (position: number, length: number) => readPart(path, position, Math.min(length, size)),
  });
  const zip = new ZipReader(file, { useWebWorkers: false, checkCrc32: true, filenameValidation: 'tolerant' });
  let total = 0;
  const files: FileEntry[] = [];
  for await (const entry of zip.getEntriesGenerator({ onprogress: (_, all) => void (total = all) })) {
    if (total > MOST.archiveEntries) break;
    if (!entry.directory) files.push(entry);
  }
  return total > MOST.archiveEntries ? tooLarge(`${total} entries`, `${MOST.archiveEntries}`, UNPACK) : files;
}

interface Opened {
  entries: FileEntry[];
  /** The size of the outermost file, and what it would unpack to if all its parts swelled as this one does. */
  packed: number;
  unpacked: number;
}

/** The ZIP files that one run of an import has open. */
export class ZipFiles {
  readonly #scratch: string;
  readonly #open = new Map<string, Promise<Opened | Rejection>>();

  constructor(scratch: string) {
    this.#scratch = scratch;
  }

  #opened(file: string, chain: number[]): Promise<Opened | Rejection> {
    const key = `${chain.join()} ${file}`;
    const opened = this.#open.get(key) ?? this.#read(file, chain);
    this.#open.delete(key);
    this.#open.set(key, opened);
    if (this.#open.size > MOST_OPEN) this.#open.delete(this.#open.keys().next().value!);
    return opened;
  }

  async #read(file: string, chain: number[]): Promise<Opened | Rejection> {
    if (chain.length >= MOST.archiveDepth)
      return tooLarge('too many ZIP files around it', `${MOST.archiveDepth} levels`, UNPACK);
    const outer = chain.length > 0 ? await this.#opened(file, chain.slice(0, -1)) : undefined;
    if (outer && isRejection(outer)) return outer;
    const path = outer ? await this.#unpack(file, outer.entries[chain.at(-1)!]) : file;
    if (typeof path !== 'string') return path;
    try {
      const [entries, { size }] = await Promise.all([entriesIn(path), stat(path)]);
      if (isRejection(entries)) return entries;
      const packed = outer?.packed ?? size;
      const unpacked = ((outer?.unpacked ?? size) * unpackedSize(entries)) / size;
      if (unpacked > Math.max(MOST.archiveExpansion * packed, outer ? 0 : MOST.freelyUnpackedMegabytes * 1e6))
        return tooLarge(`contents ${Math.round(unpacked / packed)} times its size`, `${MOST.archiveExpansion}`, UNPACK);
      return { entries, packed, unpacked };
    } catch (error) {
      return damaged(file, error);
    }
  }

  async #unpack(file: string, entry: FileEntry | undefined): Promise<string | Rejection> {
    if (!entry) return { status: 'unreadable', reason: 'The ZIP file has changed meanwhile. Add it again.' };
    if (entry.encrypted) return ENCRYPTED;
    makeFolder(this.#scratch);
    const path = join(this.#scratch, randomUUID());
    const target = createWriteStream(path, { mode: OWNER_ONLY.file });
    try {
      await entry.getData(Writable.toWeb(target));
      return path;
    } catch (error) {
      if (isDiskFull(target.errored)) throw target.errored;
      target.destroy();
      return damaged(file, error);
    }
  }

  /** The files in a ZIP file, and how many bytes they unpack to. Of an Office document, only its pictures. */
  async list(file: string, inside?: Inside): Promise<{ files: Inside[]; bytes: number } | Rejection> {
    const opened = await this.#opened(file, inside?.chain ?? []);
    if (isRejection(opened)) return opened;
    const { entries } = opened;
    const office = entries.some(({ filename }) => DOCUMENT.includes(filename));
    const files = entries.flatMap(({ filename }, i) =>
      office && !CONTENTS.test(filename)
        ? []
        : { entry: inside ? `${inside.entry}/${filename}` : filename, chain: [...(inside?.chain ?? []), i] },
    );
    if (files.length === 0)
      return {
        status: 'unreadable',
        reason: office ? 'It is an Office document with no picture.' : 'It holds no file.',
      };
    return entries.every(({ encrypted }) => encrypted) ? ENCRYPTED : { files, bytes: unpackedSize(entries) };
  }

  /** @param use gets the path of an unpacked copy, which lasts until it is done */
  async withEntry<T>(
    file: string,
    { entry, chain }: Inside,
    use: (path: string) => Promise<T>,
  ): Promise<T | Rejection> {
    const opened = await this.#opened(file, chain.slice(0, -1));
    if (isRejection(opened)) return opened;
    const found = opened.entries[chain.at(-1)!];
    const path = await this.#unpack(file, found && entry.endsWith(found.filename) ? found : undefined);
    return typeof path === 'string' ? use(path).finally(() => rm(path, { force: true })) : path;
  }
}
