// A retraining is a stored job. Its plan is frozen when it is made, and any process can pause, cancel or resume it.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { found } from '../../../domain/shared/errors.ts';
import { byKey } from '../../../domain/shared/keyed.ts';
import { splitPairs } from '../../../domain/training/pairs.ts';
import {
  expectedSeconds,
  PRESET_NAMES,
  recipeFor,
  retrainedName,
  type Preset,
  type Retraining,
} from '../../../domain/training/retraining.ts';
import { retrainedModelsIn } from '../../../formats/files/workspace-layout.ts';
import type { RetrainingRow } from '../../../store/training/retrainings.ts';
import { isAlive } from '../../shared/runners.ts';
import type { Context } from '../../workbench.ts';
import { trainingSet } from '../pairs/labelling.ts';

/** Of each person, this many faces are checked against everybody else's for a second entry of the same person. */
const FACES_COMPARED = 2;
const FEWEST_PEOPLE_A_SIDE = 2;

export const NOT_BEGUN = 'Waiting';

export function folderOf({ settings }: Context, id: number): string {
  return join(retrainedModelsIn(settings.workspace), retrainedName(id));
}

export function describe({ runner, request, ...row }: RetrainingRow): Retraining {
  const stopped = request === 'cancel' ? 'cancelled' : 'paused';
  const state = row.outcome ? 'done' : !isAlive(runner) ? stopped : request ? 'stopping' : 'running';
  const crashed = state === 'paused' && runner !== null;
  const problem = crashed ? 'It was interrupted, and goes on from its last checkpoint.' : row.problem;
  return { ...row, problem, state, model: retrainedName(row.id) };
}

export function listRetrainings(context: Context): Retraining[] {
  context.permit('administer');
  return context.read((store) => store.retrainings.list().map(describe));
}

export function getRetraining(context: Context, id: number): Retraining {
  context.permit('administer');
  return context.read((store) => describe(found(store.retrainings.get(id), 'retraining')));
}

/** How many seconds each preset should take on the pairs as they stand. */
export function expectedTimes(context: Context): Record<Preset, number> {
  context.permit('administer');
  const pairs = context.read((store) => store.pairs.list()).filter(({ label }) => label === 'same').length;
  const last = listRetrainings(context).find(({ progress }) => progress.secondsAStep);
  return byKey(PRESET_NAMES, (preset) => expectedSeconds(preset, pairs, last));
}

export async function createRetraining(context: Context, preset: Preset): Promise<number> {
  context.permit('administer');
  const model = await context.models.model();
  const { faces, pairs: labelled, people, embeddings } = await trainingSet(context, model);
  const compared = people.map((own) => own.slice(0, FACES_COMPARED).map((face) => embeddings.get(face)!));
  const alike = await context.engine.run('lookAlikes', compared);
  const sides = splitPairs(people, alike, new Map(faces.map(({ faceId, side }) => [faceId, side])));

  const [training = 0, held = 0] = [sides.training, sides.held].map(
    (side) => side.filter(({ length }) => length > 1).length,
  );
  if (Math.min(training, held) < FEWEST_PEOPLE_A_SIDE) {
    throw new Error(
      `There are too few pairs: those of ${training} people to train on and of ${held} to test on. It takes 8 people to start, and about 120 to tell whether a model is better.`,
    );
  }
  const trained = new Set(sides.training.flat());
  const pairs = labelled
    .filter(({ label, idFace }) => label === 'same' && trained.has(idFace))
    .map(({ idFace, spotFace }): [number, number] => [idFace, spotFace]);
  const plan = { ...sides, pairs, recipe: recipeFor(preset, pairs.length), teacher: model.towers.spot.key };
  const progress = {
    stage: NOT_BEGUN,
    done: 0,
    total: plan.recipe.length.steps,
    secondsAStep: null,
    losses: [],
    validations: [],
  };
  return context.write((store, stamp, log) => {
    for (const side of ['training', 'held'] as const)
      for (const face of sides[side].flat()) store.pairs.setSide(face, side);
    const id = store.retrainings.add(preset, model.name, plan, progress, stamp);
    log('retraining', { retraining: id });
    return id;
  });
}

/** A cancelled retraining's files go as soon as nothing writes to them. */
export function tidyUp(context: Context, id: number): void {
  if (getRetraining(context, id).state === 'cancelled') rmSync(folderOf(context, id), { recursive: true, force: true });
}

/** The runner, in whichever process, stops after its step. */
export function stopRetraining(context: Context, id: number, request: 'pause' | 'cancel'): void {
  context.permit('administer');
  context.write((store, _, log) => {
    const row = found(store.retrainings.get(id), 'retraining');
    if (row.outcome) throw new Error('This retraining has finished.');
    if (row.request === 'cancel' || row.request === request) return;
    store.retrainings.setRequest(id, request);
    log(request === 'pause' ? 'retraining-paused' : 'retraining-cancelled', { retraining: id });
  });
  tidyUp(context, id);
}
