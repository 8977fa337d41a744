import { randomBytes } from 'node:crypto';
import { checkSecret, waitAfter, type Account, type Session } from '../../domain/accounts/access.ts';
import { sameName } from '../../domain/shared/names.ts';
import { explainLoadFailure } from '../../engine/native-code.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context, Log } from '../workbench.ts';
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

export function whoAmI(context: Context): Session {
  context.permit('anybody');
  return {
    actor: context.actor === NOBODY ? null : context.actor,
    policy: context.read((store) => store.accounts.policy()),
  };
}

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

/** @returns the token that later calls act by */
export async function signIn(context: Context, name: string, password: string, days?: number): Promise<string> {
  context.permit('anybody');
  if (days && days > LONGEST_DAYS) throw new Error(`A token can last at most ${LONGEST_DAYS} days.`);
  const account = await verified(context, name, password);
  return context.write((store, _, log) => startSession(store, log, account, days));
}

/** The window calls this while its user is at work. Nothing else holds the idle lock off. */
export function stayAwake(context: Context): void {
  context.permit('signedIn');
  const { id } = context.actor;
  if (id !== null) context.write((store) => store.accounts.putSession(digestOf(context.token), id, idleEnd(store)));
}

export function signOut(context: Context): void {
  context.permit('signedIn');
  context.write((store, _, log) => {
    store.accounts.endSession(digestOf(context.token), Date.now());
    log('sign-out');
  });
}

export async function changePassword(context: Context, old: string, password: string): Promise<void> {
  context.permit('signedIn');
  const hashed = await hashPassword(password);
  const { id } = await verified(context, context.actor.name, old);
  context.write((store, _, log) => {
    store.accounts.setPassword(id, hashed, digestOf(context.token));
    log('password', { account: id });
  });
}
