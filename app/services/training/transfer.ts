// The paper's section 4.5.
import { join, resolve } from 'node:path';
import { treatmentFor } from '../../domain/faces/occlusion.ts';
import { soleNetwork } from '../../domain/models/models.ts';
import { splitPeople } from '../../domain/statistics/sampling.ts';
import type { Recipe } from '../../domain/training/recipes.ts';
import { readTrainingPeople, type Population } from '../../formats/datasets/people.ts';
import type { Located } from '../models/embed-files.ts';
import type { Context } from '../workbench.ts';
import type { Watcher } from './loop.ts';
import { pastingFor, type PastingRequest } from './occlude.ts';
import { capped, FOLDS } from './population.ts';
import { runTraining, type Trained } from './run.ts';

export interface TransferRequest extends Population, PastingRequest {
  recipe: Recipe;
  output: string;
  /** Trains once for each of the five folds, into a subfolder each, instead of for the first alone. */
  crossValidate?: boolean;
}

/** Trains the model in use further, on four fifths of the people, and validates it on the rest. */
export async function transfer(
  context: Context,
  request: TransferRequest,
  watcher: Watcher,
  located: Located = new Map(),
): Promise<Trained[]> {
  context.permit('administer');
  const { recipe, seed, cover, crossValidate } = request;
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
