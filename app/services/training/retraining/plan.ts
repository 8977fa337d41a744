// A retraining's plan is frozen when it is made.
import { found } from '../../../domain/shared/errors.ts';
import { byKey } from '../../../domain/shared/keyed.ts';
import { splitPairs } from '../../../domain/training/pairs.ts';
import {
  expectedSeconds,
  PRESET_NAMES,
  recipeFor,
  type Preset,
  type Retraining,
} from '../../../domain/training/retraining.ts';
import type { Context } from '../../context.ts';
import { describeRetraining } from '../../models/retrained.ts';
import { defineCall } from '../../shared/call.ts';
import { ID } from '../../shared/fields.ts';
import { trainingSet } from '../pairs/labelling.ts';

/** Of each person, this many faces are checked against everybody else's for a second entry of the same person. */
const FACES_COMPARED = 2;
const FEWEST_PEOPLE_A_SIDE = 2;

export const NOT_BEGUN = 'Waiting';

export const listRetrainings = defineCall('administer', {}, (context): Retraining[] =>
  context.read((store) => store.retrainings.list().map((row) => describeRetraining(store, row))),
);

export const getRetraining = defineCall(
  'administer',
  { retrainingId: ID },
  (context, { retrainingId: id }): Retraining =>
    context.read((store) => describeRetraining(store, found(store.retrainings.get(id), 'retraining'))),
);

/** How many seconds each preset should take on the pairs as they stand. */
export const expectedTimes = defineCall('administer', {}, (context): Record<Preset, number> => {
  const pairs = context.read((store) => store.pairs.list()).filter(({ label }) => label === 'same').length;
  const last = listRetrainings(context, {}).find(({ progress }) => progress.secondsAStep);
  return byKey(PRESET_NAMES, (preset) => expectedSeconds(preset, pairs, last));
});

export async function planRetraining(context: Context, preset: Preset): Promise<number> {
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
