/** Errors are shown as they are, so their messages are written for the user. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For looking up something that the caller has named. */
export function found<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`There is no such ${what}.`);
  return value;
}

/** Nobody has signed in, or the idle lock has ended their session. */
export const SIGNED_OUT = 'SIGNED_OUT';

export function codedError(message: string, code: typeof SIGNED_OUT | undefined): Error {
  return Object.assign(new Error(message), code && { code });
}

/** As in ENOENT or SQLITE_FULL. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}
