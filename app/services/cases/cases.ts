import { z } from 'zod';
import { may, type Account } from '../../domain/accounts/access.ts';
import type { Case } from '../../domain/cases/records.ts';
import { authorisationText } from '../../domain/cases/wording.ts';
import { requireAsSeen } from '../../domain/shared/edits.ts';
import { found } from '../../domain/shared/errors.ts';
import { byKey } from '../../domain/shared/keyed.ts';
import { cleanName } from '../../domain/shared/names.ts';
import type { Stamp } from '../../domain/shared/records.ts';
import { dayIn, today, zoneIn } from '../../domain/shared/times.ts';
import type { Store } from '../../store/workspace.ts';
import { belongsTo } from '../accounts/access.ts';
import { accountNamed } from '../accounts/accounts.ts';
import type { Context, Log } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { ID, NAME, SEEN } from '../shared/fields.ts';

const LONGEST_DETAIL = 2000;
const TEXT = z.string().max(10_000);
const CASE_DETAILS = z
  .strictObject({
    reference: TEXT,
    purpose: TEXT,
    retainUntil: NAME.nullable(),
    zone: NAME.nullable(),
    authorisedBy: TEXT,
    authorisedOn: NAME.nullable(),
    authority: TEXT,
  })
  .partial().shape;

export function addActorTo({ actor }: Context, store: Store, caseId: number): void {
  if (actor.id !== null) store.accounts.setMember(caseId, actor.id, true);
}

function addCase(context: Context, store: Store, name: string, stamp: Stamp, log: Log): Case {
  const id = store.cases.add(name, stamp);
  store.galleries.add(id, 'id', 'ID photos');
  store.galleries.add(id, 'spot', 'Stills');
  addActorTo(context, store, id);
  log('case', { case: id });
  return store.cases.get(id)!;
}

/** The actor's own, and for an admin all. One that they cannot look inside is not `open` to them. */
export const listCases = defineCall('signedIn', {}, (context): (Case & { open: boolean })[] => {
  const { actor } = context;
  return context.read((store) =>
    store.cases
      .list()
      .map((each) => ({ ...each, open: may(actor, 'look') && belongsTo(store, actor, each.id) }))
      .filter(({ open }) => open || may(actor, 'administer')),
  );
});

export const caseNamed = defineCall('signedIn', { name: NAME }, (context, { name: typed }): Case => {
  const name = cleanName(typed);
  return found(
    listCases(context, {}).find((each) => each.name === name),
    `case of yours as ${name}`,
  );
});

export const createCase = defineCall(
  'investigate',
  { name: NAME, ...CASE_DETAILS },
  (context, { name: typed, ...details }): Case => {
    const name = cleanName(typed);
    return context.write((store, stamp, log) => {
      if (store.cases.named(name)) throw new Error(`There is already a case named ${name}.`);
      const { id } = addCase(context, store, name, stamp, log);
      if (Object.keys(details).length > 0) setCaseDetails(context, { caseId: id, ...details });
      return store.cases.get(id)!;
    });
  },
);

export function openOrCreateCase(context: Context, typed: string): Case {
  context.permit('investigate');
  const name = cleanName(typed);
  return context.write((store, stamp, log) => store.cases.named(name) ?? addCase(context, store, name, stamp, log));
}

/** @param typed undefined leaves it as it is, and an empty one clears it */
function changedDay(typed: string | null | undefined, before: string | null, what: string): string | null {
  return typed === undefined ? before : typed ? dayIn(typed, what) : null;
}

export const setCaseDetails = defineCall(
  'manage',
  { caseId: ID, ...CASE_DETAILS, seen: SEEN },
  (context, { caseId, seen, ...changes }) => {
    context.write((store, _, log) => {
      const before = found(store.cases.get(caseId), 'case');
      requireAsSeen(before, seen, {
        reference: 'the reference',
        purpose: 'the purpose',
        retainUntil: 'the retention date',
        zone: 'the time zone',
        authorisedBy: 'who authorised it',
        authorisedOn: 'the day of its authorisation',
        authority: 'the reference of its authorisation',
      });
      const texts = byKey(['reference', 'purpose', 'authorisedBy', 'authority'], (part) =>
        (changes[part] ?? before[part]).trim(),
      );
      if (Object.values(texts).some(({ length }) => length > LONGEST_DETAIL))
        throw new Error(`A detail can have at most ${LONGEST_DETAIL} characters.`);
      const retainUntil = changedDay(changes.retainUntil, before.retainUntil, 'A retention date');
      const authorisedOn = changedDay(changes.authorisedOn, before.authorisedOn, 'The day of an authorisation');
      if (changes.authorisedOn && authorisedOn! > today())
        throw new Error(`An authorisation cannot be dated ${authorisedOn}, which is still to come.`);
      const zone = changes.zone === undefined ? before.zone : changes.zone?.trim() ? zoneIn(changes.zone) : null;
      store.cases.setDetails(caseId, { ...texts, retainUntil, zone, authorisedOn });
      log('case-details', {
        case: caseId,
        zoneChanged: zone !== before.zone || undefined,
        authorisationChanged: authorisationText({ ...texts, authorisedOn }) !== authorisationText(before) || undefined,
        retainUntil: retainUntil === null ? null : Number(retainUntil.replaceAll('-', '')),
      });
    });
  },
);

/** Fails where the policy wants details that the case lacks. With no case, there are none. */
export function requireDetails(store: Store, caseId?: number): void {
  const policy = store.accounts.policy();
  const { reference, purpose, retainUntil, authorisedBy, authorisedOn, authority } =
    (caseId && store.cases.get(caseId)) || {};
  if (policy.requireDetails && !(reference && purpose && retainUntil))
    throw new Error(
      'Here every search needs a case with a reference, a purpose or legal basis, and a retention date. Fill in the case’s details first.',
    );
  if (policy.requireAuthorisation && !(authorisedBy && authorisedOn && authority))
    throw new Error(
      'Here every search needs a case that says who authorised it, when, and under which reference. Fill in the case’s details first.',
    );
}

/** So that nothing is imported for a search that would be refused. */
export const checkCaseDetails = defineCall('investigate', { caseId: ID }, (context, { caseId }) =>
  context.read((store) => requireDetails(store, caseId)),
);

export const listMembers = defineCall('manage', { caseId: ID }, (context, { caseId }): Account[] =>
  context.read((store) => store.accounts.members(caseId)),
);

export const setMember = defineCall(
  'manage',
  { caseId: ID, name: NAME, member: z.boolean() },
  (context, { caseId, name, member }) => {
    context.write((store, _, log) => {
      const { id } = accountNamed(store, name);
      if (!member && id === context.actor.id && !may(context.actor, 'administer'))
        throw new Error(
          'You would lock yourself out of this case. Ask another of its investigators, or an admin, to remove you.',
        );
      store.accounts.setMember(found(store.cases.get(caseId), 'case').id, id, member);
      log('membership', { case: caseId, account: id, member });
    });
  },
);

export const setLegalHold = defineCall('administer', { caseId: ID, held: z.boolean() }, (context, { caseId, held }) => {
  context.write((store, _, log) => {
    store.cases.setLegalHold(found(store.cases.get(caseId), 'case').id, held);
    log('legal-hold', { case: caseId, held });
  });
});
