import { randomUUID } from 'node:crypto';
import { existsSync, globSync, statSync } from 'node:fs';
import { link, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { codeOf } from '../../domain/shared/errors.ts';
import { flushFolder, hashing, makeFolder, sha256OfFile, writeDurably } from '../../formats/files/files.ts';
import { OWN_FILES } from '../../formats/files/workspace-layout.ts';

function missing(): Error {
  return new Error(
    'A stored file is missing from the workspace. An admin can name it with "likeness verify". Then import its source again, or restore a backup.',
  );
}

/** The files that were imported, byte for byte, and the pages and frames made of them, each under its SHA-256. */
export class Originals {
  readonly #folder: string;
  readonly #scratchName: () => string;

  /** @param scratchName gives a path on the same disk, which is cleared away if this process dies */
  constructor(folder: string, scratchName: () => string) {
    this.#folder = folder;
    this.#scratchName = scratchName;
  }

  path(sha256: string): string {
    return join(this.#folder, sha256.slice(0, 2), sha256);
  }

  has(sha256: string): boolean {
    return existsSync(this.path(sha256));
  }

  /** For the transaction that first names an original, since an erasure removes every file that no row names. */
  require(sha256: string): void {
    if (!this.has(sha256)) throw new Error('An erasure ran at the same time. Nothing is lost: do this again.');
  }

  read(sha256: string): Promise<Buffer> {
    return readFile(this.path(sha256)).catch((error: unknown) => {
      throw codeOf(error) === 'ENOENT' ? missing() : error;
    });
  }

  /** For a file that is about to be handed over. */
  presentAt(sha256: string): string {
    if (!this.has(sha256)) throw missing();
    return this.path(sha256);
  }

  remove(sha256: string): Promise<void> {
    return rm(this.path(sha256), { force: true });
  }

  keep(sha256: string, bytes: Uint8Array | AsyncIterable<Uint8Array>): Promise<void> {
    return writeDurably(this.path(sha256), bytes, this.#scratchName());
  }

  /** Keeps bytes, however many, and gives their SHA-256. */
  async add(bytes: Uint8Array | AsyncIterable<Uint8Array>): Promise<string> {
    let sha256 = '';
    const passing = hashing(bytes instanceof Uint8Array ? [bytes] : bytes, (digest) => (sha256 = digest));
    await writeDurably(() => this.path(sha256), passing, this.#scratchName());
    return sha256;
  }

  async check(sha256: string): Promise<'whole' | 'changed' | 'missing'> {
    if (!this.has(sha256)) return 'missing';
    return (await sha256OfFile(this.path(sha256))) === sha256 ? 'whole' : 'changed';
  }

  size(sha256: string): number {
    return statSync(this.presentAt(sha256)).size;
  }
}

/** Where a pasted image or a seat's file waits until its import reaches it. */
export class Inbox {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  path(key: string): string {
    return join(this.#folder, key);
  }

  async add(bytes: Uint8Array, key: string = randomUUID()): Promise<string> {
    await writeDurably(this.path(key), bytes);
    return key;
  }

  /** Takes in files that are on this disk already, without copying them. @returns their keys */
  async adopt(paths: string[]): Promise<string[]> {
    makeFolder(this.#folder);
    const keys = paths.map(() => randomUUID());
    await pMap(paths, (path, i) => link(path, this.path(keys[i]!)), { concurrency: 8 });
    await flushFolder(this.#folder);
    return keys;
  }

  /** Removes what a failed import left here. A file comes a moment before the row that names it, so only old ones go. */
  async removeAllBut(keys: string[], before: number): Promise<void> {
    for (const key of new Set(globSync(OWN_FILES.inbox, { cwd: this.#folder })).difference(new Set(keys)))
      if ((statSync(this.path(key), { throwIfNoEntry: false })?.ctimeMs ?? before) < before) await this.remove(key);
  }

  remove(key: string): Promise<void> {
    return rm(this.path(key), { force: true });
  }
}
