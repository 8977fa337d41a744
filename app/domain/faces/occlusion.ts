// The paper's section 4.1: sunglasses and masks pasted onto faces.

import type { Kind } from './condition.ts';

export const OCCLUDERS = ['sunglasses', 'mask'] as const;
export type Occluder = (typeof OCCLUDERS)[number];

/** How many templates each seed draws. The paper has 100 and 10. */
export const TEMPLATE_COUNTS: Record<Occluder, number> = { sunglasses: 100, mask: 40 };

/** `random` is the paper's: none, sunglasses or a mask, with equal chance. */
export const COVERS = ['random', ...OCCLUDERS] as const;
export type Cover = (typeof COVERS)[number];

/** Evaluation draws its templates from this seed, so that training, on any other, never sees them. */
export const TEST_SEED = 'test';

/** Draws bandanas and visors, styles that no other seed gives. */
export const UNSEEN_SEED = 'unseen';

export interface Pasting {
  cover: Cover;
  /** Decides the drawn templates and, with a file's bytes, which of them it gets. */
  seed: string;
  /** Users' transparent PNGs, which join the drawn ones. */
  own?: Record<Occluder, string[]>;
}

/** What is done to a spot before it is embedded, to measure a model under it. */
export interface Treatment {
  pasting?: Pasting;
  /** Pasting before detection also moves the landmarks, as a real mask does. The paper pastes after alignment. */
  beforeDetection?: boolean;
  /** The aligned crop is reduced to this many pixels a side, and enlarged again. */
  reduceTo?: number;
}

export const TEST_CONDITIONS = ['clean', ...COVERS, 'mask-32'] as const;
export type TestCondition = (typeof TEST_CONDITIONS)[number];

export function treatmentFor(
  condition: TestCondition,
  { beforeDetection = false, unseenStyle = false } = {},
): Treatment | undefined {
  if (condition === 'clean') return undefined;
  const [cover, reduceTo] = condition === 'mask-32' ? (['mask', 32] as const) : [condition];
  return { pasting: { cover, seed: unseenStyle ? UNSEEN_SEED : TEST_SEED }, beforeDetection, reduceTo };
}

function asKinds(seed: string): Record<Kind, Treatment | undefined> {
  return {
    clear: undefined,
    mask: { pasting: { cover: 'mask', seed } },
    sunglasses: { pasting: { cover: 'sunglasses', seed } },
    poor: { pasting: { cover: 'random', seed }, reduceTo: 32 },
  };
}

/** What makes a face of each kind out of a clear one, to calibrate on. Neither training nor evaluation has these seeds. */
export const AS_KIND = { id: asKinds('calibration id'), spot: asKinds('calibration spot') };
