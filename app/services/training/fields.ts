// What the calls that train a model, or prepare data for that, take.
import { z } from 'zod';
import { COVERS } from '../../domain/faces/occlusion.ts';
import { DEPTHS, POOLINGS, SHARINGS, type Recipe } from '../../domain/training/recipes.ts';
import { FLAG, ID } from '../shared/fields.ts';
import { PATH } from '../shared/grants.ts';

export const SEED = z.string().regex(/^\d+$/);

/** A folder with one subfolder a person. */
export const POPULATION = { folder: PATH, exclude: PATH.optional(), everyone: FLAG };

export const PASTING = {
  cover: z.enum(COVERS),
  seed: SEED,
  /** A folder whose `sunglasses` and `masks` subfolders hold transparent PNGs. */
  templates: PATH.optional(),
};

/** What a user may change of a preset. */
export const RECIPE_CHANGES = z
  .strictObject({
    epochs: ID,
    steps: ID,
    batch: ID,
    rate: z.number().positive(),
    pooling: z.enum(POOLINGS),
    towers: z.enum(SHARINGS),
    depth: z.enum(DEPTHS),
  })
  .partial();

export function recipeFrom(preset: Recipe, { steps, epochs, ...changes }: z.infer<typeof RECIPE_CHANGES>): Recipe {
  const length = steps ? { steps } : epochs ? { epochs } : preset.length;
  return {
    ...preset,
    ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)),
    length,
  };
}
