// A validation in words and tables, the same in the window, on the command line and in its report.
import type { QualityGroup } from '../faces/condition.ts';
import { stampText } from '../shared/times.ts';
import { count, sentences } from '../shared/wording.ts';
import { STANDS_OUT_BELOW } from '../statistics/error-rates.ts';
import { KIND_TEXTS } from '../statistics/wording.ts';
import { FEWEST_IN_A_GROUP, NO_FACE, type Breakdown, type Figures, type Share, type Validation } from './validation.ts';

const CONDITION_TEXTS: Record<QualityGroup | typeof NO_FACE, string> = {
  ...KIND_TEXTS,
  unsuitable: 'faces too poor to compare',
  [NO_FACE]: 'no face was found',
};

function percent(rate: number): string {
  return `${(100 * rate).toFixed(1)}%`;
}

function measuredText(share: Share | null): string {
  return share ? `${percent(share.rate)} (${share.interval.map(percent).join(' to ')})` : 'no searches';
}

function rowOf(name: string, { people, tooFew, misses, statedMisses, falseLeads }: Figures): string[] {
  return [
    name,
    `${people}${tooFew ? ', too few to tell' : ''}`,
    measuredText(misses),
    statedMisses ? [...new Set(statedMisses.map(percent))].join(' to ') : '',
    measuredText(falseLeads),
  ];
}

function ratioText(what: string, worst: Breakdown['worstRatio']['misses']): string | null {
  return (
    worst && `${what} are ${worst.ratio.toFixed(1)} times as common for “${worst.highest}” as for “${worst.lowest}”.`
  );
}

function noteOn({ of, groups, worstRatio }: Breakdown): string {
  return sentences(
    ratioText('At worst, misses', worstRatio.misses),
    ratioText('False leads', worstRatio.falseLeads),
    !worstRatio.misses && !worstRatio.falseLeads && `A ratio takes two groups of at least ${FEWEST_IN_A_GROUP} people.`,
    of === 'picture' && groups.length > 1 && 'A false lead counts for the group of the stranger’s still.',
  );
}

/** The declared columns, and then the faces' conditions under their plain names. */
export function breakdownsOf({ columns, conditions }: Validation): Breakdown[] {
  const texts: Partial<Record<string, string>> = CONDITION_TEXTS;
  const plain = (name: string): string => texts[name] ?? name;
  const worst = conditions.worstRatio.misses;
  const misses = worst && { ...worst, highest: plain(worst.highest), lowest: plain(worst.lowest) };
  const groups = conditions.groups.map((group) => ({ ...group, name: plain(group.name) }));
  return [...columns, { ...conditions, groups, worstRatio: { misses, falseLeads: null } }];
}

export interface ValidationTable {
  title: string;
  /** The first is the header. */
  rows: string[][];
  note: string;
}

export function breakdownTable(breakdown: Breakdown): ValidationTable {
  const header = [
    breakdown.name,
    'People',
    'Missed (95% interval)',
    'Misses that the lists stated',
    'False leads (95% interval)',
  ];
  const rows = breakdown.groups.map((group) => rowOf(group.name, group));
  return { title: `By ${breakdown.name}`, rows: [header, ...rows], note: noteOn(breakdown) };
}

export function falseMatchTable({ falseMatches, pairs: all }: Validation): ValidationTable {
  const rate = (share: number): string => `${Number((100 * share).toPrecision(2))}%`;
  return {
    title: 'Stated and observed false match rates',
    rows: [
      ['Stated', 'Observed', `Pairs, of ${all.toLocaleString('en')}`],
      ...falseMatches.map(({ stated, observed, pairs }) => [rate(stated), rate(observed), pairs.toLocaleString('en')]),
    ],
    note: 'Of the pairs of different people, the share that was given the stated rate or a rarer one. It should be no higher.',
  };
}

export function validationTables(validation: Validation): ValidationTable[] {
  return [...breakdownsOf(validation).map(breakdownTable), falseMatchTable(validation)].filter(
    ({ rows }) => rows.length > 1,
  );
}

function verdictOn(falseLeads: Share | null): string | null {
  if (!falseLeads) return null;
  const [low, high] = falseLeads.interval;
  if (low > STANDS_OUT_BELOW) return 'That does not hold here. Check that nobody is listed under two names.';
  return high <= STANDS_OUT_BELOW
    ? 'That holds here.'
    : 'The interval includes that, so more people are needed to be sure either way.';
}

export function validationLines(validation: Validation): string[] {
  const { model, createdAt, createdBy, overall, stills, leftOut } = validation;
  return [
    sentences(
      `${model} was validated on ${stampText(createdAt)} by ${createdBy}, on ${count(overall.people, 'person', 'people')} and ${count(stills, 'still')} with a face.`,
      leftOut.trainedOn > 0 &&
        `${count(leftOut.trainedOn, 'more person was', 'more people were')} left out, because the model was trained on them.`,
      leftOut.photos > 0 &&
        `${count(leftOut.photos, 'photo was', 'photos were')} left out, as copies or because they or their ID photo could not be read.`,
      overall.tooFew && `That is too few to tell: it takes ${FEWEST_IN_A_GROUP} people, and searches do not cite it.`,
    ),
    sentences(
      `With the person absent, somebody stood out in ${measuredText(overall.falseLeads)} of searches. Likeness states at most ${percent(STANDS_OUT_BELOW)}.`,
      verdictOn(overall.falseLeads),
    ),
    `With the person present, they were missed in ${measuredText(overall.misses)} of searches.`,
  ];
}
