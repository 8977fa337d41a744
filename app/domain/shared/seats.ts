// What a seat and its server agree on.
import { z } from 'zod';

export const USUAL_PORT = 8620;

export const HEADERS = {
  version: 'likeness-version',
  /** The name of the seat's computer. */
  seat: 'likeness-seat',
  client: 'likeness-client',
  /** The handle that a sending began with. Its later offers then outlast an idle lock. */
  continues: 'likeness-continues',
  /** Marks an answer that is no call's. Its body has a `message`. */
  refused: 'likeness-refused',
};

/** The server sends something this often, so that a seat can tell silence from a lost line. */
export const HEARTBEAT_MS = 2000;

/** Of one drop. */
export const MOST_FILES = 100_000;

/** An offer of files lasts this long, and so does what has come of them. */
export const LONGEST_TRANSFER_MS = 24 * 3_600_000;

export const FILE_NAME = z.string().min(1).max(32_767);

export const OFFERED_FILE = z.union([
  z.strictObject({
    name: FILE_NAME.describe('Its path on the seat, which its receipt will name.'),
    bytes: z.int().nonnegative(),
    sha256: z.string().regex(/^[\da-f]{64}$/),
    pasted: z.boolean().optional().describe('It has no file of its own.'),
  }),
  z
    .strictObject({ name: FILE_NAME, status: z.enum(['unreadable', 'refused']), reason: z.string().max(2000) })
    .describe('A file that the seat could not read. It gets this receipt.'),
]);
export type OfferedFile = z.infer<typeof OFFERED_FILE>;

export interface ServerAddress {
  url: string;
  /** The SHA-256 of the server's certificate, as OpenSSL and browsers show it. */
  fingerprint: string;
}

/** A bare name or address gets the usual port. */
export function serverUrlIn(typed: string): string {
  const text = typed.trim();
  if (/^http:/i.test(text))
    throw new Error(`A server's address begins with https, and looks like https://likeness.example:${USUAL_PORT}.`);
  const isBare = !text.includes('://');
  const url = URL.parse(isBare ? `https://${text}` : text);
  if (url?.protocol !== 'https:' || url.username || url.pathname !== '/')
    throw new Error(`A server's address looks like https://likeness.example:${USUAL_PORT}.`);
  if (isBare && !/:\d+\/?$/.test(text)) url.port = String(USUAL_PORT);
  return url.origin;
}

/** With or without its colons, in either case, and after a label such as OpenSSL's. */
export function fingerprintIn(typed: string): string {
  const digits = typed
    .replace(/^\s*sha-?256( fingerprint)?\s*[=:]/i, '')
    .replaceAll(/[\s:]/g, '')
    .toUpperCase();
  if (!/^[\dA-F]{64}$/.test(digits))
    throw new Error('A fingerprint has 64 hexadecimal digits. "likeness serve" prints it when it starts.');
  return digits.match(/../g)!.join(':');
}

/** What to tell a user whose seat and server cannot work together. */
export function versionProblem(seat: string, server: string): string | undefined {
  if (seat === server) return undefined;
  const older = seat.localeCompare(server, 'en', { numeric: true }) < 0;
  const remedy = older ? `Upgrade this seat to ${server}.` : `Ask your admin to upgrade the server to ${seat}.`;
  return `This seat has Likeness ${seat}, and the server has ${server}. ${remedy}`;
}

/** In one request. */
export const MOST_THUMBNAILS = 100;
