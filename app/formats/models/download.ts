import { createWriteStream, statSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../domain/shared/errors.ts';
import { sha256OfFile } from '../files/files.ts';

export interface DownloadOptions {
  fetch: (url: string, init: RequestInit) => Promise<Response>;
  signal?: AbortSignal;
  onProgress?: (bytes: number, total: number | undefined) => void;
}

/** No source may fill the disk: this is twice the largest model in the catalogue. */
const MAX_BYTES = 520e6;
const SILENCE_MS = 30_000;

/** Appends what `part` lacks, or starts it again if the server cannot serve a range. */
async function transfer(url: string, part: string, { fetch, signal, onProgress }: DownloadOptions): Promise<void> {
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error('it stopped answering')), SILENCE_MS);
  try {
    const had = statSync(part, { throwIfNoEntry: false })?.size ?? 0;
    const response = await fetch(url, {
      // A range counts the bytes as sent, so they must not be compressed.
      headers: { 'accept-encoding': 'identity', ...(had > 0 && { range: `bytes=${had}-` }) },
      signal: AbortSignal.any(signal ? [signal, silence.signal] : [silence.signal]),
    });
    if (response.status === 416) return;
    if (!response.ok || !response.body) throw new Error(`it answered ${response.status}`);

    let bytes = response.status === 206 ? had : 0;
    const length = Number(response.headers.get('content-length'));
    const total = length > 0 ? bytes + length : undefined;
    const file = createWriteStream(part, { flags: bytes > 0 ? 'a' : 'w' });
    async function* counted(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
      for await (const chunk of body) {
        timer.refresh();
        bytes += chunk.length;
        if (bytes > MAX_BYTES) throw new Error('it sent far more than a model');
        onProgress?.(bytes, total);
        yield chunk;
      }
    }
    await pipeline(response.body, counted, file);
  } finally {
    clearTimeout(timer);
  }
}

/** `path` appears only with the right bytes. An interrupted download leaves a `.part` file, from which the next goes on. */
export async function download(url: string, path: string, sha256: string, options: DownloadOptions): Promise<void> {
  const part = `${path}.part`;
  const resumed = statSync(part, { throwIfNoEntry: false }) !== undefined;
  await mkdir(dirname(path), { recursive: true });
  await transfer(url, part, options).catch((error: Error) => {
    options.signal?.throwIfAborted();
    throw new Error(`${new URL(url).host} could not be reached (${messageOf(error.cause ?? error)})`, { cause: error });
  });
  if ((await sha256OfFile(part)) === sha256) return rename(part, path);
  await rm(part);
  if (resumed) return download(url, path, sha256, options);
  throw new Error(`${new URL(url).host} sent a file with the wrong SHA-256, which was discarded`);
}
