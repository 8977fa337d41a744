// The loop that every training shares: batches, checkpoints, validation, and the finished model.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import type { Role } from '../../domain/faces.ts';
import type { Metrics } from '../../domain/metrics.ts';
import type { Licence, NetworkSpec, Preprocessing } from '../../domain/models.ts';
import type { Pasting, Treatment } from '../../domain/occlusion.ts';
import { rateAt, stepsOf, type Recipe } from '../../domain/recipes.ts';
import { batches, shuffled } from '../../domain/sampling.ts';
import { idSpotTrial, type Person } from '../../domain/trials.ts';
import { percentText } from '../../domain/wording.ts';
import type { TrainerSpec, TrainerState } from '../../engine/train/trainer.ts';
import { checkpointIn } from '../../store/checkpoints.ts';
import { saveCard, saveTowers } from '../../store/models/trained.ts';
import { findFaces, type Located } from '../embed-files.ts';
import { runTrial } from '../evaluate.ts';
import type { Context } from '../workbench.ts';

const CHECKPOINT_EVERY_MS = 60_000;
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

export interface Watcher {
  /** Stops the training after the step under way, with a checkpoint. */
  signal?: AbortSignal;
  onProgress?: (stage: string, done: number, total: number, detail?: string) => void;
}

export interface Trained {
  folder: string;
  /** Photos not trained on: unreadable, with no face, or left without another of their person. */
  leftOut: number;
  losses: number[];
  /** The towers kept are those of the most accurate of these. */
  validations: (Metrics & { step: number })[];
  kept: Metrics & { step: number };
}

interface State extends Pick<Trained, 'losses' | 'validations'> {
  trainer: TrainerState;
  best?: Record<Role, Uint8Array>;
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

/** The people, less their images in which no face is found. */
async function withFaces(
  context: Context,
  people: Person[],
  located: Located,
  fewest: number,
  { onProgress }: Watcher,
): Promise<Person[]> {
  const jobs = people.flatMap(({ images }) => images.filter((file) => !located.has(file)).map((file) => ({ file })));
  await findFaces(context, await context.models.detector(), jobs, { pick: 'central', located }, (...now) =>
    onProgress?.('Finding faces', ...now),
  );
  return people
    .map(({ name, images }) => ({ name, images: images.filter((file) => located.get(file)?.face) }))
    .filter(({ images }) => images.length >= fewest);
}

export async function runTraining(
  context: Context,
  plan: Plan,
  folder: string,
  watcher: Watcher,
  located: Located = new Map(),
): Promise<Trained> {
  const { recipe, seed, preprocessing, start } = plan;
  const { engine, trainingEngine } = context;

  const checkpoint = checkpointIn<State>(folder, identityOf(plan));
  const saved = checkpoint.read();
  if (!saved && existsSync(join(folder, 'spot.onnx')))
    throw new Error(`${folder} already holds a model. Choose another folder.`);

  const usable = async (some: Person[], fewest: number): Promise<Person[]> =>
    plan.aligned ? some : withFaces(context, some, located, fewest, watcher);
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
  const beginning = async (): Promise<TrainerSpec['from']> =>
    'key' in start
      ? { base: start, crops: await crops(shuffled(files, seed).slice(0, CROPS_TO_FIT_A_HEAD)) }
      : { seed, width: start.width, people: people.length };
  await trainingEngine.run('startTraining', {
    recipe,
    preprocessing,
    backend: engine.backend,
    from: saved?.trainer ?? (await beginning()),
  });

  const { losses = [], validations = [] } = saved ?? {};
  let best = saved?.best;
  const save = async (): Promise<void> =>
    checkpoint.write({ losses, validations, best, trainer: await trainingEngine.run('saveTraining', undefined) });

  async function validate(): Promise<void> {
    const [towers, scratch] = [await trainingEngine.run('exportTowers', undefined), join(folder, 'validating')];
    const model = {
      detector: await context.models.detector(),
      towers: await saveTowers(scratch, towers, preprocessing),
    };
    const { receipts, ...metrics } = await runTrial(context, model, trial, { located, treatment: plan.validation });
    await rm(scratch, { recursive: true });
    validations.push({ step: losses.length, ...metrics });
    if (mostAccurate(validations).step === losses.length) best = towers;
  }

  const [steps, batchAt] = [stepsOf(recipe, files.length), batches(people, recipe.batch, seed)];
  for (let step = losses.length, due = Date.now() + CHECKPOINT_EVERY_MS; step < steps; step++) {
    if (watcher.signal?.aborted) {
      await save();
      throw new Error(`Stopped after step ${step} of ${steps}. The same command goes on from there.`);
    }
    const samples = batchAt(step);
    const spot = await crops(
      samples.map((sample) => sample.spot),
      String(step),
      plan.pasting,
    );
    const id = recipe.loss === 'triplet' ? await crops(samples.map((sample) => sample.id)) : undefined;
    const rate = rateAt(recipe, step, steps);
    const loss = await trainingEngine.run('trainStep', {
      crops: { id, spot },
      labels: samples.map(({ label }) => label),
      rate,
      step,
    });
    if (!Number.isFinite(loss)) {
      throw new Error(
        `The loss diverged at step ${step + 1}, at a rate of ${rate.toPrecision(2)}. No model was written. Try a lower rate.`,
      );
    }
    losses.push(loss);
    watcher.onProgress?.('Training', losses.length, steps, `loss ${loss.toFixed(3)}`);
    if (losses.length === steps || losses.length % (plan.validateEvery ?? steps) === 0) await validate();
    if (Date.now() < due && losses.length < steps) continue;
    await save();
    due = Date.now() + CHECKPOINT_EVERY_MS;
  }

  const kept = mostAccurate(validations);
  await saveTowers(folder, best!, preprocessing);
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
