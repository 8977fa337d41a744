// One entry of a standing roster, added, changed or removed by hand. The next sheet decides again.
import { z } from 'zod';
import { changesBetween, type SavedVersion } from '../../domain/rosters/changes.ts';
import { entryKey, entryLabel, type RosterPhoto } from '../../domain/rosters/standing.ts';
import { referenceIn } from '../../domain/rosters/subjects.ts';
import { requireAsSeen } from '../../domain/shared/edits.ts';
import { found } from '../../domain/shared/errors.ts';
import { cleanName, optionalName, sameName } from '../../domain/shared/names.ts';
import { rosterFor } from '../accounts/roster-rights.ts';
import type { Context } from '../context.ts';
import { defineJob, oneAtATime } from '../jobs/define.ts';
import { defineCall } from '../shared/call.ts';
import { ID, NAME, SEEN } from '../shared/fields.ts';
import { FILES } from '../shared/file-fields.ts';
import { EVERY_FILE, listGiven } from '../shared/given-files.ts';
import type { Selection } from '../shared/grants.ts';
import { enrol } from './photos.ts';
import { saveVersion } from './versions.ts';

const REQUEST = {
  rosterId: ID,
  /** Without one, the entry is new. */
  entryId: ID.optional(),
  name: NAME.optional(),
  reference: NAME.optional(),
  /** Those to change. An empty one is cleared. */
  fields: z.record(NAME, NAME).optional(),
  /** They take the place of the entry's photos. */
  photos: FILES.optional(),
  seen: SEEN,
};

const MOST_PHOTOS = 20;

const readPhotos = defineJob(
  oneAtATime('roster', 'A standing roster is being updated. Wait for that to end.'),
  'signedIn',
  { rosterId: ID, paths: z.array(z.string()) },
  async (context, { rosterId, paths }, job) => {
    const files = await listGiven(context, EVERY_FILE, paths);
    if (files.length > MOST_PHOTOS)
      throw new Error(`An entry can be given at most ${MOST_PHOTOS} photos, and these are ${files.length} files.`);
    return enrol(
      context,
      rosterId,
      files.map((file) => ({ file })),
      [],
      job,
    );
  },
);

async function photosFrom(context: Context, rosterId: number, { paths }: Selection): Promise<RosterPhoto[]> {
  const enrolled = await readPhotos(context, { rosterId, paths });
  const { receipt } = enrolled.find(({ photos }) => photos.length === 0) ?? {};
  if (!receipt)
    return [...new Map(enrolled.flatMap(({ photos }) => photos).map((photo) => [photo.faceId, photo])).values()];
  if (!context.read((store) => store.rosterDrafts.stampOf(rosterId)))
    await saveVersion(context, rosterId, { kind: 'discard' });
  throw new Error(`Nothing was saved, because ${receipt.file} cannot be used. ${receipt.reason}`);
}

export const putEntry = defineCall(
  'signedIn',
  REQUEST,
  async (context, { rosterId, entryId, seen, photos: given, ...typed }): Promise<SavedVersion> => {
    const { latest } = context.read((store) => rosterFor(store, context.actor, rosterId, 'keep'));
    const before = entryId
      ? context.read((store) => found(store.rosterEntries.get(rosterId, entryId), 'entry'))
      : undefined;
    if (before) requireAsSeen(before, seen, { name: 'the name', reference: 'the reference' });
    const name = optionalName(typed.name ?? before?.name ?? '');
    const reference = referenceIn(optionalName(typed.reference ?? before?.reference ?? ''));
    if (!name && !reference) throw new Error('An entry needs a name or a reference.');
    const key =
      before && entryKey(before) === entryKey({ name, reference }) ? before.key : entryKey({ name, reference });
    const other = context.read((store) => store.rosterEntries.withKey(rosterId, key));
    if (other && other.id !== entryId)
      throw new Error(`The roster has ${entryLabel(other)} already. Give this entry a reference of its own.`);
    if (!before && !given) throw new Error('A new entry needs a photo.');

    const headings = latest?.headings ?? [];
    const changed = Object.entries(typed.fields ?? {}).map(([heading, value]) => [
      headings.find((each) => sameName(each, heading)) ?? cleanName(heading),
      value.trim(),
    ]);
    const fields = Object.fromEntries(
      Object.entries<string>({ ...before?.fields, ...Object.fromEntries(changed) }).filter(([, value]) => value),
    );
    const photos = given ? await photosFrom(context, rosterId, given) : before!.photos;
    const { put } = changesBetween(before ? [{ ...before, key }] : [], [{ key, name, reference, fields, photos }]);
    if (put.length === 0 && !given) return { version: null, staying: 0, swept: true };
    const changes = { put, remove: [], headings: [...new Set([...headings, ...Object.keys(fields)])] };
    return saveVersion(context, rosterId, { kind: 'edit', after: latest?.version, changes });
  },
);

export const removeEntry = defineCall(
  'signedIn',
  { rosterId: ID, entryId: ID },
  (context, { rosterId, entryId }): Promise<SavedVersion> => {
    const { latest } = context.read((store) => rosterFor(store, context.actor, rosterId, 'keep'));
    const { id } = context.read((store) => found(store.rosterEntries.get(rosterId, entryId), 'entry'));
    return saveVersion(context, rosterId, {
      kind: 'edit',
      after: latest!.version,
      changes: { put: [], remove: [id], headings: latest!.headings },
    });
  },
);
