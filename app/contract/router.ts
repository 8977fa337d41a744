// The calls as oRPC procedures, which any transport can serve.
import { ORPCError, os, ValidationError } from '@orpc/server';
import { z } from 'zod';
import { codeOf, knownCode, messageOf } from '../domain/shared/errors.ts';
import { byKey, keysOf } from '../domain/shared/keyed.ts';
import type { Caller, Context } from '../services/context.ts';
import { scopeOf } from '../services/shared/call.ts';
import type { Workbench } from '../services/workbench.ts';
import { CALLS, type Method } from './calls.ts';

/** A call that keeps its thread for so long gets a line in the diagnostic log. */
const SLOW_MS = 100;

export interface CallContext extends Caller {
  workbench: Workbench;
}

/** oRPC hides other errors from a client. Likeness's messages are written for the user, so they are passed on. */
export function forTheUser(name: string, error: unknown): ORPCError<string, unknown> {
  const invalid = error instanceof ORPCError && error.cause instanceof ValidationError && error.cause;
  const message = invalid ? `The call ${name} is not valid. ${z.prettifyError(invalid)}` : messageOf(error);
  return new ORPCError(knownCode(codeOf(error)) ?? 'BAD_REQUEST', { message, cause: error });
}

export const base = os.$context<CallContext>().use(async ({ context, path, next }) => {
  try {
    return await next();
  } catch (error) {
    context.workbench.diagnostics.failure(`${path.join()} failed`, error);
    throw forTheUser(path.join(), error);
  }
});

/** @param input has passed the call's schema */
export function answer(
  { workbench, ...caller }: CallContext,
  name: Method,
  input: Record<string, unknown>,
  more: Pick<Context, 'signal' | 'sent'>,
): Promise<unknown> {
  return workbench.answer({ ...caller, scope: scopeOf(input) }, (context) => {
    const began = performance.now();
    const result = CALLS[name]({ ...context, ...more }, input);
    const milliseconds = Math.round(performance.now() - began);
    if (milliseconds > SLOW_MS) workbench.diagnostics.note(`${name} was slow`, { milliseconds });
    return result;
  });
}

function procedureOf(name: Method) {
  return base
    .input(z.strictObject(CALLS[name].shape))
    .handler(({ context, input, signal }) => answer(context, name, input, { signal }));
}

/** Each is made when it is first called, since a command needs only a few. */
export const ROUTER = byKey(keysOf(CALLS), (name) =>
  os.$context<CallContext>().lazy(async () => ({ default: procedureOf(name) })),
);
