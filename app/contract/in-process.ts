// The engine for a client in its own process, as the command line is.
import { createRouterClient } from '@orpc/server';
import type { Client } from './calls.ts';
import { ROUTER, type CallContext } from './router.ts';

export { PROTOCOL_NAMES } from '../services/models/evaluate.ts';
export { grant } from '../services/shared/grants.ts';
export { openWorkbench } from '../services/workbench.ts';

export function clientOf(caller: CallContext): Client;
export function clientOf(caller: CallContext): object {
  return createRouterClient(ROUTER, { context: caller });
}
