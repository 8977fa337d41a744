// Who may do what with a standing roster. An admin says so, and has no right to it by being one.
import type { Actor } from '../../domain/accounts/access.ts';
import { ROSTER_RIGHTS, type Roster, type RosterRight } from '../../domain/rosters/standing.ts';
import { found } from '../../domain/shared/errors.ts';
import type { Store } from '../../store/workspace.ts';

export function rightsTo(store: Store, { id }: Actor, rosterId: number): RosterRight[] {
  if (id === null) return [...ROSTER_RIGHTS];
  return store.rosters.rights(rosterId).flatMap(({ accountId, right }) => (accountId === id ? right : []));
}

/** @param needs without one, either right will do */
export function rosterFor(store: Store, actor: Actor, rosterId: number, needs?: RosterRight): Roster {
  const roster = found(store.rosters.get(rosterId), 'standing roster');
  if (rightsTo(store, actor, rosterId).some((right) => !needs || right === needs)) return roster;
  throw new Error(
    `You may not ${needs ?? 'see'} this standing roster. An admin says who keeps it and who may search it.`,
  );
}
