// A new sheet for a standing roster becomes a draft, which a keeper then accepts or discards.
import { may } from '../../domain/accounts/access.ts';
import { changesBetween, type RosterDraft, type WantedEntry } from '../../domain/rosters/changes.ts';
import { entryKey, entryLabel, type Entry, type RosterEntry, type RosterPhoto } from '../../domain/rosters/standing.ts';
import { namesAgree } from '../../domain/rosters/subjects.ts';
import { nameKey } from '../../domain/shared/names.ts';
import { baseName, fullName } from '../../domain/shared/origin.ts';
import { atRow, receiptFor, type Receipt } from '../../domain/shared/receipts.ts';
import { sentences } from '../../domain/shared/wording.ts';
import { readRoster } from '../../formats/sheets/roster.ts';
import { rosterFor } from '../accounts/roster-rights.ts';
import type { StoreContext } from '../context.ts';
import { ROSTER } from '../imports/create.ts';
import { defineJob, oneAtATime } from '../jobs/define.ts';
import { defineCall } from '../shared/call.ts';
import { ID, NAME } from '../shared/fields.ts';
import { listedPath } from '../shared/file-fields.ts';
import { listGiven } from '../shared/given-files.ts';
import { enrol } from './photos.ts';
import { createRoster } from './rosters.ts';

type Row = Awaited<ReturnType<typeof readRoster>>[number];

const KEPT = 'Their entry, if they have one, stays as it is.';

function entryOf({ name = '', reference = null, fields = {} }: Row): Entry {
  return { name, reference, fields };
}

/** Rows with one reference are one entry. A name alone joins nobody, so namesakes are told apart by their photos' names. */
function byEntry(rows: Row[]): Map<string, Row[]> {
  const groups = Map.groupBy(rows, (row) => entryKey(entryOf(row)));
  return new Map(
    [...groups].flatMap(([key, own]): [string, Row[]][] =>
      own.length === 1 || own[0]!.reference
        ? [[key, own]]
        : [...Map.groupBy(own, (row) => `${key}\n${baseName(fullName({ ...row, ...row.inside }))}`)],
    ),
  );
}

function refusal({ file, row }: Row, reason: string): Receipt {
  return atRow(receiptFor(file, { status: 'refused', reason }), row);
}

/** Parts the entries whose rows can be trusted from the others, which get receipts. */
function sortOut(rows: Row[], entries: RosterEntry[]) {
  const isNamed = ({ name, reference }: Row): boolean => Boolean(name || reference);
  const receipts = rows.flatMap((row) => (row.problem && !isNamed(row) ? refusal(row, row.problem) : []));
  const trusted = new Map<string, Row[]>();
  const untouched = new Set<string>();
  /** Of rows whose reference may be what is wrong with them. */
  const doubted = new Set<string>();
  for (const [key, own] of byEntry(rows.filter(isNamed))) {
    const named = own.map((row) => ({ name: entryLabel(entryOf(row)), reference: row.reference ?? null }));
    const other = own[named.findIndex((each, i) => i > 0 && !namesAgree(named[0]!, each))];
    const sound = other ? [] : own.filter(({ problem }) => !problem);
    if (other) receipts.push(refusal(other, `Row ${own[0]!.row} gives this reference to another name. ${KEPT}`));
    for (const row of own)
      if (row.problem) receipts.push(refusal(row, sentences(row.problem, sound.length === 0 && KEPT)));
    if (sound.length > 0) trusted.set(key, sound);
    else if (own[0]!.reference) untouched.add(key);
    else doubted.add(nameKey(own[0]!.name!));
  }
  for (const { key, name } of doubted.size > 0 ? entries : []) if (doubted.has(nameKey(name))) untouched.add(key);
  return { trusted, untouched, receipts };
}

export function entriesOf(context: StoreContext, rosterId: number): RosterEntry[] {
  return context.read((store) => store.rosterEntries.list(rosterId));
}

const REQUEST = { rosterName: NAME, file: listedPath(ROSTER) };

/** Compares a sheet with a roster, which an admin's first sheet creates. Nothing changes until the draft is accepted. */
export const draftRoster = defineJob(
  oneAtATime('roster', 'A standing roster is being updated. Wait for that to end.'),
  'signedIn',
  REQUEST,
  async (context, { rosterName: name, file }, job): Promise<RosterDraft & { rosterId: number }> => {
    const known = context.read((store) => store.rosters.named(name));
    if (known) context.read((store) => rosterFor(store, context.actor, known.id, 'keep'));
    else if (!may(context.actor, 'administer'))
      throw new Error(`There is no standing roster named ${name}. An admin can create it.`);
    const rows = await listGiven(context, ROSTER, [file]);
    const { id: rosterId, latest } = known ?? createRoster(context, { name });
    const entries = await context.offThread(import.meta.url, entriesOf, rosterId);
    const byKey = new Map(entries.map((entry) => [entry.key, entry]));

    const { trusted, untouched, receipts } = sortOut(rows, entries);
    const sources = [...trusted.values()].flat();
    const enrolled = (
      await enrol(
        context,
        rosterId,
        sources,
        entries.flatMap(({ photos }) => photos),
        job,
      )
    ).values();
    const wanted = Array.from(trusted, ([key, own]): WantedEntry => {
      const photos = own.flatMap((row) => {
        const { photos: found, receipt } = enrolled.next().value!;
        if (!receipt) return found;
        // A folder that is out of reach must not cost anybody the photo that they have under that name.
        const fileName = baseName(fullName({ ...row, ...row.inside }));
        const had =
          receipt.status === 'unreadable'
            ? (byKey.get(key)?.photos ?? []).filter((each) => baseName(each.file) === fileName)
            : [];
        receipts.push(
          had.length > 0
            ? { ...receipt, reason: `${receipt.reason} Their earlier photo of this name stays.` }
            : receipt,
        );
        return [...found, ...had];
      });
      const fields = Object.fromEntries(own.toReversed().flatMap((row) => Object.entries(row.fields ?? {})));
      return {
        ...entryOf(own[0]!),
        key,
        fields,
        photos: [...new Map(photos.map((photo) => [photo.faceId, photo])).values()],
      };
    });

    const { summary, ...changes } = changesBetween(entries, wanted, untouched);
    const headings = new Set(
      [...wanted, ...entries.filter(({ key }) => untouched.has(key))].flatMap(({ fields }) => Object.keys(fields)),
    );
    return context.write((store, stamp) => {
      if (rosterFor(store, context.actor, rosterId).latest?.version !== latest?.version)
        throw new Error('Somebody has changed this roster meanwhile. Bring the sheet again.');
      for (const { key, photos } of wanted) {
        const entry = byKey.get(key);
        const moved = ({ faceId, file: path, signature }: RosterPhoto): boolean =>
          entry!.photos.some((each) => each.faceId === faceId && (each.file !== path || each.signature !== signature));
        for (const photo of entry ? photos.filter(moved) : []) store.rosterEntries.relocate(entry!.id, photo);
      }
      store.rosterDrafts.put(rosterId, { ...summary, receipts }, { ...changes, headings: [...headings] }, stamp);
      return { ...summary, receipts, ...stamp, rosterId };
    });
  },
);

export const getRosterDraft = defineCall('signedIn', { rosterId: ID }, (context, { rosterId }): RosterDraft | null =>
  context.read((store) => store.rosterDrafts.get(rosterFor(store, context.actor, rosterId, 'keep').id) ?? null),
);
