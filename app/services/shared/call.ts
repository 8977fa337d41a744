// A call is a use case that clients may ask for. Its permission, its schema and its handler stand together, here and nowhere else.
import { z } from 'zod';
import type { Permission } from '../../domain/accounts/access.ts';
import type { Scope } from '../../store/cases/cases.ts';
import type { Context } from '../context.ts';

/** `console` is for whoever stands at the command line of the workspace's machine, signed in or not. */
export type Needs = Permission | 'anybody' | 'console';

export type InputOf<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape, z.core.$strict>>;

/** Other use cases call it as a function, which checks the permission too. */
export interface Call<Shape extends z.ZodRawShape = z.ZodRawShape, Result = unknown> {
  (context: Context, input: InputOf<Shape>): Result;
  needs: Needs;
  shape: Shape;
}

/** The first of these in a call's input names the case that the caller must belong to. */
const SCOPES = ['searchId', 'batchId', 'importId', 'galleryId', 'caseId', 'faceId', 'detectionId'] as const;

export function scopeOf(input: Record<string, unknown>): Scope | undefined {
  const name = SCOPES.find((each) => typeof input[each] === 'number');
  return name && { [name]: input[name] };
}

export function defineCall<Shape extends z.ZodRawShape, Result>(
  needs: Needs,
  shape: Shape,
  handler: (context: Context, input: InputOf<Shape>) => Result,
): Call<Shape, Result> {
  function call(context: Context, input: InputOf<Shape>): Result {
    if (needs === 'console' && !context.host.isCommandLine)
      throw new Error('This is for the command line on the workspace’s machine.');
    context.permit(needs === 'console' ? 'anybody' : needs, scopeOf({ ...input }));
    return handler(context, input);
  }
  return Object.assign(call, { needs, shape });
}
