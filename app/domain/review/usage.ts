// How much a unit has searched, and what came of it. It names nobody.
import { keysOf } from '../shared/keyed.ts';
import { OUTCOME_TEXTS, OUTCOMES, type ReviewOutcome } from './judgements.ts';

const OF_SEARCHES = {
  searches: 'Searches',
  rosterSearches: 'Searches of a standing roster, among those',
  footageSearches: 'Searches with a sighting, among those',
  batchSearches: 'Searches in a batch, among those',
  groupings: 'Cases whose faces were grouped into people',
  searchesWithLeads: 'Searches in which a candidate stands out',
  leads: 'Candidates that stand out',
  judgements: 'Judgements',
};

export type Measure = keyof typeof OF_SEARCHES | `${'judged' | 'peerReviewed'} ${ReviewOutcome}`;

/** The keys are stored. */
export const MEASURES: { measure: Measure; label: string }[] = [
  ...keysOf(OF_SEARCHES).map((measure) => ({ measure, label: OF_SEARCHES[measure] })),
  ...OUTCOMES.flatMap((outcome) => [
    { measure: `peerReviewed ${outcome}` as const, label: `${OUTCOME_TEXTS[outcome]}, peer reviewed` },
    { measure: `judged ${outcome}` as const, label: `${OUTCOME_TEXTS[outcome]}, not peer reviewed` },
  ]),
];

export interface Tally {
  /** In UTC, as in 2030-01-31. */
  day: string;
  measure: Measure;
  amount: number;
}

/** What the first has more than the second. */
export function tallyLess(first: Tally[], second: Tally[]): Tally[] {
  const signed = [...first, ...second.map((each) => ({ ...each, amount: -each.amount }))];
  return [...Map.groupBy(signed, ({ day, measure }) => day + measure).values()]
    .map((same) => ({ ...same[0]!, amount: same.reduce((sum, { amount }) => sum + amount, 0) }))
    .filter(({ amount }) => amount > 0);
}

export interface Usage {
  from: string;
  to: string;
  counts: { measure: Measure; label: string; amount: number }[];
}

/** The day on which what is done now counts. */
export function utcToday(): string {
  return new Date().toISOString().slice(0, 10);
}
