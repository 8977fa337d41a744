// Who a request comes from, and the limits that it is held to before its body is read.
import type { Server } from 'node:net';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { HEADERS, versionProblem } from '../../domain/shared/seats.ts';
import { sizeText } from '../../domain/shared/wording.ts';
import type { Caller } from '../../services/context.ts';
import { VERSION } from '../../services/shared/settings.ts';

/** docs/server.md states these. */
export const LIMITS = {
  bodyBytes: { signedOut: 16_000, signedIn: 8e6, offer: 64e6 },
  connections: 512,
  connectionsOfOneAddress: 256,
  /** Of one address. Each account is slowed down besides, as it is without a server. */
  signInsAMinute: 60,
  /** For the handshake, for a request's headers, and between two parts of its body. */
  silenceMs: 20_000,
};

function headerOf({ headers }: FastifyRequest, name: string): string {
  return String(headers[name] ?? '');
}

export function callerOf(request: FastifyRequest): Caller {
  const address = request.ip.replace(/^::ffff:/, '');
  // The log is never erased, so it takes no more of a seat's words than a computer's name can hold.
  const computer = headerOf(request, HEADERS.seat)
    .replaceAll(/[^\w.-]/g, '')
    .slice(0, 63);
  return {
    token: /^Bearer +(\S+)$/i.exec(headerOf(request, 'authorization'))?.[1],
    seat: { label: computer ? `${computer} (${address})` : address, client: headerOf(request, HEADERS.client) },
  };
}

/** The connection ends, so that a body which is still coming need not be read. */
export function refuse(reply: FastifyReply, status: number, message: string, code = 'REFUSED'): FastifyReply {
  return reply
    .code(status)
    .headers({ [HEADERS.refused]: code, connection: 'close' })
    .send({ code, message });
}

export function refuseOtherVersion(request: FastifyRequest, reply: FastifyReply): FastifyReply | undefined {
  const problem = versionProblem(headerOf(request, HEADERS.version) || VERSION, VERSION);
  return problem ? refuse(reply, 409, problem) : undefined;
}

export function refuseLargeBody(
  request: FastifyRequest,
  reply: FastifyReply,
  mostBytes: number,
): FastifyReply | undefined {
  if (headerOf(request, 'transfer-encoding')) return refuse(reply, 411, 'A request must state its length.');
  if (Number(headerOf(request, 'content-length')) <= mostBytes) return undefined;
  return refuse(reply, 413, `This request can have at most ${sizeText(mostBytes)}.`);
}

/** @returns what counts a try, and says whether the address has any left */
export function signInCounter(): (address: string) => boolean {
  const tries = new LRUCache<string, number>({ max: 10_000, ttl: 60_000, noUpdateTTL: true });
  return (address) => {
    const made = (tries.get(address) ?? 0) + 1;
    tries.set(address, made);
    return made <= LIMITS.signInsAMinute;
  };
}

export function limitConnections(server: Server): void {
  server.maxConnections = LIMITS.connections;
  const open = new Map<string | undefined, number>();
  server.prependListener('connection', (socket) => {
    const { remoteAddress: address } = socket;
    function change(by: number): number {
      const now = (open.get(address) ?? 0) + by;
      if (now > 0) open.set(address, now);
      else open.delete(address);
      return now;
    }
    socket.once('close', () => change(-1));
    if (change(1) > LIMITS.connectionsOfOneAddress) setImmediate(() => socket.destroy());
  });
}
