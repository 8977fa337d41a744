// Every change to a standing roster is a version. What leaves it is erased, so each is saved as an erasure is: alone, and off the main thread.
import { z } from 'zod';
import {
  greatLossText,
  isGreatLoss,
  lossOf,
  type RosterChanges,
  type SavedVersion,
} from '../../domain/rosters/changes.ts';
import { found } from '../../domain/shared/errors.ts';
import type { Store } from '../../store/workspace.ts';
import { rosterFor } from '../accounts/roster-rights.ts';
import type { Context, StoreContext } from '../context.ts';
import { applyChanges, removeRoster } from '../erasure/roster-entries.ts';
import { defineJob } from '../jobs/define.ts';
import { defineCall } from '../shared/call.ts';
import { ID, NAME } from '../shared/fields.ts';
import { completeBlocks } from './blocks.ts';

type Request =
  /** `loss` is the number that the keeper has confirmed, where it is over a tenth. */
  | { kind: 'accept'; draftOf: string; loss?: number }
  | { kind: 'discard' }
  | { kind: 'edit'; after: number | undefined; changes: RosterChanges }
  | { kind: 'erase' };

function acceptedChanges(
  store: Store,
  rosterId: number,
  { draftOf, loss }: Request & { kind: 'accept' },
): RosterChanges {
  const draft = store.rosterDrafts.get(rosterId);
  if (draft?.createdAt !== draftOf)
    throw new Error(
      'These changes are no longer those that wait: the roster has changed, or has had another sheet. Bring the sheet again.',
    );
  if (isGreatLoss(draft) && loss !== lossOf(draft))
    throw new Error(`${greatLossText(draft)} To go on, confirm the number ${lossOf(draft)}.`);
  return store.rosterDrafts.changes(rosterId);
}

export function saveNow(context: StoreContext, rosterId: number, request: Request): SavedVersion {
  const saved = context.write((store, stamp, log) => {
    const roster = found(store.rosters.get(rosterId), 'standing roster');
    if (request.kind !== 'erase') rosterFor(store, context.actor, rosterId, 'keep');
    if (request.kind === 'edit' && request.after !== roster.latest?.version)
      throw new Error('Somebody has changed this roster meanwhile. Do this again.');
    if (store.jobs.underWay('roster').length > 0)
      throw new Error('A sheet is being read for a standing roster. Wait for that to end.');
    const changes =
      request.kind === 'accept'
        ? acceptedChanges(store, rosterId, request)
        : request.kind === 'edit'
          ? request.changes
          : { put: [], remove: [], headings: [] };
    const { things, photos } =
      request.kind === 'erase' ? removeRoster(store, roster) : applyChanges(store, roster, changes);
    if (things.length > 0) store.erasureRecords.add(stamp.createdAt, things);
    const staying = new Set(store.erasure.heldElsewhere(0, photos)).size;
    if (request.kind === 'erase') log('roster', { roster: rosterId, erased: true, entries: roster.latest?.entries });

    const added = changes.put.filter(({ id }) => !id).length;
    const counts = { added, changed: changes.put.length - added, removed: changes.remove.length };
    if (changes.put.length + counts.removed === 0) return { version: null, staying };
    const version = store.rosters.addVersion(rosterId, counts, changes.headings, stamp);
    log('roster-version', { roster: rosterId, version: version.version, ...counts });
    return { version, staying };
  });
  return { ...saved, swept: context.sweepIfDue() };
}

const saveJob = defineJob(
  { kind: 'rosterVersion' },
  'signedIn',
  { rosterId: ID, request: z.custom<Request>() },
  (context, { rosterId, request }) => context.offThread(import.meta.url, saveNow, rosterId, request),
);

export async function saveVersion(context: Context, rosterId: number, request: Request): Promise<SavedVersion> {
  const saved = await saveJob(context, { rosterId, request });
  // So that the next search need not. What fails here fails again then, and is said.
  if (saved.version)
    await context.models
      .model()
      .then(({ towers }) => completeBlocks(context, rosterId, towers.id))
      .catch(() => {});
  return saved;
}

/** `draftOf` is the draft's `createdAt`, so that nothing is accepted unseen. */
export const acceptRosterDraft = defineCall(
  'signedIn',
  { rosterId: ID, draftOf: NAME, loss: z.int().optional() },
  (context, { rosterId, ...request }) => saveVersion(context, rosterId, { kind: 'accept', ...request }),
);

/** Erases the photos that were stored for it, also by a reading that was stopped. */
export const discardRosterDraft = defineCall('signedIn', { rosterId: ID }, (context, { rosterId }) =>
  saveVersion(context, rosterId, { kind: 'discard' }),
);

export const eraseRoster = defineCall('administer', { rosterId: ID }, (context, { rosterId }) =>
  saveVersion(context, rosterId, { kind: 'erase' }),
);
