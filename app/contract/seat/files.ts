// A call that takes files or writes them, made from a seat: send, call, fetch. Sending and fetching go on after a cut.
import { resolve } from 'node:path';
import pMap from 'p-map';
import type { JobProgress } from '../../domain/jobs/jobs.ts';
import { codedError, codeOf, OFFER_AGAIN, SERVER_LOST, SIGNED_OUT } from '../../domain/shared/errors.ts';
import { revoke, selectionAt } from '../../services/shared/grants.ts';
import { Outgoing } from '../../services/transfers/sending.ts';
import { CALLS, type Client, type Input, type Method, type Results } from '../calls.ts';
import { fileFieldsOf } from '../file-fields.ts';
import { explained, type Connection } from './connection.ts';
import type { TransferJob, TransferJobs } from './transfer-jobs.ts';

const FILES_AT_ONCE = 6;

export interface Line {
  connection: Connection;
  token: string | undefined;
  /** These go to the server as they are. */
  calls: Client;
  call: (name: Method, input: object) => Promise<unknown>;
  transfers: TransferJobs;
}

type Fields = Record<string, any>;

function inMegabytes(what: string, done: number, total: number): JobProgress {
  return { stage: `Megabytes ${what}`, done: Math.ceil(done / 1e6), total: Math.ceil(total / 1e6) };
}

/** One field's files. */
class Sender {
  readonly #line: Line;
  readonly #outgoing: Outgoing;
  readonly #purpose: Omit<Input<'offerFiles'>, 'files'>;
  #leastLeft = Infinity;

  constructor(line: Line, outgoing: Outgoing, purpose: Omit<Input<'offerFiles'>, 'files'>) {
    this.#line = line;
    this.#outgoing = outgoing;
    this.#purpose = purpose;
  }

  /** @returns the handle, once the server has them all */
  async send(job: TransferJob): Promise<string> {
    const { connection, token, calls } = this.#line;
    const outgoing = this.#outgoing;
    const { paths, listing } = outgoing;
    const files = await outgoing.describe((done, total) => job.report(inMegabytes('read', done, total)));
    const { handle, wanted } = await calls.offerFiles({ ...this.#purpose, paths, listing, files }, job);

    let left = wanted.reduce((sum, { bytes, offset }) => sum + bytes - offset, 0);
    if (left < this.#leastLeft) job.noteGain();
    this.#leastLeft = Math.min(left, this.#leastLeft);
    const total = wanted.reduce((sum, { bytes }) => sum + bytes, 0);
    const failed = new AbortController();
    const signal = AbortSignal.any([job.signal, failed.signal]);

    async function upload({ sha256, offset, bytes }: Results['offerFiles']['wanted'][number]): Promise<void> {
      async function* body(): AsyncGenerator<Uint8Array> {
        let read = offset;
        try {
          for await (const chunk of outgoing.read(sha256, offset, bytes)) {
            yield chunk;
            read += chunk.length;
            left -= chunk.length;
            signal.throwIfAborted();
            job.report(inMegabytes('sent', total - left, total));
          }
        } catch {
          // The next offer says what is wrong with the file.
        }
        if (read < bytes)
          failed.abort(codedError('A file changed, or its drive was removed, while it was sent.', OFFER_AGAIN));
      }
      const headers = { 'content-length': String(bytes - offset), 'content-type': 'application/octet-stream' };
      await connection.request(`/api/uploads/${handle}/${sha256}?offset=${offset}`, token, {
        method: 'PUT',
        headers,
        body: body(),
        duplex: 'half',
        signal,
      });
    }

    await pMap(wanted, upload, { concurrency: FILES_AT_ONCE }).finally(() => failed.abort());
    return handle;
  }
}

async function* fetched({ connection, token }: Line, path: string, job: TransferJob): AsyncGenerator<Uint8Array> {
  for (let offset = 0; ;) {
    try {
      const { body, headers } = await connection.request(`${path}?offset=${offset}`, token, { signal: job.signal });
      const total = offset + Number(headers.get('content-length'));
      for await (const chunk of body!) {
        yield chunk;
        offset += chunk.length;
        job.noteGain();
        job.report(inMegabytes('fetched', offset, total));
      }
      return;
    } catch (error) {
      if (codeOf(error) === OFFER_AGAIN)
        throw new Error('The server no longer has the file, so nothing was saved. Do this again.', { cause: error });
      await job.recoverFrom(explained(connection.url, error));
    }
  }
}

export function purposeOf(
  name: Method,
  { galleryId, caseName, rosterName }: Fields,
): Omit<Input<'offerFiles'>, 'files'> {
  const { needs } = CALLS[name];
  return { galleryId, caseName, rosterName, needs: needs === 'anybody' || needs === 'console' ? undefined : needs };
}

/** Reads the listings and claims the places, so that what is wrong on this computer is said before anything is sent. */
async function prepare(line: Line, name: Method, input: Fields) {
  const purpose = purposeOf(name, input);
  const senders = new Map<string, Sender>();
  let output;
  for (const { key, crossing } of fileFieldsOf(name).filter((field) => input[field.key] !== undefined)) {
    const selection = selectionAt(input[key]);
    if (!selection) throw new Error('There is no such selection of files.');
    if (!(crossing.way === 'copied' && crossing.isPreview)) revoke(input[key]);
    if (crossing.way === 'fetched') {
      const path = resolve(selection.paths[0]!);
      output = { key, path, places: await crossing.claim(path, input) };
    } else senders.set(key, new Sender(line, await Outgoing.of(selection, crossing), purpose));
  }
  if (name === 'retryImport') {
    const names = await line.calls.listFilesToResend({ importId: input.importId });
    senders.set('resent', new Sender(line, Outgoing.again(names), purpose));
  }
  return { senders, output };
}

export async function callWithFiles(line: Line, name: Method, input: Fields): Promise<unknown> {
  const { connection, token, calls, transfers } = line;

  const { senders, output } = await prepare(line, name, input);
  const handles: Record<string, string> = {};

  async function sendAndCall(): Promise<unknown> {
    using job = transfers.start('upload');
    for (;;) {
      let isCalling = false;
      try {
        for (const [key, sender] of senders) handles[key] = await sender.send(job);
        if (output) handles[output.key] = await calls.reserveOutput({ name: output.path });
        job.signal.throwIfAborted();
        isCalling = true;
        job.isShown = false;
        return await line.call(name, { ...input, ...handles });
      } catch (error) {
        // The call itself is made again only if it surely was not begun.
        if (isCalling && codeOf(error) === SERVER_LOST) throw error;
        if (codeOf(error) === SIGNED_OUT)
          throw new Error(
            'Your session ended before the files were sent. Sign in and bring them again: they go on from there.',
            { cause: error },
          );
        job.isShown = true;
        await job.recoverFrom(error);
      }
    }
  }

  const result = await sendAndCall();
  if (!output) return result;
  using job = transfers.start('download');

  const path = `/api/downloads/${handles[output.key]}`;
  try {
    for (const [index, place] of output.places.entries()) await place.write(fetched(line, `${path}/${index}`, job));
    return result;
  } finally {
    // The first try may meet a connection that was cut. Later, the server lets go of it by itself.
    const letGo = () => connection.request(path, token, { method: 'DELETE' });
    await letGo()
      .catch(letGo)
      .catch(() => {});
  }
}
