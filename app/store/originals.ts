import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeDurably } from './files.ts';

/** The files that were imported, byte for byte, under their SHA-256. */
export class Originals {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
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
    return readFile(this.path(sha256));
  }

  keep(sha256: string, bytes: Uint8Array | AsyncIterable<Uint8Array>): Promise<void> {
    return writeDurably(this.path(sha256), bytes);
  }
}

/** Where a pasted image, which has no file of its own, waits until its import reaches it. */
export class Inbox {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  path(key: string): string {
    return join(this.#folder, key);
  }

  async add(bytes: Uint8Array): Promise<string> {
    const key = randomUUID();
    await writeDurably(this.path(key), bytes);
    return key;
  }

  remove(key: string): Promise<void> {
    return rm(this.path(key), { force: true });
  }
}
