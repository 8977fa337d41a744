import { statSync } from 'node:fs';
import { z } from 'zod';
import { ACCOUNT_ROLES, type Account, type AccountRole, type Policy } from '../../domain/accounts/access.ts';
import { requireAsSeen } from '../../domain/shared/edits.ts';
import { found } from '../../domain/shared/errors.ts';
import { cleanName, sameName } from '../../domain/shared/names.ts';
import { shareWith } from '../../store/sharing.ts';
import type { Store } from '../../store/workspace.ts';
import { defineCall } from '../shared/call.ts';
import { FLAG, ID, NAME, SECRET, SEEN } from '../shared/fields.ts';
import { hashPassword, startSession } from './sessions.ts';

const LONGEST_IDLE_MINUTES = 24 * 60;
const ROLES = z.array(z.enum(ACCOUNT_ROLES));

/** Investigators need it too, to add members to their cases. */
export const listAccounts = defineCall('manage', {}, (context): Account[] =>
  context.read((store) => store.accounts.list()),
);

export function accountNamed(store: Store, name: string): Account {
  return found(
    store.accounts.list().find((account) => sameName(account.name, name)),
    `account as ${name}`,
  );
}

function ordered(roles: readonly AccountRole[]): AccountRole[] {
  if (roles.length === 0) throw new Error('An account needs a role.');
  return ACCOUNT_ROLES.filter((role) => roles.includes(role));
}

/**
 * The first account stands for whoever has worked here so far: it is an admin, and joins every case.
 * @returns for the first account, a token to go on with
 */
export const addAccount = defineCall(
  'administer',
  { name: NAME, roles: ROLES, password: SECRET },
  async (context, request): Promise<string | null> => {
    const name = cleanName(request.name);
    const password = await hashPassword(request.password);
    return context.write((store, _, log) => {
      const others = store.accounts.list();
      const first = others.length === 0;
      if (!first && context.actor.id === null)
        throw new Error('This workspace has just got its first account. Sign in.');
      if (others.some((other) => sameName(other.name, name)))
        throw new Error(`There is already an account named ${name}.`);
      const id = store.accounts.add(name, ordered(first ? [...request.roles, 'admin'] : request.roles), password);
      const account = accountNamed(store, name);
      log('account', { account: id, ...Object.fromEntries(account.roles.map((role) => [role, true])) });
      if (!first) return null;
      for (const each of store.cases.list()) store.accounts.setMember(each.id, id, true);
      for (const roster of store.rosters.list()) store.rosters.grantAll(roster.id, id);
      store.assignments.inherit(context.actor.name, name);
      return startSession(store, log, account);
    });
  },
);

export const changeAccount = defineCall(
  'administer',
  { name: NAME, roles: ROLES.optional(), disabled: FLAG, password: SECRET.optional(), seen: SEEN },
  async (context, { name, password, seen, ...changes }) => {
    const hashed = password === undefined ? undefined : await hashPassword(password);
    context.write((store, _, log) => {
      const before = accountNamed(store, name);
      requireAsSeen(before, seen, { roles: 'the list of roles' });
      const after = {
        ...before,
        roles: ordered(changes.roles ?? before.roles),
        disabled: changes.disabled ?? before.disabled,
      };
      store.accounts.update(after);
      if (!store.accounts.list().some(({ roles, disabled }) => roles.includes('admin') && !disabled)) {
        throw new Error('That would leave no admin. Make another account an admin first.');
      }
      log('account', {
        account: after.id,
        disabled: after.disabled,
        ...Object.fromEntries(after.roles.map((role) => [role, true])),
      });
      if (!hashed) return;
      store.accounts.setPassword(after.id, hashed);
      log('password', { account: after.id });
    });
  },
);

/** For a lost admin password. Whoever owns the workspace's folder could change its database anyway; this way it is logged. */
export const recoverAdmin = defineCall(
  'console',
  { name: NAME, password: SECRET },
  async (context, { name, password }) => {
    const user = process.getuid?.() ?? 0;
    if (user !== 0 && user !== statSync(context.settings.workspace).uid) {
      throw new Error("Only the operating-system user who owns the workspace's folder can recover an admin.");
    }
    const hashed = await hashPassword(password);
    context.write((store, _, log) => {
      const account = accountNamed(store, name);
      if (!account.roles.includes('admin'))
        throw new Error(`${account.name} is not an admin. An admin can reset this password.`);
      store.accounts.update({ ...account, disabled: false });
      store.accounts.setPassword(account.id, hashed);
      log('recovery', { account: account.id });
    });
  },
);

export const setPolicy = defineCall(
  'administer',
  { requireDetails: FLAG, requireAuthorisation: FLAG, idleMinutes: ID.optional(), seen: SEEN },
  (context, { seen, ...changes }): Policy =>
    context.write((store, _, log) => {
      const before = store.accounts.policy();
      requireAsSeen(before, seen, {
        requireDetails: 'the need for case details',
        requireAuthorisation: 'the need for an authorisation',
        idleMinutes: 'the idle time',
      });
      const policy = {
        requireDetails: changes.requireDetails ?? before.requireDetails,
        requireAuthorisation: changes.requireAuthorisation ?? before.requireAuthorisation,
        idleMinutes: changes.idleMinutes ?? before.idleMinutes,
      };
      if (policy.idleMinutes > LONGEST_IDLE_MINUTES)
        throw new Error(`A window can stay idle for at most ${LONGEST_IDLE_MINUTES} minutes.`);
      store.accounts.setPolicy(policy);
      log('policy', policy);
      return policy;
    }),
);

export const shareWorkspace = defineCall('console', { group: NAME.nullable() }, (context, { group }) => {
  context.permit('administer');
  context.write((_, __, log) => {
    shareWith(context.settings.workspace, group);
    log('sharing', { group: group === null ? null : statSync(context.settings.workspace).gid });
  });
});
