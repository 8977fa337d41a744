// A retraining from its plan to its model: distillation and the triplet loss, the test, and a calibration.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { treatmentFor } from '../../../domain/faces/occlusion.ts';
import { leaning, towerKeys, type Model, type Recogniser } from '../../../domain/models/models.ts';
import { found } from '../../../domain/shared/errors.ts';
import { carriedOver, FEWEST_PEOPLE, peopleIn, type CalibrationSet } from '../../../domain/statistics/calibration.ts';
import { compareModels, scoresOf, tarAt, type Age } from '../../../domain/training/comparison.ts';
import { verdictText } from '../../../domain/training/retraining-wording.ts';
import {
  MOST_TESTED,
  type Retraining,
  type RetrainingOutcome,
  type RetrainingProgress,
} from '../../../domain/training/retraining.ts';
import { ownCalibrationPath, saveCalibration } from '../../../formats/models/calibrations.ts';
import { checkpointIn } from '../../../formats/models/checkpoints.ts';
import { saveCard, saveTowers } from '../../../formats/models/trained.ts';
import type { RetrainingPlan } from '../../../store/training/retrainings.ts';
import type { Context } from '../../context.ts';
import { counter, type Watcher } from '../../jobs/define.ts';
import { embeddingsOf } from '../../models/embeddings.ts';
import { retrainingFolder } from '../../models/retrained.ts';
import { embedCalibrationSet, embedPortraits, type Portrait } from '../calibrate.ts';
import { distillationBatches, type DistillationData, type Example } from '../distillation.ts';
import { trainSteps, type Saved } from '../loop.ts';
import { MOST_PHOTOS_A_PERSON } from '../population.ts';

const CURVE = { points: 8, people: 100, far: 0.01 };
const SEED = 'retraining';

function exampleOf(context: Context, faceId: number): Example {
  const face = context.read((store) => found(store.faces.get(faceId), 'face'));
  return { face, file: context.originals.path(face.picture), covered: face.condition?.covering !== 'clear' };
}

function portraitsOf(context: Context, people: number[][]): Portrait[] {
  return people.flatMap((faces, person) =>
    faces
      .slice(0, MOST_TESTED.photosEach)
      .map((face) => ({ ...exampleOf(context, face), person: String(person), photo: String(face) })),
  );
}

async function distillationDataOf(
  context: Context,
  base: Model,
  { training, pairs }: RetrainingPlan,
): Promise<DistillationData> {
  const ids = await embeddingsOf(
    context,
    pairs.map(([idFace]) => idFace),
    base.towers.id,
  );
  const labels = new Map(training.flatMap((faces, label) => faces.map((face) => [face, label])));
  return {
    seed: SEED,
    pasting: { seed: SEED },
    detector: base.detector,
    teacher: base.towers.spot,
    people: training.map((faces) => faces.slice(0, MOST_PHOTOS_A_PERSON).map((face) => exampleOf(context, face))),
    pairs: pairs.map(([, spot], i) => ({ spot: exampleOf(context, spot), id: ids[i]!, label: labels.get(spot)! })),
  };
}

async function calibrationFor(context: Context, base: Model, { before, after }: Record<Age, CalibrationSet>) {
  if (base.calibration) return carriedOver(base.calibration, before, after);
  return peopleIn(after) < FEWEST_PEOPLE ? null : context.engine.run('calibrate', { ...after, hasTwoTowers: true });
}

export async function retrain(
  context: Context,
  job: Retraining,
  watcher: Watcher,
  report: (changes: Partial<RetrainingProgress>) => void,
): Promise<RetrainingOutcome> {
  const plan = context.read((store) => store.retrainings.plan(job.id));
  const folder = retrainingFolder(context, job.id);
  const base = await context.models.model(job.base);
  const { recipe, held } = plan;
  const { spot: teacher } = base.towers;
  if (teacher.key !== plan.teacher)
    throw new Error(`The model ${job.base} has changed since this retraining began. Start a new one.`);
  const scratch = join(folder, 'training');
  const { preprocessing } = teacher;
  const progress = (stage: string) => counter(watcher, stage);

  const idTower = await context.engine.run('convert', base.towers.id);
  async function saved(spot: Uint8Array, into: string): Promise<Recogniser['towers']> {
    const towers = await saveTowers(into, { id: idTower, spot }, preprocessing);
    return teacher.forPlain ? leaning(towers, teacher.leaningRule) : towers;
  }

  const watched = portraitsOf(context, held.slice(0, CURVE.people));
  const ids = await embedPortraits(context, base, 'id', watched, undefined, progress('Preparing'));
  async function tarOf(towers: Recogniser['towers']): Promise<number> {
    const spots = await embedPortraits(context, { ...base, towers }, 'spot', watched, treatmentFor('random'));
    return tarAt(scoresOf(ids, spots), CURVE.far);
  }
  const start = { step: 0, tar: await tarOf(base.towers) };

  let first: { at: number; step: number } | undefined;
  const { kept } = await trainSteps(
    context,
    {
      recipe,
      preprocessing,
      steps: recipe.length.steps,
      checkpoint: checkpointIn<Saved<{ tar: number }>>(scratch, job.model),
      beginning: async () => ({ teacher }),
      batchAt: distillationBatches(context, await distillationDataOf(context, base, plan), recipe.batch),
      validateEvery: Math.ceil(recipe.length.steps / CURVE.points),
      validate: async ({ spot }) => ({ tar: await tarOf(await saved(spot, scratch)) }),
      onStep({ losses, validations }) {
        first ??= { at: performance.now(), step: losses.length };
        const secondsAStep = (performance.now() - first.at) / 1000 / (losses.length - first.step) || null;
        report({
          secondsAStep,
          losses: losses.map((loss) => Number(loss.toPrecision(3))),
          validations: [start, ...validations],
        });
      },
    },
    watcher,
  );

  const towers = await saved(kept.spot, folder);
  const tested = portraitsOf(context, held.slice(0, MOST_TESTED.people));
  const id = await embedCalibrationSet(context, base, 'id', tested, progress('Testing ID photos'));
  const calibrationSets = {
    before: { id, spot: await embedCalibrationSet(context, base, 'spot', tested, progress('Testing the old model')) },
    after: {
      id,
      spot: await embedCalibrationSet(context, { ...base, towers }, 'spot', tested, progress('Testing the new model')),
    },
  };
  const comparison = compareModels(calibrationSets);
  const calibration = await calibrationFor(context, base, calibrationSets);
  if (calibration) await saveCalibration(ownCalibrationPath(folder), { ...calibration, towers: towerKeys(towers) });
  const [before = [], after = []] = await Promise.all(
    [teacher, towers.spot].map((tower) => context.engine.run('averageWeights', tower)),
  );

  await saveCard(folder, {
    base: teacher.key,
    licence: base.licence,
    preprocessing,
    leaning: teacher.forPlain !== undefined,
    leaningRule: teacher.leaningRule,
    accuracy: verdictText(comparison, job.base),
    data: { people: plan.training.length, pairs: plan.pairs.length, heldOut: held.length },
    recipe,
    trainedOn: base.trainedOn.join(' ') || undefined,
  });
  await rm(scratch, { recursive: true });
  return { ...comparison, weights: { before, after }, face: held[0]![0]! };
}
