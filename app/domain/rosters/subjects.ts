// When two ID photos are one subject's. Their embeddings are averaged, so a wrong join makes a stranger rank first.
import type { Subject } from '../cases/records.ts';
import type { QualityGroup } from '../faces/condition.ts';
import { scoreOf } from '../faces/embeddings.ts';
import { nameKey, sameName } from '../shared/names.ts';
import { thresholdAt, probeCalibrationOf, type Calibration } from '../statistics/error-rates.ts';

/** A photo joins a namesake by its looks only at a score that strangers reach this seldom, even among look-alikes. */
const JOINED_BY_CHANCE = 1e-5;

/** A name that more subjects share, such as "Unknown", says nothing, and joins none of them. */
export const MOST_NAMESAKES = 20;

/** What sheets put where there is no reference. */
const PLACEHOLDER = /^(#?n\/?a|none|null|unknown|pending|missing|not? \D+|tb[acd]|[-–—?.x0\s]*)$/i;

export function referenceIn(cell = ''): string | null {
  return PLACEHOLDER.test(cell) ? null : cell;
}

/** What a roster's subject is called. */
export function labelOf(name: string, reference: string | null): string {
  return name && reference ? `${name} (${reference})` : name || reference!;
}

/** Different references are different people, whatever else agrees. */
export function mayBeOne(first: Pick<Subject, 'reference'>, second: Pick<Subject, 'reference'>): boolean {
  return first.reference === null || second.reference === null || sameName(first.reference, second.reference);
}

type Named = Pick<Subject, 'name' | 'reference'>;

function wordsOfName({ name, reference }: Named): string[] {
  const own = name === reference ? '' : name.replace(` (${reference})`, '');
  return nameKey(own).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** Whether one name is the other, or a short form of it: in any order, with initials, or with fewer words. */
export function namesAgree(first: Named, second: Named): boolean {
  const own = wordsOfName(first);
  const theirs = wordsOfName(second);
  const allIn = (some: string[], others: string[]): boolean =>
    some.every((word) => others.some((other) => other.startsWith(word) || word.startsWith(other)));
  return allIn(own, theirs) || allIn(theirs, own);
}

const ROW_NUMBER = /^[1-9]\d{0,3}$/;

/**
 * Whether a roster's row is surely of a subject who has its reference. On one sheet, only another name speaks against it.
 * Another sheet may number other people alike, so there it takes the same name, and more than a row's number.
 */
export function isSurely(row: Named, subject: Subject, onOneSheet: boolean): boolean {
  if (row.reference === null) return false;
  if (onOneSheet) return namesAgree(row, subject);
  return row.name !== row.reference && !ROW_NUMBER.test(row.reference) && sameName(row.name, subject.name);
}

export interface Looks {
  embedding: Float32Array;
  group: QualityGroup;
}

/** A photo that is too poor to compare looks like nobody. */
export function looksAlike(calibration: Calibration, first: Looks, second: Looks): boolean {
  const { tables } = probeCalibrationOf(calibration, first, 'spot');
  if ([first.group, second.group].includes('unsuitable')) return false;
  return scoreOf(first.embedding, second.embedding) > (thresholdAt(JOINED_BY_CHANCE, tables[second.group]) ?? 1);
}
