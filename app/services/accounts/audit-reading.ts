// Finding entries in the audit log, and reading them as sentences.
import { z } from 'zod';
import { may, type Actor } from '../../domain/accounts/access.ts';
import { sentenceOf, type Names } from '../../domain/accounts/audit-wording.ts';
import { ACTIONS, type AuditFilter, type Ids, type NamedEntry, type ReadEntry } from '../../domain/accounts/audit.ts';
import { dayIn } from '../../domain/shared/times.ts';
import type { Store } from '../../store/workspace.ts';
import { defineCall, type InputOf } from '../shared/call.ts';
import { ID, NAME, PAGE } from '../shared/fields.ts';
import { belongsTo } from './access.ts';

const WHICH = {
  log: ID.optional(),
  // Not `caseId`, which would limit a call to the case's members.
  ofCase: ID.optional(),
  person: NAME.optional(),
  action: z.enum(ACTIONS).optional(),
  from: NAME.optional(),
  to: NAME.optional(),
};

const SOME = { ...WHICH, offset: PAGE.offset, limit: ID };

function filterOf({ log, ofCase, person, action, from, to }: InputOf<typeof WHICH>): AuditFilter {
  if (log && ofCase)
    throw new Error('A restored backup’s log has its own numbers for cases, so it cannot be narrowed to one.');
  if (from !== undefined) dayIn(from, 'The first day');
  if (to !== undefined) dayIn(to, 'The last day');
  if (from && to && from > to) throw new Error('The period must not end before it begins.');
  return { caseId: ofCase, person, action, from, to };
}

function entriesOf(store: Store, request: InputOf<typeof SOME>): NamedEntry[] {
  return store.audit.log(request.log).list({ offset: request.offset, limit: request.limit }, filterOf(request));
}

export const countMatchingAudit = defineCall('administer', WHICH, (context, request): number =>
  context.read((store) => store.audit.log(request.log).count(filterOf(request))),
);

/** As they are stored, the newest first. */
export const listAudit = defineCall('administer', SOME, (context, request) =>
  context.read((store) => entriesOf(store, request)),
);

const nameless = (): undefined => undefined;
const NO_NAMES: Names = { case: nameless, account: nameless, roster: nameless, search: nameless };

/** Whom a search is for is known only to those who may look into its case. */
function namesFor(store: Store, actor: Actor): Names {
  const accounts = new Map(store.accounts.list().map(({ id, name }) => [id, name]));
  return {
    case: (id) => store.cases.get(id)?.name,
    account: (id) => accounts.get(id),
    roster: (id) => store.rosters.get(id)?.name,
    search(id) {
      const search = store.searches.get(id);
      if (!search || search.onFootage || !may(actor, 'look') || !belongsTo(store, actor, search.caseId))
        return undefined;
      return store.subjects.of(search.caseId, search.probeFaceIds[0]!)?.name;
    },
  };
}

/** The same entries as sentences. */
export const readAudit = defineCall('administer', SOME, (context, request): ReadEntry[] =>
  context.read((store) => {
    const entries = entriesOf(store, request);
    const names = namesFor(store, context.actor);
    const cases = store.audit.casesOf(request.log ? [] : entries.map(({ number }) => number));
    return entries.map(({ number, at, actor, name, action, ids: stored }) => {
      const { seat = null, ...ids }: Ids = JSON.parse(stored);
      const known = cases.has(number) ? names : { ...NO_NAMES, ...(!request.log && { account: names.account }) };
      const person = name ?? (actor.startsWith('os') ? `System user${actor.slice(2)}` : `Account ${actor}`);
      const sentence = sentenceOf(person, action, { case: cases.get(number), ...ids }, known);
      return { number, at, action, sentence, seat: seat === null ? null : String(seat) };
    });
  }),
);
