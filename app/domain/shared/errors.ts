/** Errors are shown as they are, so their messages are written for the user. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For looking up something that the caller has named. */
export function found<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw codedError(`There is no such ${what}.`, NOT_FOUND);
  return value;
}

/** Nobody has signed in, or the idle lock has ended their session. */
export const SIGNED_OUT = 'SIGNED_OUT';

/** The actor does not belong to the case, or it is gone. */
export const NOT_A_MEMBER = 'NOT_A_MEMBER';

export const NOT_FOUND = 'NOT_FOUND';

/** Somebody stopped the job. */
export const CANCELLED = 'CANCELLED';

/** A job had a process of its own, which ended without an answer. */
export const PROCESS_ENDED = 'PROCESS_ENDED';

/** The errors that a client answers with more than a message. */
export const CODES = [SIGNED_OUT, NOT_A_MEMBER, NOT_FOUND, CANCELLED, PROCESS_ENDED] as const;
export type Code = (typeof CODES)[number];

export function codedError(message: string, code: Code | undefined): Error {
  return Object.assign(new Error(message), code && { code });
}

/** As in ENOENT or SQLITE_FULL. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** For a `catch` to which a cancelled job is no failure. */
export function unlessCancelled(error: unknown): undefined {
  if (codeOf(error) !== CANCELLED) throw error;
}
