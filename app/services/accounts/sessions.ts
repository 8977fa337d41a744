import { randomBytes } from 'node:crypto';
import { checkSecret, waitAfter, type Account, type Actor, type Session } from '../../domain/accounts/access.ts';
import { sameName } from '../../domain/shared/names.ts';
import { LONGEST_TRANSFER_MS } from '../../domain/shared/seats.ts';
import { explainLoadFailure } from '../../engine/native-code.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context, Log } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { ID, NAME, SECRET } from '../shared/fields.ts';
import { digestOf, NOBODY } from './access.ts';

const LONGEST_DAYS = 366;
const WRONG = 'The name or the password is wrong.';

const argon2 = () => import('@node-rs/argon2').catch(explainLoadFailure);

/** Argon2id at the library's defaults, which are OWASP's. */
export async function hashPassword(password: string): Promise<string> {
  return (await argon2()).hash(checkSecret(password, 'password'));
}

function idleEnd(store: Store): number {
  return Date.now() + store.accounts.policy().idleMinutes * 60_000;
}

/** @param days for a script's token, which no idleness ends */
export function startSession(store: Store, log: Log, account: Account, days?: number): string {
  const token = randomBytes(32).toString('hex');
  store.accounts.putSession(digestOf(token), account.id, days ? Date.now() + days * 86_400_000 : idleEnd(store));
  log('sign-in', { days }, account);
  return token;
}

export function sessionOf(store: Store, actor: Actor): Session {
  return { actor: actor === NOBODY ? null : actor, policy: store.accounts.policy() };
}

export const whoAmI = defineCall('anybody', {}, (context) => context.read((store) => sessionOf(store, context.actor)));

async function verified(context: Context, name: string, password: string): Promise<Account> {
  // A try counts as failed before it is checked, so that tries at the same time are slowed down too.
  const { account, stored } = context.write((store) => {
    const named = store.accounts.list().find((each) => sameName(each.name, name) && !each.disabled);
    if (!named) return {};
    const { password: known, failures, nextTryAt } = store.accounts.credentials(named.id);
    const wait = Math.ceil((nextTryAt - Date.now()) / 1000);
    if (wait > 0) throw new Error(`There were too many wrong passwords. Try again in ${wait} s.`);
    store.accounts.setFailures(named.id, failures + 1, Date.now() + waitAfter(failures + 1));
    return { account: named, stored: known };
  });
  const { verify } = await argon2();
  const right = await verify(stored ?? (await hashPassword(WRONG)), password.normalize('NFKC'));
  context.write((store, _, log) =>
    account && right ? store.accounts.setFailures(account.id, 0, 0) : log('sign-in-failed', { account: account?.id }),
  );
  if (!account || !right) throw new Error(WRONG);
  return account;
}

async function tokenFor(context: Context, name: string, password: string, days?: number): Promise<string> {
  const account = await verified(context, name, password);
  return context.write((store, _, log) => startSession(store, log, account, days));
}

/** @returns the token that later calls act by. The main process keeps it from the page. */
export const signIn = defineCall('anybody', { name: NAME, password: SECRET }, (context, { name, password }) =>
  tokenFor(context, name, password),
);

/** A token for a script, which no idleness ends. The main process does not let the page ask for one. */
export const issueToken = defineCall(
  'anybody',
  { name: NAME, password: SECRET, days: ID },
  (context, { name, password, days }) => {
    if (days > LONGEST_DAYS) throw new Error(`A token can last at most ${LONGEST_DAYS} days.`);
    return tokenFor(context, name, password, days);
  },
);

/** The window calls this while its user is at work. Nothing else holds the idle lock off. */
export const stayAwake = defineCall('signedIn', {}, (context) => {
  const { id } = context.actor;
  if (id !== null)
    context.writeQuietly((store) => store.accounts.putSession(digestOf(context.token), id, idleEnd(store)));
});

export const signOut = defineCall('signedIn', {}, (context) => {
  context.write((store, _, log) => {
    store.accounts.endSession(digestOf(context.token), Date.now() - LONGEST_TRANSFER_MS);
    log('sign-out');
  });
});

export const changePassword = defineCall(
  'signedIn',
  { old: SECRET, password: SECRET },
  async (context, { old, password }) => {
    const hashed = await hashPassword(password);
    const { id } = await verified(context, context.actor.name, old);
    context.write((store, _, log) => {
      store.accounts.setPassword(id, hashed, digestOf(context.token));
      log('password', { account: id });
    });
  },
);
