// What a sheet or an edit would do to a standing roster, in figures and in words.
import type { Receipt } from '../shared/receipts.ts';
import type { Stamp } from '../shared/records.ts';
import { count, joined, sentences } from '../shared/wording.ts';
import { entryLabel, type RosterEntry, type RosterVersion } from './standing.ts';

/** An entry as it is to be. Without an id, it is new. */
export type WantedEntry = Omit<RosterEntry, 'id'> & { id?: number };

export interface RosterChanges {
  put: WantedEntry[];
  /** By their ids. */
  remove: number[];
  /** Those of the fields, in the sheet's order. */
  headings: string[];
}

export interface ChangesSummary {
  /** How many entries the roster has before them. */
  before: number;
  added: string[];
  changed: { entry: string; how: string }[];
  removed: string[];
  /** Of the changed, those who lose their last photo, and so cannot be found any more. */
  emptied: number;
}

export interface RosterDraft extends Stamp, ChangesSummary {
  /** Of the rows whose photos were read, or should have been. */
  receipts: Receipt[];
}

/** Empty if nothing differs. */
function howChanged(before: RosterEntry, after: WantedEntry): string {
  const faces = ({ photos }: WantedEntry): string =>
    photos
      .map(({ faceId }) => faceId)
      .toSorted((p, q) => p - q)
      .join();
  const [own, theirs] = [before, after].map(({ fields }) => new Map(Object.entries(fields)));
  const headings = [...new Set([...own!.keys(), ...theirs!.keys()])].filter(
    (each) => own!.get(each) !== theirs!.get(each),
  );
  return joined([
    entryLabel(before) !== entryLabel(after) && `was ${entryLabel(before)}`,
    faces(before) !== faces(after) && (after.photos.length > 0 ? 'other photos' : 'no photo any more'),
    ...headings.map((each) => `${each}: “${own!.get(each) ?? ''}” becomes “${theirs!.get(each) ?? ''}”`),
  ]);
}

/** @param untouched the keys of those who stay as they are, because their rows cannot be trusted */
export function changesBetween(
  entries: RosterEntry[],
  wanted: WantedEntry[],
  untouched = new Set<string>(),
): { summary: ChangesSummary } & Omit<RosterChanges, 'headings'> {
  const left = new Map(entries.map((entry) => [entry.key, entry]));
  const summary: ChangesSummary = { before: entries.length, added: [], changed: [], removed: [], emptied: 0 };
  const put = wanted.flatMap((after) => {
    const before = left.get(after.key);
    left.delete(after.key);
    if (!before) return (summary.added.push(entryLabel(after)), after);
    const how = howChanged(before, after);
    if (!how) return [];
    summary.changed.push({ entry: entryLabel(after), how });
    if (before.photos.length > 0 && after.photos.length === 0) summary.emptied++;
    return { ...after, id: before.id };
  });
  const gone = [...left.values()].filter(({ key }) => !untouched.has(key));
  return { put, remove: gone.map(({ id }) => id), summary: { ...summary, removed: gone.map(entryLabel) } };
}

/** How many people no later search would find. */
export function lossOf({ removed, emptied }: ChangesSummary): number {
  return removed.length + emptied;
}

/** Over a tenth is more often a wrong or cut-off sheet than a week's change. */
export function isGreatLoss(summary: ChangesSummary): boolean {
  return 10 * lossOf(summary) > summary.before;
}

export function greatLossText(summary: ChangesSummary): string {
  const emptied =
    summary.emptied > 0 ? `, ${summary.emptied.toLocaleString('en')} of them by losing their last photo` : '';
  return `This takes ${lossOf(summary).toLocaleString('en')} of the roster’s ${count(summary.before, 'entry', 'entries')} out of its searches${emptied}. That is over a tenth: check that it is the right sheet, and all of it.`;
}

export function changeCountsText(counts: Record<'added' | 'changed' | 'removed', number | unknown[]>): string {
  const parts = (['added', 'changed', 'removed'] as const).map((kind) => {
    const amount = counts[kind];
    return `${(typeof amount === 'number' ? amount : amount.length).toLocaleString('en')} ${kind}`;
  });
  return parts.join(', ');
}

export interface SavedVersion {
  /** Null if there was nothing to change. */
  version: RosterVersion | null;
  /** Of the photos that left it, those that stay with a case whose report lists them, or that is under a legal hold. */
  staying: number;
  /** False while what was removed is still on the disk, because other work is under way. */
  swept: boolean;
}

function leftoverText({ staying, swept }: SavedVersion): string {
  return sentences(
    staying > 0 &&
      `${count(staying, 'photo that left it stays', 'photos that left it stay')} with a case that needs ${staying > 1 ? 'them' : 'it'}, until that case is erased.`,
    !swept && 'What was removed leaves the disk after the work under way.',
  );
}

export function savedVersionText(saved: SavedVersion): string {
  const { version } = saved;
  return sentences(
    version
      ? `Version ${version.version} has ${count(version.entries, 'entry', 'entries')}: ${changeCountsText(version)}.`
      : 'Nothing has changed, so there is no new version.',
    leftoverText(saved),
  );
}

export function erasedRosterText(saved: SavedVersion): string {
  return sentences('The roster is erased.', leftoverText(saved));
}
