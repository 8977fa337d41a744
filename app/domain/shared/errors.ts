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

/** Somebody else has changed the same thing since the client read it. */
export const CONFLICT = 'CONFLICT';

/** A seat cannot reach its server. What it asked for was not begun. */
export const UNREACHABLE = 'UNREACHABLE';

/** A seat lost its server while it waited for an answer. */
export const SERVER_LOST = 'SERVER_LOST';

/** The server does not have all of an upload, as after a restart. Offering the files again mends that. */
export const OFFER_AGAIN = 'OFFER_AGAIN';

/** The errors that a client answers with more than a message. */
const CODES = [
  SIGNED_OUT,
  NOT_A_MEMBER,
  NOT_FOUND,
  CANCELLED,
  PROCESS_ENDED,
  CONFLICT,
  UNREACHABLE,
  SERVER_LOST,
  OFFER_AGAIN,
] as const;
export type Code = (typeof CODES)[number];

export function knownCode(code: unknown): Code | undefined {
  return CODES.find((known) => known === code);
}

export function codedError(message: string, code: Code | undefined): Error {
  return Object.assign(new Error(message), code && { code });
}

/** As in ENOENT or SQLITE_FULL. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

export function isOutOfReach(error: unknown): boolean {
  return [UNREACHABLE, SERVER_LOST].includes(codeOf(error));
}

/** For a `catch` to which a cancelled job is no failure. */
export function unlessCancelled(error: unknown): undefined {
  if (codeOf(error) !== CANCELLED) throw error;
}
