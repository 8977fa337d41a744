// The engine for a client in another process, as the window is. The token travels in a header, as it would over HTTP.
import type { SupportedMessagePort } from '@orpc/client/message-port';
import { RPCHandler } from '@orpc/server/message-port';
import type { Workbench } from '../services/workbench.ts';
import { forTheUser, ROUTER } from './router.ts';

export { grant, type Selection } from '../services/shared/grants.ts';
export { openWorkbench, type Workbench } from '../services/workbench.ts';

/** @param open is asked by each call, so that a workspace that cannot be opened answers each with the reason */
export function serveOn(port: SupportedMessagePort, open: () => Workbench): void {
  const handler = new RPCHandler(ROUTER, {
    interceptors: [
      async (call) => {
        const workbench = await Promise.try(open).catch((error: unknown) => Promise.reject(forTheUser('open', error)));
        const { authorization } = call.request.headers;
        return call.next({
          ...call,
          context: { workbench, token: typeof authorization === 'string' ? authorization : undefined },
        });
      },
    ],
  });
  // The interceptor gives each call its context.
  handler.upgrade(port, { context: undefined! });
}
