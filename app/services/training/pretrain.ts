// The paper's section 4.4.
import { resolve } from 'node:path';
import type { Licence, Preprocessing } from '../../domain/models/models.ts';
import { splitPeople } from '../../domain/statistics/sampling.ts';
import type { Recipe } from '../../domain/training/recipes.ts';
import { readTrainingPeople, type Population } from '../../formats/datasets/people.ts';
import type { Context } from '../workbench.ts';
import type { Watcher } from './loop.ts';
import { FOLDS } from './population.ts';
import { runTraining, type Trained } from './run.ts';

/** A fifth of the people are held out, but no more than about this many. */
const MOST_HELD = 500;

const PREPROCESSING: Preprocessing = { channels: 'rgb', mean: 127.5, deviation: 128 };

const LICENCE: Licence = {
  name: 'Your own model',
  terms: 'It was trained from random weights, so only the terms of its training photos apply.',
  url: 'about:blank',
  researchOnly: false,
};

export interface PretrainingRequest extends Population {
  recipe: Recipe;
  seed: string;
  width: number;
  validateEvery: number;
  aligned?: boolean;
  output: string;
}

/** Trains a MobileFaceNet from random weights with ArcFace, and keeps the checkpoint that validates best. */
export async function pretrain(context: Context, request: PretrainingRequest, watcher: Watcher): Promise<Trained> {
  context.permit('administer');
  const { recipe, seed, width, validateEvery, aligned, output } = request;
  const people = await readTrainingPeople(request);
  const split = splitPeople(people, Math.max(FOLDS, Math.ceil(people.length / MOST_HELD)), 0, seed);
  const plan = {
    recipe,
    seed,
    start: { width },
    preprocessing: PREPROCESSING,
    licence: LICENCE,
    validateEvery,
    aligned,
    ...split,
  };
  return runTraining(context, plan, resolve(output), watcher);
}
