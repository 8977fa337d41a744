// The paper's section 4.5.
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { treatmentFor } from '../../domain/faces/occlusion.ts';
import { soleNetwork } from '../../domain/models/models.ts';
import { keysOf } from '../../domain/shared/keyed.ts';
import { splitPeople } from '../../domain/statistics/sampling.ts';
import { TRANSFER_PRESETS } from '../../domain/training/recipes.ts';
import { readTrainingPeople } from '../../formats/datasets/people.ts';
import type { Context } from '../context.ts';
import { defineJob, type Watcher } from '../jobs/define.ts';
import type { Located } from '../models/embed-files.ts';
import type { InputOf } from '../shared/call.ts';
import { FLAG } from '../shared/fields.ts';
import { PATH } from '../shared/grants.ts';
import { PASTING, POPULATION, RECIPE_CHANGES, recipeFrom } from './fields.ts';
import { pastingFor } from './occlude.ts';
import { capped, FOLDS } from './population.ts';
import { runTraining, type Trained } from './run.ts';

const REQUEST = {
  ...POPULATION,
  ...PASTING,
  preset: z.enum(keysOf(TRANSFER_PRESETS)),
  changes: RECIPE_CHANGES,
  output: PATH,

  /** Trains once for each of the five folds, into a subfolder each, instead of for the first alone. */
  crossValidate: FLAG,
};

/** Trains the model in use further, on four fifths of the people, and validates it on the rest. */
export async function transfer(
  context: Context,
  request: InputOf<typeof REQUEST>,
  watcher: Watcher,
  located: Located = new Map(),
): Promise<Trained[]> {
  const recipe = recipeFrom(TRANSFER_PRESETS[request.preset], request.changes);
  const { seed, cover, crossValidate } = request;
  const model = await context.models.forThePaper();

  const people = (await readTrainingPeople(request)).filter(({ images }) => images.length > 1).map(capped);
  const start = soleNetwork(model);
  const pasting = pastingFor(request);

  const results: Trained[] = [];
  for (let fold = 0; fold < (crossValidate ? FOLDS : 1); fold++) {
    const split = splitPeople(people, FOLDS, fold, seed);
    const plan = {
      recipe,
      seed,
      start,
      preprocessing: start.preprocessing,
      licence: model.licence,
      pasting,
      validation: treatmentFor(cover),
      ...split,
    };
    results.push(
      await runTraining(
        context,
        plan,
        join(resolve(request.output), crossValidate ? `fold-${fold + 1}` : ''),
        watcher,
        located,
      ),
    );
  }
  return results;
}

export const train = defineJob({ kind: 'training' }, 'administer', REQUEST, transfer);
