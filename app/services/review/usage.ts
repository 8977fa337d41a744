import { standingOf } from '../../domain/review/judgements.ts';
import { MEASURES, type Measure, type Tally, type Usage } from '../../domain/review/usage.ts';
import { isOfRoster } from '../../domain/search/searches.ts';
import type { Stamp } from '../../domain/shared/records.ts';
import { dayIn } from '../../domain/shared/times.ts';
import { claimSheet } from '../../formats/sheets/write.ts';
import type { Store } from '../../store/workspace.ts';
import type { StoreContext } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { NAME } from '../shared/fields.ts';
import { outputPath } from '../shared/file-fields.ts';

const HEADER = ['Likeness usage report'];

/** What a case's work counts for, by day. A candidate's outcome counts on the day of its latest judgement. */
export function usageOf(store: Store, caseId: number, arrivals = store.usage.arrivals()): Tally[] {
  const tallies: Tally[] = [];
  function add({ createdAt }: Stamp, measure: Measure, amount: number | boolean = 1): void {
    if (amount && createdAt > (arrivals.get(caseId) ?? ''))
      tallies.push({ day: createdAt.slice(0, 10), measure, amount: Number(amount) });
  }

  const grouping = store.people.groupingOf(caseId);
  if (grouping) add(grouping, 'groupings');
  for (const search of store.searches.scored(caseId)) {
    add(search, 'searches');
    add(search, 'rosterSearches', isOfRoster(search));
    add(search, 'footageSearches', search.onFootage);
    add(search, 'batchSearches', search.batchId !== null);
    add(search, 'searchesWithLeads', search.standingOut > 0);
    add(search, 'leads', search.standingOut);
    for (const judgements of Map.groupBy(store.judgements.list(search.id), ({ faceId }) => faceId).values()) {
      for (const judgement of judgements) add(judgement, 'judgements');
      const { outcome, peerReviewed } = standingOf(judgements)!;
      add(judgements.at(-1)!, `${peerReviewed ? 'peerReviewed' : 'judged'} ${outcome}`);
    }
  }
  return tallies;
}

export function usageBetween(context: StoreContext, from: string, to: string): Usage {
  const tallies = context
    .read((store) => {
      const arrivals = store.usage.arrivals();
      return [...store.usage.erased(), ...store.cases.list().flatMap(({ id }) => usageOf(store, id, arrivals))];
    })
    .filter(({ day }) => day >= from && day <= to);
  const total = (wanted: Measure): number =>
    tallies.reduce((sum, { measure, amount }) => sum + (measure === wanted ? amount : 0), 0);
  return { from, to, counts: MEASURES.map((each) => ({ ...each, amount: total(each.measure) })) };
}

function claimUsage(path: string) {
  return claimSheet(path, 'a usage report that Likeness wrote', HEADER);
}

const PERIOD = { from: NAME, to: NAME };

/** Both days count. Erased cases count too. */
export const reportUsage = defineCall('administer', PERIOD, (context, typed): Promise<Usage> => {
  const from = dayIn(typed.from, 'The first day');
  const to = dayIn(typed.to, 'The last day');
  if (from > to) throw new Error('The period must not end before it begins.');
  return context.offThread(import.meta.url, usageBetween, from, to);
});

export const exportUsage = defineCall(
  'administer',
  { ...PERIOD, file: outputPath(async (path) => (await claimUsage(path)).output) },
  async (context, { file, ...period }) => {
    const sheet = await claimUsage(file);
    const { from, to, counts } = await reportUsage(context, period);
    context.write((_, __, log) => log('usage'));
    await sheet.write([
      ['From (UTC)', from],
      ['Up to and including', to],
      [],
      ...counts.map(({ label, amount }) => [label, amount]),
    ]);
  },
);
