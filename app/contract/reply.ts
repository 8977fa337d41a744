// Errors lose their form on the way between processes, so they travel as values.
import { codedError, codeOf, messageOf, SIGNED_OUT } from '../domain/errors.ts';

export type Reply<T> = { value: T } | { error: string; code?: typeof SIGNED_OUT };

export async function replyOf<T>(work: () => T | Promise<T>): Promise<Reply<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    return { error: messageOf(error), ...(codeOf(error) === SIGNED_OUT && { code: SIGNED_OUT }) };
  }
}

export async function unwrap<T>(answer: Promise<Reply<T>>): Promise<T> {
  const reply = await answer;
  if ('error' in reply) throw codedError(reply.error, reply.code);
  return reply.value;
}
