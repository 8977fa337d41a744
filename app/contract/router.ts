// The calls as oRPC procedures, which any transport can serve.
import { ORPCError, os, ValidationError } from '@orpc/server';
import { z } from 'zod';
import { codeOf, CODES, messageOf } from '../domain/shared/errors.ts';
import { byKey, keysOf } from '../domain/shared/keyed.ts';
import type { Workbench } from '../services/workbench.ts';
import { CALLS, type Method } from './calls.ts';

/** A call that keeps its thread for so long gets a line in the diagnostic log. */
const SLOW_MS = 100;

/** What a transport knows of a call. */
export interface Caller {
  workbench: Workbench;
  token: string | undefined;
}

/** oRPC hides other errors from a client. Likeness's messages are written for the user, so they are passed on. */
export function forTheUser(name: string, error: unknown): ORPCError<string, unknown> {
  const invalid = error instanceof ORPCError && error.cause instanceof ValidationError && error.cause;
  const message = invalid ? `The call ${name} is not valid. ${z.prettifyError(invalid)}` : messageOf(error);
  return new ORPCError(CODES.find((code) => code === codeOf(error)) ?? 'BAD_REQUEST', { message, cause: error });
}

const base = os.$context<Caller>().use(async ({ context, path, next }) => {
  try {
    return await next();
  } catch (error) {
    context.workbench.diagnostics.failure(`${path.join()} failed`, error);
    throw forTheUser(path.join(), error);
  }
});

function procedureOf(name: Method) {
  const call = CALLS[name];
  return base.input(z.strictObject(call.shape)).handler(({ context: { workbench, token }, input, signal }) =>
    workbench.answer(token, (context) => {
      const began = performance.now();
      const result = call({ ...context, signal }, input);
      const milliseconds = Math.round(performance.now() - began);
      if (milliseconds > SLOW_MS) workbench.diagnostics.note(`${name} was slow`, { milliseconds });
      return result;
    }),
  );
}

/** Each is made when it is first called, since a command needs only a few. */
export const ROUTER = byKey(keysOf(CALLS), (name) =>
  os.$context<Caller>().lazy(async () => ({ default: procedureOf(name) })),
);
