// The calls as a server offers them. Each file is a handle from `offerFiles` or `reserveOutput`, and never a path.
import { openapi } from '@orpc/openapi';
import { z } from 'zod';
import { refusalFor } from '../../domain/accounts/access.ts';
import { codedError, SIGNED_OUT } from '../../domain/shared/errors.ts';
import { keysOf } from '../../domain/shared/keyed.ts';
import { scopeOf } from '../../services/shared/call.ts';
import { withSeatFiles, type FileField } from '../../services/transfers/receiving.ts';
import { CALLS, type Method } from '../calls.ts';
import { fileFieldsOf, isOpenToSeats } from '../file-fields.ts';
import { answer, base, type CallContext } from '../router.ts';

/** A call that takes longer is asked again whether its account is still there, before it answers. */
const LONG_MS = 1000;

function handleField({ schema, crossing }: FileField): z.ZodType {
  const handle = z.uuid().describe(`A handle from ${crossing.way === 'fetched' ? 'reserveOutput' : 'offerFiles'}.`);
  return schema instanceof z.ZodOptional ? handle.optional() : handle;
}

async function answerSeat(
  { workbench, ...given }: CallContext,
  name: Method,
  input: Record<string, unknown>,
  signal?: AbortSignal,
): Promise<unknown> {
  const { needs } = CALLS[name];
  const fields = fileFieldsOf(name).filter(({ key }) => input[key] !== undefined);
  const handles = fields.map(({ key }) => input[key]);
  const began = Date.now();
  const caller = workbench.transfers.callerOf(given, handles);
  const result = await (fields.length === 0
    ? answer({ workbench, ...caller }, name, input, { signal })
    : workbench.answer(caller, (context) => {
        if (needs !== 'console') context.permit(needs, scopeOf(input));
        return withSeatFiles(context, fields, input, (parsed, sent) =>
          answer({ workbench, ...caller }, name, parsed, { sent }),
        );
      }));
  const mayHaveEnded = needs !== 'anybody' && Date.now() - began > LONG_MS;
  if (mayHaveEnded && !workbench.isSignedIn({ asOf: began, ...caller }))
    throw codedError('Your session has ended meanwhile. Sign in again.', SIGNED_OUT);
  return result;
}

function procedureOf(name: Method) {
  const { needs, shape } = CALLS[name];
  const handles = Object.fromEntries(fileFieldsOf(name).map((field) => [field.key, handleField(field)]));
  const description =
    needs === 'anybody' || needs === 'console' ? 'It needs no token.' : refusalFor(needs).split('. ')[0] + '.';
  return base
    .meta(openapi({ description, spec: (made) => (needs === 'anybody' ? { ...made, security: [] } : made) }))
    .input(z.strictObject({ ...shape, ...handles }))
    .handler(({ context, input, signal }) => answerSeat(context, name, input, signal));
}

export const SERVED = Object.fromEntries(
  keysOf(CALLS)
    .filter(isOpenToSeats)
    .map((name) => [name, procedureOf(name)]),
);
