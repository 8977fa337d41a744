// The calls over HTTPS: under /rpc for seats, and as plain JSON under /api for other programs.
import { OpenAPIHandler } from '@orpc/openapi/fastify';
import { COMMON_ERROR_STATUSES } from '@orpc/client';
import { RPCHandler } from '@orpc/server/fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { keysOf } from '../../domain/shared/keyed.ts';
import { HEADERS, HEARTBEAT_MS } from '../../domain/shared/seats.ts';
import { SIGNED_OUT, type Code } from '../../domain/shared/errors.ts';
import type { Caller } from '../../services/context.ts';
import type { Workbench } from '../../services/workbench.ts';
import { CALLS } from '../calls.ts';
import { ON_THE_SERVER_ONLY } from '../file-fields.ts';
import { callerOf, LIMITS, refuse, refuseLargeBody, signInCounter } from './requests.ts';
import { SERVED } from './router.ts';

export const STATUSES: Record<string, number> = {
  SIGNED_OUT: 401,
  NOT_A_MEMBER: 403,
  NOT_FOUND: 404,
  CANCELLED: 409,
  CONFLICT: 409,
  OFFER_AGAIN: 409,
} satisfies Partial<Record<Code, number>>;

const OPTIONS = {
  errorStatuses: { ...COMMON_ERROR_STATUSES, ...STATUSES },
  sendStandardResponse: { eventStream: { keepAlive: { interval: HEARTBEAT_MS } } },
};

const SIGNING_IN = ['signIn', 'issueToken'];

const OFFERING = ['offerFiles', 'reserveOutput'];

type Route = { Params: { name: string } };

export function addCallRoutes(app: FastifyInstance, workbench: Workbench): void {
  const maySignIn = signInCounter();

  function callerFor(request: FastifyRequest<Route>): Caller {
    const continued = OFFERING.includes(request.params.name) ? [request.headers[HEADERS.continues]] : [];
    return workbench.transfers.callerOf(callerOf(request), continued);
  }

  async function admit(request: FastifyRequest<Route>, reply: FastifyReply): Promise<unknown> {
    const { name } = request.params;
    if (!Object.hasOwn(SERVED, name))
      return refuse(
        reply,
        404,
        keysOf(CALLS).some((each) => each === name) ? ON_THE_SERVER_ONLY : 'There is no such call.',
      );
    if (SIGNING_IN.includes(name) && !maySignIn(request.ip))
      return refuse(reply, 429, 'This computer has tried to sign in too often. Try again in a minute.');
    const { signedOut, signedIn, offer } = LIMITS.bodyBytes;
    if (workbench.isSignedIn(callerFor(request)))
      return refuseLargeBody(request, reply, name === 'offerFiles' ? offer : signedIn);
    if (Number(request.headers['content-length']) > signedOut) return refuse(reply, 401, 'Sign in first.', SIGNED_OUT);
    return refuseLargeBody(request, reply, signedOut);
  }

  // A browser cannot send JSON to another site without asking it first, and this server agrees to nothing.
  app.removeContentTypeParser('text/plain');
  for (const [prefix, handler] of [
    ['/rpc', new RPCHandler(SERVED, OPTIONS)],
    ['/api', new OpenAPIHandler(SERVED, OPTIONS)],
  ] as const) {
    app.post<Route>(
      `${prefix}/:name`,
      { onRequest: admit, bodyLimit: LIMITS.bodyBytes.offer },
      async (request, reply) => {
        request.body ??= {};
        await handler.handle(request, reply, { prefix, context: { workbench, ...callerFor(request) } });
        return reply;
      },
    );
  }
}
