// Who acts, and whether they may.
import { hash } from 'node:crypto';
import { userInfo } from 'node:os';
import {
  ACCOUNT_ROLES,
  may,
  needsMembership,
  refusalFor,
  type Actor,
  type Permission,
} from '../../domain/accounts/access.ts';
import { codedError, NOT_A_MEMBER, SIGNED_OUT } from '../../domain/shared/errors.ts';
import type { Scope } from '../../store/cases/cases.ts';
import type { Caller } from '../context.ts';
import type { Store } from '../../store/workspace.ts';

/** Acts where there are accounts and nobody has signed in. */
export const NOBODY: Actor = { id: null, name: '', roles: [] };

export function systemUser(): string {
  try {
    return userInfo().username;
  } catch {
    // Containers often run as a user id that has no name.
    return `user ${process.getuid?.()}`;
  }
}

export function digestOf(token = ''): string {
  return hash('sha256', token);
}

/** Whoever has this machine's files, and so could do anything with them. */
export function systemActor(): Actor {
  return { id: null, name: systemUser(), roles: ACCOUNT_ROLES };
}

export function actorFor(store: Store, { token, seat, asOf = Date.now() }: Caller): Actor {
  if (!seat && !store.accounts.any()) return systemActor();
  return store.accounts.ofSession(digestOf(token), asOf) ?? NOBODY;
}

export function logNameOf({ id }: Actor): string {
  return id === null ? `os ${process.getuid?.() ?? ''}`.trim() : String(id);
}

export function belongsTo(store: Store, { id }: Actor, caseId: number): boolean {
  return id === null || store.accounts.isMember(caseId, id);
}

export function checkAccess(store: Store, actor: Actor, permission: Permission, scope?: Scope): void {
  if (actor === NOBODY)
    throw codedError('Sign in first. For a script, put a token from "likeness login" in LIKENESS_TOKEN.', SIGNED_OUT);
  if (!may(actor, permission)) throw new Error(refusalFor(permission));
  if (
    scope &&
    needsMembership(actor, permission) &&
    !store.cases.holding(scope).some((id) => belongsTo(store, actor, id))
  ) {
    throw codedError(
      'You are not a member of this case. One of its investigators, or an admin, can add you.',
      NOT_A_MEMBER,
    );
  }
}
