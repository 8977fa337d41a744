// An admin's retraining: the spot tower in use goes on learning from local pairs, and the ID tower stays as it is.
import type { Stamp } from '../shared/records.ts';
import type { Age, Comparison } from './comparison.ts';
import { ADAPTING, type Recipe } from './recipes.ts';

export const PRESET_NAMES = ['quick', 'full'] as const;
export type Preset = (typeof PRESET_NAMES)[number];

/** Each pair is seen about `turns` times, within the bounds on the steps. The pace is that of the default model on two cores. */
const PRESETS = {
  quick: { depth: 'head', rate: 0.004, turns: 4, steps: [20, 300], secondsAStep: 1.2 },
  full: { depth: 'stages', rate: 0.002, turns: 10, steps: [40, 1200], secondsAStep: 2.2 },
} as const;

/** To embed a held-out photo in each condition, with both models. */
const SECONDS_A_TEST = 0.17;
const SECONDS_TO_START = 15;

export const MOST_TESTED = { people: 300, photosEach: 4 };

export function recipeFor(preset: Preset, pairs: number): Recipe & { length: { steps: number } } {
  const {
    depth,
    rate,
    turns,
    steps: [fewest, most],
  } = PRESETS[preset];
  const steps = Math.min(most, Math.max(fewest, Math.round((turns * pairs) / (ADAPTING.batch / 2))));
  return { ...ADAPTING, depth, rate, restart: 1, length: { steps } };
}

/** @param last the latest retraining on this machine. Whichever preset it had, it tells how slow the machine is. */
export function expectedSeconds(preset: Preset, pairs: number, last?: Pick<Retraining, 'preset' | 'progress'>): number {
  const tested = Math.min(pairs / 2, MOST_TESTED.people * MOST_TESTED.photosEach);
  const training = recipeFor(preset, 0.75 * pairs).length.steps * PRESETS[preset].secondsAStep;
  const slowness = last?.progress.secondsAStep ? last.progress.secondsAStep / PRESETS[last.preset].secondsAStep : 1;
  return slowness * (SECONDS_TO_START + training + tested * SECONDS_A_TEST);
}

export interface RetrainingProgress {
  stage: string;
  done: number;
  total: number;
  secondsAStep: number | null;
  losses: number[];
  /** TAR at FAR 1% on held-out people with occluders pasted on. Step 0 is the model that it started from. */
  validations: { step: number; tar: number }[];
}

export interface RetrainingOutcome extends Comparison {
  /** The spot tower's pooling weights, averaged over its channels. */
  weights: Record<Age, number[]>;
  /** A held-out face to draw them on. */
  face: number;
}

export interface Retraining extends Stamp {
  id: number;
  /** The name of the model that it makes. */
  model: string;
  base: string;
  preset: Preset;
  state: 'running' | 'stopping' | 'paused' | 'cancelled' | 'done';
  /** Why it stopped by itself. */
  problem: string | null;
  progress: RetrainingProgress;
  outcome: RetrainingOutcome | null;
}

export function retrainedName(id: number): string {
  return `retrained-${id}`;
}

export interface Promotion extends Stamp {
  model: string;
}
