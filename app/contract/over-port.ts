// The engine for a client in another process, as the window is. The token travels in a header, as it would over HTTP.
import type { SupportedMessagePort } from '@orpc/client/message-port';
import { os } from '@orpc/server';
import { RPCHandler } from '@orpc/server/message-port';
import { byKey, keysOf } from '../domain/shared/keyed.ts';
import type { ServerAddress } from '../domain/shared/seats.ts';
import type { Caller } from '../services/context.ts';
import type { Workbench } from '../services/workbench.ts';
import { CALLS } from './calls.ts';
import { forTheUser, ROUTER } from './router.ts';

export { grant, type Selection } from '../services/shared/grants.ts';
export { openWorkbench, type Workbench } from '../services/workbench.ts';

function tokenIn({ authorization }: Record<string, unknown>): string | undefined {
  return typeof authorization === 'string' ? authorization : undefined;
}

/** Passes each call on to a server. */
export async function relayOn(port: SupportedMessagePort, address: ServerAddress): Promise<void> {
  const seat = new (await import('./seat/index.ts')).Seat(address);
  const router = byKey(keysOf(CALLS), (name) =>
    os
      .$context<Pick<Caller, 'token'>>()
      .handler(({ context, input, signal }) =>
        seat
          .call(context.token, name, input, signal)
          .catch((error: unknown) => Promise.reject(forTheUser(name, error))),
      ),
  );
  new RPCHandler(router, {
    interceptors: [(call) => call.next({ ...call, context: { token: tokenIn(call.request.headers) } })],
  }).upgrade(port, { context: {} });
}

/** @param open is asked by each call, so that a workspace that cannot be opened answers each with the reason */
export function serveOn(port: SupportedMessagePort, open: () => Workbench): void {
  const handler = new RPCHandler(ROUTER, {
    interceptors: [
      async (call) => {
        const workbench = await Promise.try(open).catch((error: unknown) => Promise.reject(forTheUser('open', error)));

        return call.next({
          ...call,
          context: { workbench, token: tokenIn(call.request.headers) },
        });
      },
    ],
  });
  // The interceptor gives each call its context.
  handler.upgrade(port, { context: undefined! });
}
