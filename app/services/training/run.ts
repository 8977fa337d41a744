// What the paper's two trainings share: their batches of labelled crops, their validation, and the finished model.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import type { Pasting, Treatment } from '../../domain/faces/occlusion.ts';
import type { Licence, NetworkSpec, Preprocessing } from '../../domain/models/models.ts';
import type { Metrics } from '../../domain/statistics/metrics.ts';
import { batches, shuffled } from '../../domain/statistics/sampling.ts';
import { idSpotTrial, type Person } from '../../domain/statistics/trials.ts';
import { percentText } from '../../domain/statistics/wording.ts';
import { stepsOf, type Recipe } from '../../domain/training/recipes.ts';
import { claimFolder } from '../../formats/files/outputs.ts';
import { checkpointIn } from '../../formats/models/checkpoints.ts';
import { saveCard, saveTowers } from '../../formats/models/trained.ts';
import type { Context } from '../context.ts';
import { counter, type Watcher } from '../jobs/define.ts';
import type { Located } from '../models/embed-files.ts';
import { runTrial } from '../models/evaluate.ts';
import { trainSteps, type History, type Saved, type TrainingPlan } from './loop.ts';
import { withFaces } from './population.ts';

const CROPS_TO_FIT_A_HEAD = 2048;

export interface Plan {
  recipe: Recipe;
  seed: string;
  /** A trained tower to go on from, or the width of a new one. */
  start: NetworkSpec | { width: number };
  preprocessing: Preprocessing;
  licence: Licence;
  training: Person[];
  /** Never trained on. The model is validated on them at the end, and every so many steps if `validateEvery` says so. */
  held: Person[];
  validateEvery?: number;
  /** The images are aligned crops already, so no face is looked for. */
  aligned?: boolean;
  pasting?: Pasting;
  /** What is done to the held people's spots. */
  validation?: Treatment;
}

export interface Trained extends History<Metrics> {
  folder: string;
  /** Photos not trained on: unreadable, with no face, or left without another of their person. */
  leftOut: number;
  /** The most accurate of the validations, whose towers were kept. */
  kept: Metrics & { step: number };
}

function identityOf({ training, held, start, ...settings }: Plan): string {
  const hash = createHash('sha256').update(
    JSON.stringify([settings, 'key' in start ? start.key : start, training.length]),
  );
  for (const person of [...training, ...held]) hash.update(JSON.stringify(person));
  return hash.digest('hex');
}

function mostAccurate<T extends Metrics>(validations: T[]): T {
  return validations.reduce((best, each) => (each.accuracy > best.accuracy ? each : best));
}

export async function runTraining(
  context: Context,
  plan: Plan,
  folder: string,
  watcher: Watcher,
  located: Located = new Map(),
): Promise<Trained> {
  const { recipe, seed, preprocessing, start } = plan;
  const { engine } = context;

  const checkpoint = checkpointIn<Saved<Metrics>>(folder, identityOf(plan));
  const resumed = checkpoint.read() !== undefined;
  if (!resumed && existsSync(join(folder, 'spot.onnx')))
    throw new Error(`${folder} already holds a model. Choose another folder.`);
  claimFolder(folder, resumed ? [] : ['id.onnx', 'card.json', 'validating']);

  const usable = async (some: Person[], fewest: number): Promise<Person[]> =>
    plan.aligned ? some : withFaces(context, some, located, fewest, counter(watcher, 'Finding faces'));
  const people = await usable(plan.training, recipe.loss === 'triplet' ? 2 : 1);
  const files = people.flatMap(({ images }) => images);
  const trial = { ...idSpotTrial(await usable(plan.held, 1)), aligned: plan.aligned };
  if (people.length < 2 || files.length < recipe.batch) {
    throw new Error(
      `There is too little to train on: ${files.length} usable photos of ${people.length} people, for batches of ${recipe.batch}.`,
    );
  }
  if (new Set(trial.spot.map(({ person }) => person)).size < 2) {
    throw new Error('There is too little to validate on: two of the people held out must have two photos each.');
  }

  const crops = (some: string[], name = '', pasting?: Pasting) =>
    pMap(
      some,
      async (file, i) =>
        engine.run('cropOne', {
          bytes: await readFile(file),
          face: located.get(file)?.face,
          name: `${name} ${i}`,
          treatment: { pasting },
        }),
      { concurrency: engine.capacity },
    );
  const steps = stepsOf(recipe, files.length);
  const samplesAt = batches(people, recipe.batch, seed);
  const loop: TrainingPlan<Metrics> = {
    recipe,
    preprocessing,
    steps,
    checkpoint,
    beginning: async () =>
      'key' in start
        ? { base: start, crops: await crops(shuffled(files, seed).slice(0, CROPS_TO_FIT_A_HEAD)) }
        : { seed, width: start.width, people: people.length },
    async batchAt(step) {
      const samples = samplesAt(step);
      const spot = await crops(
        samples.map((sample) => sample.spot),
        String(step),
        plan.pasting,
      );
      const id = recipe.loss === 'triplet' ? await crops(samples.map((sample) => sample.id)) : undefined;
      return { crops: { id, spot }, labels: samples.map(({ label }) => label) };
    },
    validateEvery: plan.validateEvery,
    async validate(towers) {
      const scratch = join(folder, 'validating');
      const model = {
        detector: await context.models.detector(),
        towers: await saveTowers(scratch, towers, preprocessing),
      };
      const { receipts, ...metrics } = await runTrial(context, model, trial, { located, treatment: plan.validation });
      await rm(scratch, { recursive: true });
      return metrics;
    },
    improves: (validations) => mostAccurate(validations) === validations.at(-1),
  };
  const { losses, validations, kept: towers } = await trainSteps(context, loop, watcher);

  const kept = mostAccurate(validations);
  await saveTowers(folder, towers, preprocessing);
  await saveCard(folder, {
    licence: plan.licence,
    preprocessing,
    accuracy: `${percentText(kept.accuracy)} on ${trial.id.length} people held out of its training`,
    base: 'key' in start ? start.key : `random weights, width ${start.width}`,
    data: { people: people.length, photos: files.length, pasted: plan.pasting?.cover ?? 'nothing' },
    recipe: { ...recipe, seed, steps },
    validation: kept,
  });
  const leftOut = plan.training.reduce((sum, { images }) => sum + images.length, 0) - files.length;
  return { folder, leftOut, losses, validations, kept };
}
