// A seat's own files, as it offers and sends them. Nothing is written to its disk for that.
import { hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import pMap from 'p-map';
import { CANCELLED, codeOf } from '../../domain/shared/errors.ts';
import { tooLargeToImport } from '../../domain/shared/file-kinds.ts';
import { isRejection } from '../../domain/shared/receipts.ts';
import { MOST_FILES, type OfferedFile } from '../../domain/shared/seats.ts';
import { count } from '../../domain/shared/wording.ts';
import { sha256OfFile } from '../../formats/files/files.ts';
import { inspectSource, unreadable } from '../../formats/files/sources.ts';
import type { Progress } from '../context.ts';
import type { Crossing } from '../shared/file-fields.ts';
import { EVERY_FILE } from '../shared/given-files.ts';
import type { Selection } from '../shared/grants.ts';

const FILES_AT_ONCE = 4;

type Source = Awaited<ReturnType<typeof inspectSource>>;

export class Outgoing {
  readonly paths: string[];
  readonly listing: unknown;
  readonly #names: string[];
  readonly #images: NonNullable<Selection['images']>;
  readonly #isEvidence: boolean;
  readonly #described = new Map<string, { version: string; file: OfferedFile }>();
  /** By SHA-256: a path, or a pasted image. */
  readonly #sources = new Map<string, string | Uint8Array>();

  private constructor({ paths, images = [] }: Selection, listing: unknown, names: string[], isEvidence: boolean) {
    this.paths = paths;
    this.listing = listing;
    this.#names = [...new Set(names)];
    this.#images = images;
    this.#isEvidence = isEvidence;
    if (this.#names.length > MOST_FILES)
      throw new Error(`A seat can send at most ${count(MOST_FILES, 'file')} at once. Bring them in parts.`);
  }

  static async of(selection: Selection, crossing: Exclude<Crossing, { way: 'fetched' }>): Promise<Outgoing> {
    const { paths } = selection;
    if (paths.length === 0) return new Outgoing(selection, [], [], true);
    if (crossing.way === 'copied') {
      const names = crossing.isFolder ? await EVERY_FILE.list(paths) : paths.map((path) => resolve(path));
      return new Outgoing(selection, undefined, names, false);
    }
    const listing: unknown = await crossing.lister.list(paths);
    return new Outgoing(selection, listing, crossing.lister.filesOf(listing), true);
  }

  /** Files that were given before, of which any may be gone by now. */
  static again(names: string[]): Outgoing {
    return new Outgoing({ paths: [] }, [], names, true);
  }

  /** A file is hashed again only if it has changed since the last offer. */
  async #describe(name: string, source: Source, onRead: (bytes: number) => void): Promise<OfferedFile> {
    if (isRejection(source)) return { name, ...source };
    const rejection = this.#isEvidence && tooLargeToImport(source);
    if (rejection) return { name, ...rejection };
    try {
      const { size: bytes, mtimeMs } = await stat(name);
      const version = `${bytes} ${mtimeMs}`;
      const known = this.#described.get(name);
      if (known?.version === version) return known.file;
      const file = { name, bytes, sha256: await sha256OfFile(name, onRead) };
      this.#described.set(name, { version, file });
      this.#sources.set(file.sha256, name);
      return file;
    } catch (error) {
      if (codeOf(error) === CANCELLED) throw error;
      return { name, ...unreadable(name, error) };
    }
  }

  /** @param onProgress counts bytes */
  async describe(onProgress: Progress): Promise<OfferedFile[]> {
    const sources = await pMap(this.#names, (name) => inspectSource(name), { concurrency: FILES_AT_ONCE });
    const total = sources.reduce((sum, source) => sum + (isRejection(source) ? 0 : source.size), 0);
    let done = 0;
    const files = await pMap(
      this.#names,
      (name, i) => this.#describe(name, sources[i]!, (bytes) => onProgress((done += bytes), total)),
      { concurrency: FILES_AT_ONCE },
    );
    for (const { name, bytes } of this.#images) {
      const sha256 = hash('sha256', bytes);
      this.#sources.set(sha256, bytes);
      files.push({ name, bytes: bytes.length, sha256, pasted: true });
    }
    return files;
  }

  /** The bytes of a file that has been described, between two places. */
  read(sha256: string, start: number, end: number): AsyncIterable<Uint8Array> {
    const source = this.#sources.get(sha256)!;
    if (typeof source !== 'string') return Readable.from([source.subarray(start, end)]);
    return end > start ? createReadStream(source, { start, end: end - 1, highWaterMark: 1 << 18 }) : Readable.from([]);
  }
}
