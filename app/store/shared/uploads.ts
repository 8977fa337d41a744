// The files that seats are sending. Each is known by its sender and its SHA-256, so it goes on after a cut or a restart,
// and nobody can learn what somebody else has sent.
import { createWriteStream, existsSync, globSync, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { codedError, codeOf, OFFER_AGAIN } from '../../domain/shared/errors.ts';
import { isDiskFull, makeFolder, modesIn, sha256OfFile } from '../../formats/files/files.ts';
import { OWN_FILES } from '../../formats/files/workspace-layout.ts';

export interface Upload {
  accountId: number;
  name: string;
  sha256: string;
  bytes: number;
}

export class Uploads {
  readonly #folder: string;
  readonly #writers = new Map<string, { stop: AbortController; ended: Promise<unknown> }>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** A file is there only once it is whole, and on the disk. */
  path({ accountId, sha256 }: Upload): string {
    return join(this.#folder, `${accountId}-${sha256}`);
  }

  /** How many of its bytes have come, or nothing if it is whole. */
  offsetOf(upload: Upload): number | undefined {
    const path = this.path(upload);
    return existsSync(path) ? undefined : (statSync(`${path}.part`, { throwIfNoEntry: false })?.size ?? 0);
  }

  /** Adds bytes to a file. A sender whose line was cut may seem to be still at it, so the latest takes over. */
  async append(upload: Upload, offset: number, chunks: AsyncIterable<Uint8Array>): Promise<void> {
    const path = this.path(upload);
    const earlier = this.#writers.get(path);
    earlier?.stop.abort();
    const stop = new AbortController();
    const written = Promise.resolve(earlier?.ended).then(() => this.#write(upload, offset, chunks, stop.signal));
    const writer = { stop, ended: written.catch(() => {}) };
    this.#writers.set(path, writer);
    try {
      await written;
    } catch (error) {
      if (isDiskFull(error))
        throw new Error('The server’s disk is full. Once there is room, bring the files again: they go on from here.', {
          cause: error,
        });
      // An erasure takes every upload away.
      if (!stop.signal.aborted && codeOf(error) !== 'ENOENT') throw error;
      throw codedError(`The upload of ${upload.name} was interrupted.`, OFFER_AGAIN);
    } finally {
      if (this.#writers.get(path) === writer) this.#writers.delete(path);
    }
  }

  async #write(upload: Upload, offset: number, chunks: AsyncIterable<Uint8Array>, signal: AbortSignal): Promise<void> {
    const { name, sha256, bytes } = upload;
    const part = `${this.path(upload)}.part`;
    if (this.offsetOf(upload) !== offset)
      throw codedError(`The server does not have exactly ${offset} bytes of ${name}.`, OFFER_AGAIN);
    makeFolder(this.#folder);
    const { file: mode } = modesIn(this.#folder);
    await pipeline(chunks, createWriteStream(part, { flags: 'a', mode, flush: true }), { signal });
    if (statSync(part).size < bytes) return;
    if ((await sha256OfFile(part)) === sha256) return rename(part, this.path(upload));
    await rm(part);
    throw codedError(`${name} does not have the SHA-256 that was offered. It may be changing.`, OFFER_AGAIN);
  }

  remove(upload: Upload): Promise<void> {
    return rm(this.path(upload), { force: true });
  }

  async removeUntouchedSince(time: number): Promise<void> {
    for (const path of globSync(OWN_FILES.uploads, { cwd: this.#folder }).map((name) => join(this.#folder, name)))
      if ((statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? time) < time) await rm(path, { force: true });
  }
}
