// The line to a server. Nothing is sent on it before the server has shown the certificate that the seat knows.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { TLSSocket } from 'node:tls';
import { Agent, buildConnector, fetch, type RequestInit } from 'undici';
import { z } from 'zod';
import { codedError, codeOf, knownCode, messageOf, SERVER_LOST, UNREACHABLE } from '../../domain/shared/errors.ts';
import { HEADERS, HEARTBEAT_MS, type ServerAddress } from '../../domain/shared/seats.ts';
import { VERSION } from '../../services/shared/settings.ts';

const CONNECT_MS = 5000;
const MOST_CONNECTIONS = 32;

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'Nothing listens there. It may be stopped.',
  ENOTFOUND: 'There is no computer of that name.',
  EAI_AGAIN: 'Its name cannot be looked up. Check the network.',
  UND_ERR_CONNECT_TIMEOUT: 'It does not answer. Check the network.',
};

/** A fingerprint stands in for an authority. A resumed TLS session would show no certificate, so none is kept. */
const connectUnchecked = buildConnector({
  rejectUnauthorized: false,
  maxCachedSessions: 0,
  allowH2: false,
  timeout: CONNECT_MS,
  keepAliveInitialDelay: 10_000,
});

async function reach(url: string): Promise<{ socket: TLSSocket; fingerprint: string }> {
  const { hostname: host, port, protocol } = new URL(url);
  const { promise, resolve, reject } = Promise.withResolvers<TLSSocket>();
  connectUnchecked({ hostname: host.replaceAll(/[[\]]/g, ''), port, protocol }, (error, socket) =>
    socket instanceof TLSSocket ? resolve(socket) : reject(error),
  );
  const socket = await promise.catch((error: unknown) => {
    const cause = CAUSES[codeOf(error)] ?? `(${codeOf(error) || messageOf(error)})`;
    throw codedError(`The server ${url} cannot be reached. ${cause}`, UNREACHABLE);
  });
  return { socket, fingerprint: socket.getPeerCertificate().fingerprint256 };
}

/** For a user to compare with the one that their admin gave them. */
export async function fingerprintAt(url: string): Promise<string> {
  const { socket, fingerprint } = await reach(url);
  socket.destroy();
  return fingerprint;
}

/** What fetch fails with, in the user's words. Any other error stays as it is. */
export function explained(url: string, error: unknown): unknown {
  if (!(error instanceof TypeError) || !(error.cause instanceof Error)) return error;
  if ('isOwn' in error.cause) return error.cause;
  return codedError(
    `The connection to ${url} was lost before it answered, so check whether this was done. What it had saved is kept, and an import goes on.`,
    SERVER_LOST,
  );
}

export class Connection {
  readonly url: string;
  readonly #headers = {
    [HEADERS.version]: VERSION,
    [HEADERS.seat]: encodeURIComponent(hostname()),
    [HEADERS.client]: randomUUID(),
  };
  readonly #agents: Record<'calls' | 'events', Agent>;

  constructor({ url, fingerprint: known }: ServerAddress) {
    this.url = url;
    async function checked(): Promise<TLSSocket> {
      const { socket, fingerprint } = await reach(url);
      if (fingerprint === known) return socket;
      socket.destroy();
      throw new Error(
        `The server ${url} does not have the fingerprint that this seat knows, so nothing was sent to it. Somebody may be posing as it. Ask your admin whether its certificate has changed.`,
      );
    }
    const connect: buildConnector.connector = (_, done) =>
      void checked().then(
        (socket) => done(null, socket),
        (error: Error) => done(Object.assign(error, { isOwn: true }), null),
      );
    this.#agents = {
      // A call answers when its job has ended.
      calls: new Agent({ connect, connections: MOST_CONNECTIONS, headersTimeout: 0, bodyTimeout: 0 }),
      events: new Agent({ connect, headersTimeout: 3 * HEARTBEAT_MS, bodyTimeout: 3 * HEARTBEAT_MS }),
    };
  }

  async request(
    path: string,
    token: string | undefined,
    { headers, ...init }: Omit<RequestInit, 'headers'> & { headers?: Record<string, string> },
  ) {
    const response = await fetch(this.url + path, {
      ...init,
      headers: { ...headers, ...this.#headers, ...(token && { authorization: `Bearer ${encodeURIComponent(token)}` }) },
      // With both of these, fetch keeps no copy of a body that it streams.
      redirect: 'error',
      window: null,
      dispatcher: this.#agents[path === '/rpc/watch' ? 'events' : 'calls'],
    }).catch((error: unknown) => Promise.reject(explained(this.url, error)));
    if (response.headers.has(HEADERS.version) && !response.headers.has(HEADERS.refused)) return response;

    const refusal = z
      .object({ message: z.string(), code: z.string() })
      .safeParse(await response.json().catch(() => null)).data;
    if (!refusal)
      throw codedError(`${this.url} does not answer as a Likeness server does. It may be stopping.`, UNREACHABLE);
    throw codedError(refusal.message, knownCode(refusal.code));
  }

  async close(): Promise<void> {
    for (const agent of Object.values(this.#agents)) await agent.destroy();
  }
}
