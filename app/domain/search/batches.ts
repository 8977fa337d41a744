// Many subjects against one gallery. Each search allows itself a few chance hits, and over a batch those add up.
import type { Standing } from '../review/judgements.ts';
import type { Stamp } from '../shared/records.ts';
import { count, LEAD_ONLY } from '../shared/wording.ts';
import { STANDS_OUT_BELOW } from '../statistics/error-rates.ts';
import type { Search } from './searches.ts';

export const MOST_SUBJECTS = 2000;

export interface BatchRow {
  search: Search;
  /** Of its best candidate that stands out. Null if none does, or while its list is withheld from the viewer. */
  chanceHits: number | null;
  /** What reviewers made of it: a potential candidate's standing if there is one, and otherwise that of the best judged. */
  standing: Standing | null;
}

export interface Batch extends Stamp {
  id: number;
  subjects: number;
  withLeads: number;
  /** How many strangers are expected to stand out over all its searches, at most. Null with no calibration. */
  chanceHits: number | null;
}

export function batchOf(
  stamp: Stamp & { id: number },
  searches: Pick<Search, 'standingOut' | 'barred' | 'rarestRate'>[],
): Batch {
  const { id, createdAt, createdBy } = stamp;
  const rated = searches.filter(({ rarestRate }) => rarestRate !== null);
  return {
    id,
    createdAt,
    createdBy,
    subjects: searches.length,
    withLeads: searches.filter(({ standingOut }) => standingOut > 0).length,
    chanceHits: rated.length > 0 ? STANDS_OUT_BELOW * rated.filter(({ barred }) => !barred).length : null,
  };
}

/** Whether a lead is strong enough to be unlikely in all of the batch's searches together. */
export function standsOutOfBatch({ chanceHits }: BatchRow, { subjects }: Batch): boolean {
  return chanceHits !== null && chanceHits * subjects < STANDS_OUT_BELOW;
}

export function batchText({ subjects, withLeads, chanceHits }: Batch): { headline: string; detail: string } {
  if (chanceHits === null)
    return {
      headline: `${count(subjects, 'subject')} searched for`,
      detail: 'Error rates are not known for this model, so nothing here can be told from chance.',
    };
  const expected = chanceHits.toLocaleString('en', { maximumSignificantDigits: 2 });
  return {
    headline: `A candidate stands out for ${withLeads.toLocaleString('en')} of ${count(subjects, 'subject')}`,
    detail: `Over the whole batch, expect up to ${expected} chance ${expected === '1' ? 'hit' : 'hits'} among those that stand out. ${LEAD_ONLY} A subject with no candidate is not excluded.`,
  };
}

export function batchRowText(row: BatchRow, batch: Batch): string {
  const { standingOut, barred } = row.search;
  if (standingOut === 0) return barred === 'probe' ? 'The ID photo is too poor to compare' : 'No candidate stands out';
  const strength =
    row.chanceHits === null
      ? ''
      : standsOutOfBatch(row, batch)
        ? ', also over the whole batch'
        : ', but may be chance in a batch this large';
  return `${count(standingOut, 'candidate stands', 'candidates stand')} out${strength}`;
}
