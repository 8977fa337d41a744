// What a training does, as data. The presets named `paper` hold the settings of its sections 4.4 and 4.5.

export const POOLINGS = ['gap', 'gsc', 'gwp-a', 'gwp-b', 'gwp-c'] as const;
export type Pooling = (typeof POOLINGS)[number];

/** One network for both roles; two; or two that share their BN-FC-BN layer. */
export const SHARINGS = ['siamese', 'pseudo-siamese', 'shared-embedding'] as const;

/** How much of a tower is trained. The layers before that are frozen. */
export const DEPTHS = ['all', 'stages', 'last-stage', 'head'] as const;

export interface Recipe {
  /** `distil` trains the spot tower alone to embed a degraded face as it embedded the untouched one before. */
  loss: 'triplet' | 'arcface' | 'distil';
  margin: number;
  pooling: Pooling;
  towers: (typeof SHARINGS)[number];
  depth: (typeof DEPTHS)[number];
  /** `folded` keeps the statistics fixed, inside the convolutions. `live` uses each small batch's own. */
  batchNorm: 'folded' | 'live';
  /** SGD has momentum 0.9 and weight decay 0.0005. Adam's rate is relative to each tensor's size. */
  optimiser: 'sgd' | 'adam';
  rate: number;
  /** The shares of the training after which the rate falls tenfold. With none, it warms up and falls along a cosine. */
  drops: number[];
  /** The share of the training after which its cosine begins again, at half the rate. */
  restart?: number;
  batch: number;
  length: { epochs: number } | { steps: number };
}

const TRANSFER = {
  loss: 'triplet',
  margin: 0.3,
  pooling: 'gwp-c',
  towers: 'pseudo-siamese',
  depth: 'all',
  batch: 32,
} as const;

export const TRANSFER_PRESETS = {
  /** Small steps on fixed statistics, which a few thousand pairs can bear. */
  gentle: { ...TRANSFER, batchNorm: 'folded', optimiser: 'adam', rate: 0.002, drops: [], length: { epochs: 2 } },
  paper: {
    ...TRANSFER,
    batchNorm: 'live',
    optimiser: 'sgd',
    rate: 0.1,
    drops: [10 / 50, 25 / 50],
    length: { epochs: 50 },
  },
} satisfies Record<string, Recipe>;

export const PRETRAINING: Recipe = {
  loss: 'arcface',
  margin: 0.5,
  pooling: 'gsc',
  towers: 'siamese',
  depth: 'all',
  batchNorm: 'live',
  optimiser: 'sgd',
  rate: 0.1,
  drops: [50 / 140, 80 / 140, 100 / 140],
  batch: 128,
  length: { steps: 140_000 },
};

/** What makes an adapter. */
export const ADAPTING: Recipe = {
  ...TRANSFER_PRESETS.gentle,
  loss: 'distil',
  towers: 'siamese',
  depth: 'stages',
  rate: 0.006,
  length: { steps: 5000 },
  restart: 0.8,
};

const WARM_UP_STEPS = 30;

export function stepsOf({ length, batch }: Recipe, samples: number): number {
  return 'steps' in length ? length.steps : length.epochs * Math.floor(samples / batch);
}

export function restartOf({ restart = 1 }: Recipe, steps: number): number {
  return Math.round(restart * steps);
}

function alongCosine(rate: number, step: number, steps: number): number {
  const warmth = Math.min(1, (step + 1) / Math.min(WARM_UP_STEPS, steps / 10));
  return (rate * warmth * (1 + Math.cos((Math.PI * step) / steps))) / 2;
}

/** @param step counted from 0 */
export function rateAt(recipe: Recipe, step: number, steps: number): number {
  const { rate, drops } = recipe;
  const restart = restartOf(recipe, steps);
  if (drops.length > 0) return rate / 10 ** drops.filter((share) => step >= Math.round(share * steps)).length;
  return step < restart ? alongCosine(rate, step, restart) : alongCosine(rate / 2, step - restart, steps - restart);
}
