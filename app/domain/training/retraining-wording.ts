// How a retraining is put into words, the same in the window and on the command line.
import { KINDS, type Kind } from '../faces/condition.ts';
import { count } from '../shared/wording.ts';
import { farText } from '../statistics/wording.ts';
import { FEWEST_TO_TELL, type Comparison, type Gain, type Performance } from './comparison.ts';
import { HELD_SHARE, type PairsSummary } from './pairs.ts';
import type { Preset, Retraining } from './retraining.ts';

export const PRESET_TEXTS: Record<Preset, string> = {
  quick: 'Trains only the spot tower’s head.',
  full: 'Trains nearly all of the spot tower.',
};

export const TESTED_AS: Record<Kind, string> = {
  clear: 'As given',
  mask: 'Pasted masks',
  sunglasses: 'Pasted sunglasses',
  poor: 'Reduced to 32 px',
};

const STATES: Record<Retraining['state'] | Comparison['verdict'], string> = {
  running: 'Running',
  stopping: 'Stopping',
  paused: 'Paused',
  cancelled: 'Cancelled',
  done: 'Finished',
  better: 'Better',
  worse: 'Worse',
  unclear: 'Not shown to be better',
  'too-little': 'Too little to tell',
};

export function stateText({ state, outcome }: Retraining): string {
  return STATES[outcome?.verdict ?? state];
}

export function pairsText({ people, photos, same, different }: Omit<PairsSummary, 'samples'>): string {
  const labels = `${count(same, 'pair')} of one person and ${different.toLocaleString('en')} of two`;
  return `${count(photos, 'photo')} of ${count(people, 'person', 'people')}: ${labels}.`;
}

const PEOPLE_TO_TELL = FEWEST_TO_TELL / HELD_SHARE;

/** Said before a retraining whose test can give no verdict. */
export function tooFewText(people: number): string | false {
  return (
    people < PEOPLE_TO_TELL &&
    `That is too few to tell whether a retrained model is better, which takes pairs of about ${PEOPLE_TO_TELL} people.`
  );
}

export function durationText(seconds: number): string {
  if (seconds < 90) return 'about a minute';
  return seconds < 5400 ? `about ${Math.round(seconds / 60)} minutes` : `about ${Math.round(seconds / 3600)} hours`;
}

function points(share: number): string {
  return (100 * share).toFixed(1);
}

function gainText({ mean, interval }: Gain): string {
  const [middle, low, high] = [mean, ...interval].map((share) => `${share < 0 ? '−' : '+'}${points(Math.abs(share))}`);
  return `${middle} (${low} to ${high})`;
}

export function verdictText({ verdict, people, gain }: Comparison, base: string): string {
  const tested = count(people, 'held-out person', 'held-out people');
  const change = `on ${tested}: TAR changed by ${gainText(gain)} points over all conditions`;
  return {
    better: `Better than ${base} ${change}.`,
    worse: `Worse than ${base} in at least one condition ${change}.`,
    unclear: `Not shown to be better than ${base} ${change}.`,
    'too-little': `Too little to tell: it was tested on ${tested}, and it takes ${FEWEST_TO_TELL}, or pairs of about ${PEOPLE_TO_TELL} people in all.`,
  }[verdict];
}

export const TAR_TEXT =
  'TAR is the share of true pairs that are found, at a score that the FAR’s share of strangers reach too. Higher is better. In brackets are 95% intervals.';

/** A header, then TAR by condition, with 95% intervals. */
export function comparisonTable({ far, kinds }: Comparison): string[][] {
  const tarText = ({ tar, interval }: Performance): string => `${points(tar)}% (${interval.map(points).join(' to ')})`;
  return [
    [`TAR at ${farText(String(far))}`, 'Before', 'After', 'Change in points'],
    ...KINDS.map((kind) => [
      TESTED_AS[kind],
      tarText(kinds[kind].before),
      tarText(kinds[kind].after),
      gainText(kinds[kind].gain),
    ]),
  ];
}
