// The paper's section 4.4.
import { resolve } from 'node:path';
import { z } from 'zod';
import type { Licence, Preprocessing } from '../../domain/models/models.ts';
import { splitPeople } from '../../domain/statistics/sampling.ts';
import { PRETRAINING } from '../../domain/training/recipes.ts';
import { readTrainingPeople } from '../../formats/datasets/people.ts';
import { defineJob } from '../jobs/define.ts';
import { FLAG, ID } from '../shared/fields.ts';
import { PATH } from '../shared/grants.ts';
import { POPULATION, RECIPE_CHANGES, recipeFrom, SEED } from './fields.ts';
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

const REQUEST = {
  ...POPULATION,
  changes: RECIPE_CHANGES,
  seed: SEED,
  width: z.number().positive(),
  validateEvery: ID,
  aligned: FLAG,
  output: PATH,
};

/** Trains a MobileFaceNet from random weights with ArcFace, and keeps the checkpoint that validates best. */
export const pretrain = defineJob(
  { kind: 'training' },
  'administer',
  REQUEST,
  async (context, request, watcher): Promise<Trained> => {
    const recipe = recipeFrom(PRETRAINING, request.changes);
    const { seed, width, validateEvery, aligned, output } = request;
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
  },
);
