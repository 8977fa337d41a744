// The standing rosters, who may use them, and what they hold.
import { z } from 'zod';
import { may, type Account } from '../../domain/accounts/access.ts';
import {
  entryKey,
  ROSTER_RIGHTS,
  type Roster,
  type RosterEntry,
  type RosterRight,
  type RosterVersion,
} from '../../domain/rosters/standing.ts';
import { found } from '../../domain/shared/errors.ts';
import { cleanName, sameName } from '../../domain/shared/names.ts';
import type { Stamp } from '../../domain/shared/records.ts';
import type { Store } from '../../store/workspace.ts';
import { accountNamed } from '../accounts/accounts.ts';
import { rightsTo, rosterFor } from '../accounts/roster-rights.ts';
import type { Context } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { ID, NAME, PAGE } from '../shared/fields.ts';

const MOST_VALUES = 200;

export interface OwnRoster extends Roster {
  /** The actor's. */
  rights: RosterRight[];
  /** A sheet waits to be accepted. */
  draft: Stamp | null;
}

function describe(store: Store, { actor }: Context, roster: Roster): OwnRoster {
  return { ...roster, rights: rightsTo(store, actor, roster.id), draft: store.rosterDrafts.stampOf(roster.id) ?? null };
}

/** Those that the actor keeps or may search, and for an admin all. */
export const listRosters = defineCall('signedIn', {}, (context): OwnRoster[] =>
  context.read((store) =>
    store.rosters
      .list()
      .map((roster) => describe(store, context, roster))
      .filter(({ rights }) => rights.length > 0 || may(context.actor, 'administer')),
  ),
);

export const rosterNamed = defineCall('signedIn', { name: NAME }, (context, { name }): OwnRoster =>
  found(
    listRosters(context, {}).find((each) => sameName(each.name, name)),
    `standing roster of yours as ${cleanName(name)}`,
  ),
);

/** Whoever makes it keeps it and may search it, until an admin says otherwise. */
export const createRoster = defineCall('administer', { name: NAME }, (context, { name: typed }): OwnRoster =>
  context.write((store, stamp, log) => {
    const name = cleanName(typed);
    if (store.rosters.named(name)) throw new Error(`There is already a standing roster named ${name}.`);
    const id = store.rosters.add(name, stamp);
    if (context.actor.id !== null) store.rosters.grantAll(id, context.actor.id);
    log('roster', { roster: id });
    return describe(store, context, store.rosters.get(id)!);
  }),
);

/** Every account, with what it may do. */
export const listRosterRights = defineCall(
  'administer',
  { rosterId: ID },
  (context, { rosterId }): (Account & { rights: RosterRight[] })[] =>
    context.read((store) =>
      store.accounts.list().map((account) => ({ ...account, rights: rightsTo(store, account, rosterId) })),
    ),
);

export const setRosterRight = defineCall(
  'administer',
  { rosterId: ID, name: NAME, right: z.enum(ROSTER_RIGHTS), given: z.boolean() },
  (context, { rosterId, name, right, given }) => {
    context.write((store, _, log) => {
      const account = accountNamed(store, name);
      if (given && right === 'search' && !may(account, 'investigate'))
        throw new Error(`Only an investigator can search, and ${account.name} is none.`);
      store.rosters.setRight(found(store.rosters.get(rosterId), 'standing roster').id, account.id, right, given);
      log('roster-access', { roster: rosterId, account: account.id, [right]: given });
    });
  },
);

function fromRoster<T>(context: Context, rosterId: number, read: (store: Store) => T): T {
  return context.read((store) => (rosterFor(store, context.actor, rosterId), read(store)));
}

export const listRosterVersions = defineCall('signedIn', { rosterId: ID }, (context, { rosterId }): RosterVersion[] =>
  fromRoster(context, rosterId, (store) => store.rosters.versions(rosterId)),
);

/** Those with each word of `text` in their name or reference. */
export const findEntries = defineCall(
  'signedIn',
  { rosterId: ID, text: NAME, ...PAGE },
  (context, { rosterId, text, ...page }): RosterEntry[] =>
    fromRoster(context, rosterId, (store) => store.rosterEntries.find(rosterId, text, page)),
);

export const countEntries = defineCall('signedIn', { rosterId: ID, text: NAME }, (context, { rosterId, text }) =>
  fromRoster(context, rosterId, (store) => store.rosterEntries.count(rosterId, text)),
);

/** By its reference or, if it has none, its name. */
export const entryNamed = defineCall(
  'signedIn',
  { rosterId: ID, text: NAME },
  (context, { rosterId, text }): RosterEntry =>
    fromRoster(context, rosterId, ({ rosterEntries }) =>
      found(
        rosterEntries.withKey(rosterId, entryKey({ name: '', reference: text })) ??
          rosterEntries.withKey(rosterId, entryKey({ name: text, reference: null })),
        `entry with the reference ${text}`,
      ),
    ),
);

/** The commonest, to choose from when narrowing a search. */
export const listFieldValues = defineCall(
  'signedIn',
  { rosterId: ID, heading: NAME },
  (context, { rosterId, heading }): string[] =>
    fromRoster(context, rosterId, (store) => store.rosterEntries.valuesOf(rosterId, heading, MOST_VALUES)),
);
