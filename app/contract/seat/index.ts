// A server's calls for a window or a command on another computer. They behave as an engine's own do.
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { RPCLink } from '@orpc/client/fetch';
import type { Activity } from '../../domain/models/activity.ts';
import { isOutOfReach, messageOf } from '../../domain/shared/errors.ts';
import { byKey, keysOf } from '../../domain/shared/keyed.ts';
import { HEADERS, type ServerAddress } from '../../domain/shared/seats.ts';
import { selectionAt } from '../../services/shared/grants.ts';
import { CALLS, type Client, type Method } from '../calls.ts';
import { fileFieldsOf, isOpenToSeats, ON_THE_SERVER_ONLY } from '../file-fields.ts';
import { Connection, explained } from './connection.ts';
import { callWithFiles, purposeOf } from './files.ts';
import { Thumbnails } from './thumbnails.ts';
import { TransferJobs } from './transfer-jobs.ts';

const RECONNECT_MS = 500;
const LOOK_MS = 100;

type Call = (name: Method, input: any, signal?: AbortSignal) => Promise<any>;

function clientOf(call: Call): Client {
  return byKey(
    keysOf(CALLS),
    (name) => (input: object, options?: { signal?: AbortSignal }) => call(name, input, options?.signal),
  );
}

export class Seat {
  readonly #connection: Connection;
  readonly #link: RPCLink<{ token: string | undefined; continues: string }>;
  readonly #transfers = new TransferJobs();
  readonly #thumbnails = new Thumbnails();

  constructor(address: ServerAddress) {
    this.#connection = new Connection(address);
    this.#link = new RPCLink({
      url: '/rpc',
      fetch: (path, { body, signal }, { context }): Promise<any> =>
        this.#connection.request(path, context.token, {
          method: 'POST',
          headers: { 'content-type': 'application/json', [HEADERS.continues]: context.continues },
          body: typeof body === 'string' ? body : '{}',
          signal,
        }),
    });
  }

  #direct(token: string | undefined, continues = ''): Call {
    return (name, input, signal) =>
      this.#link.call([name], input, { signal, context: { token, continues } }).catch((error: unknown) => {
        throw explained(this.#connection.url, error);
      });
  }

  /** The server's activity with this seat's transfers. It outlasts a lost server, and says so meanwhile. */
  async *#watch(calls: Client, signal = new AbortController().signal): AsyncGenerator<Activity> {
    const { url } = this.#connection;
    const ended = new AbortController();
    const gone = AbortSignal.any([signal, ended.signal]);
    let heard: Activity | undefined;
    let wake = (): void => {};
    async function listen(): Promise<void> {
      while (!gone.aborted) {
        let lost = `The connection to ${url} is lost.`;
        try {
          for await (heard of await calls.watch({}, { signal: gone })) wake();
        } catch (error) {
          if (!isOutOfReach(explained(url, error))) lost = messageOf(error);
        }
        heard &&= { ...heard, lost };
        await setTimeout(RECONNECT_MS, undefined, { signal: gone }).catch(() => {});
      }
    }
    void listen();
    try {
      for (let sent: Activity | undefined; !gone.aborted;) {
        const now = heard && { ...heard, jobs: [...heard.jobs, ...this.#transfers.list()] };
        if (now && !isDeepStrictEqual(now, sent)) yield (sent = now);
        else await new Promise<void>((resume) => void setTimeout(LOOK_MS).then((wake = resume)));
      }
    } finally {
      ended.abort();
    }
  }

  async call(token: string | undefined, name: Method, input: any, signal?: AbortSignal): Promise<unknown> {
    const call = this.#direct(token);
    if (name === 'picture' && input.view === 'thumbnail')
      return (
        (await this.#thumbnails.get((ids) => call('listThumbnails', { ids }), token, input.id)) ??
        call(name, input, signal)
      );
    const fileKeys = fileFieldsOf(name).map(({ key }) => key);
    const namesAPath = Object.entries(input).some(([key, value]) => !fileKeys.includes(key) && selectionAt(value));
    if (!isOpenToSeats(name) || namesAPath) throw new Error(ON_THE_SERVER_ONLY);
    if (name === 'watch') return this.#watch(clientOf(call), signal);
    if (name === 'cancelJob' && input.jobId < 0) return (this.#transfers.cancel(input.jobId), 'stopping');
    if (fileKeys.length === 0) return call(name, input, signal);
    // An empty offer has a missing server, role or membership said at once. A server that is lost from here on is waited for.
    const { handle } = await call('offerFiles', { ...purposeOf(name, input), files: [] });
    const calls = clientOf(this.#direct(token, handle));
    return callWithFiles({ connection: this.#connection, transfers: this.#transfers, token, call, calls }, name, input);
  }

  as(token: string | undefined): Client {
    return clientOf((...given) => this.call(token, ...given));
  }

  close(): Promise<void> {
    this.#transfers.cancel();
    return this.#connection.close();
  }
}
