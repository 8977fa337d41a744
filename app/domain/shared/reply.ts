// Errors lose their form on the way between processes, so they travel as values.
import { codedError, codeOf, knownCode, messageOf, type Code } from './errors.ts';

export type Reply<T> = { value: T } | { error: string; code?: Code };

export async function replyOf<T>(work: () => T | Promise<T>): Promise<Reply<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    return { error: messageOf(error), code: knownCode(codeOf(error)) };
  }
}

export async function unwrap<T>(answer: Promise<Reply<T>>): Promise<T> {
  const reply = await answer;
  if ('error' in reply) throw codedError(reply.error, reply.code);
  return reply.value;
}
