// Who may do what.
import { keysOf } from '../shared/keyed.ts';

export const ACCOUNT_ROLES = ['investigator', 'analyst', 'admin'] as const;
export type AccountRole = (typeof ACCOUNT_ROLES)[number];

/** Until the first account exists, this is the operating-system user, with no id and every role. */
export interface Actor {
  id: number | null;
  name: string;
  roles: readonly AccountRole[];
}

/** A window, command or script that calls over the network. */
export interface Seat {
  /** Its address, with the name that it gives for its computer. The audit log records it. */
  label: string;
  /** Tells one window or command from another on that computer. */
  client: string;
}

export interface Account extends Actor {
  id: number;
  disabled: boolean;
}

const GRANTS = {
  signedIn: ACCOUNT_ROLES,
  /** See a case's pictures and results, and hand them over. */
  look: ['investigator', 'analyst'],
  /** Make cases, import and search. */
  investigate: ['investigator'],
  judge: ['analyst'],
  /** A case's details and members. */
  manage: ['investigator', 'admin'],
  administer: ['admin'],
} satisfies Record<string, readonly AccountRole[]>;

export const PERMISSIONS = keysOf(GRANTS);
export type Permission = keyof typeof GRANTS;

export function may({ roles }: Actor, permission: Permission): boolean {
  return GRANTS[permission].some((role) => roles.includes(role));
}

/** An admin manages and erases any case, but sees inside only those that they belong to in another role. */
export function needsMembership(actor: Actor, permission: Permission): boolean {
  return actor.id !== null && permission !== 'administer' && !(permission === 'manage' && may(actor, 'administer'));
}

export function refusalFor(permission: Permission): string {
  return `This is for an ${GRANTS[permission].join(' or an ')}. An admin can change your roles.`;
}

export interface Policy {
  /** A case needs a reference, a purpose and a retention date before any search. */
  requireDetails: boolean;
  /** It needs to say who authorised its searches, when, and under which reference. */
  requireAuthorisation: boolean;
  idleMinutes: number;
}

export interface Session {
  /** Null until somebody signs in. */
  actor: Actor | null;
  policy: Policy;
}

export const SHORTEST_SECRET = 12;

export function checkSecret(secret: string, what: 'password' | 'passphrase'): string {
  if (secret.length < SHORTEST_SECRET) throw new Error(`A ${what} needs at least ${SHORTEST_SECRET} characters.`);
  return secret.normalize('NFKC');
}

const FREE_TRIES = 3;
const LONGEST_WAIT_MS = 15 * 60_000;

/** How long an account takes no password after so many wrong ones in a row. */
export function waitAfter(failures: number): number {
  return failures < FREE_TRIES ? 0 : Math.min(LONGEST_WAIT_MS, 2000 * 2 ** (failures - FREE_TRIES));
}

/** An encrypted file, and what opens it. */
export interface Sealing {
  path: string;
  passphrase: string;
}
