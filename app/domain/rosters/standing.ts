// A standing roster: people whom a unit answers for, keeps current, and searches from any case.
import { nameKey } from '../shared/names.ts';
import type { Stamp } from '../shared/records.ts';
import { stampText } from '../shared/times.ts';
import { joined, listOf } from '../shared/wording.ts';
import { labelOf } from './subjects.ts';

export const ROSTER_RIGHTS = ['keep', 'search'] as const;
export type RosterRight = (typeof ROSTER_RIGHTS)[number];

/** The unit's own data on somebody, by the headings of its sheet. */
export type Fields = Record<string, string>;

export interface Entry {
  /** Empty if only the reference is known. */
  name: string;
  reference: string | null;
  fields: Fields;
}

export interface RosterPhoto {
  faceId: number;
  sha256: string;
  file: string;
  /** Stays the same while its file does. */
  signature: string | null;
}

export interface RosterEntry extends Entry {
  id: number;
  key: string;
  photos: RosterPhoto[];
}

export interface RosterVersion extends Stamp, Record<'version' | 'entries' | 'added' | 'changed' | 'removed', number> {
  headings: string[];
}

export interface Roster extends Stamp {
  id: number;
  name: string;
  /** Null until it has had entries. */
  latest: RosterVersion | null;
}

/** Only entries that have one of the values under each of these headings. */
export type Narrowing = Record<string, string[]>;

/** What a search records of the roster that it used. */
export interface RosterUsed {
  name: string;
  version: number;
  /** When that version was made. */
  of: string;
  narrowing: Narrowing;
}

export function entryLabel({ name, reference }: Omit<Entry, 'fields'>): string {
  return labelOf(name, reference);
}

export function fieldsText(fields: Fields): string {
  return joined(Object.entries(fields).map(([heading, value]) => `${heading}: ${value}`));
}

export function rosterUsedText({ name, version, of, narrowing }: RosterUsed): string {
  const only = Object.entries(narrowing).map(
    ([heading, values]) => `${heading} is ${values.map((value) => `“${value}”`).join(' or ')}`,
  );
  return `standing roster “${name}”, version ${version} of ${stampText(of)}${only.length > 0 ? `, only where ${listOf(only)}` : ''}`;
}

/** What tells who is who from sheet to sheet: the reference or, failing that, the name. */
export function entryKey({ name, reference }: Omit<Entry, 'fields'>): string {
  return reference === null ? `name ${nameKey(name)}` : `reference ${nameKey(reference)}`;
}
