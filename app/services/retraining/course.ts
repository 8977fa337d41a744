// A retraining from its plan to its model: distillation and the triplet loss, the test, and a calibration.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { carriedOver, FEWEST_PEOPLE, peopleIn, type Sitting } from '../../domain/calibration.ts';
import { compareModels, scoresOf, tarAt, type Age } from '../../domain/comparison.ts';
import { found } from '../../domain/errors.ts';
import { leaning, towerKeys, type Model, type Recogniser } from '../../domain/models.ts';
import { treatmentFor } from '../../domain/occlusion.ts';
import {
  MOST_TESTED,
  type Retraining,
  type RetrainingOutcome,
  type RetrainingProgress,
} from '../../domain/retraining.ts';
import { verdictText } from '../../domain/retraining-wording.ts';
import { checkpointIn } from '../../store/checkpoints.ts';
import { ownCalibrationPath, saveCalibration } from '../../store/models/calibrations.ts';
import { saveCard, saveTowers } from '../../store/models/trained.ts';
import type { RetrainingPlan } from '../../store/retrainings.ts';
import { embedPortraits, sit, type Portrait } from '../calibrate.ts';
import { embeddingsOf } from '../embeddings.ts';
import { lessonBatches, type Example, type Syllabus } from '../training/lessons.ts';
import { trainSteps, type Saved, type Watcher } from '../training/loop.ts';
import { MOST_PHOTOS_A_PERSON } from '../training/population.ts';
import type { Context } from '../workbench.ts';
import { folderOf } from './jobs.ts';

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

async function syllabusOf(context: Context, base: Model, { training, pairs }: RetrainingPlan): Promise<Syllabus> {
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

async function calibrationFor(context: Context, base: Model, { before, after }: Record<Age, Sitting>) {
  if (base.calibration) return carriedOver(base.calibration, before, after);
  return peopleIn(after) < FEWEST_PEOPLE ? null : context.engine.run('calibrate', after);
}

export async function retrain(
  context: Context,
  job: Retraining,
  watcher: Watcher,
  report: (changes: Partial<RetrainingProgress>) => void,
): Promise<RetrainingOutcome> {
  const [plan, folder] = [context.read((store) => store.retrainings.plan(job.id)), folderOf(context, job.id)];
  const base = await context.models.model(job.base);
  const { recipe, held } = plan;
  const { spot: teacher } = base.towers;
  if (teacher.key !== plan.teacher)
    throw new Error(`The model ${job.base} has changed since this retraining began. Start a new one.`);
  const [scratch, { preprocessing }] = [join(folder, 'training'), teacher];
  const progress = (stage: string) => watcher.onProgress?.bind(undefined, stage);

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
      batchAt: lessonBatches(context, await syllabusOf(context, base, plan), recipe.batch),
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

  const [towers, tested] = [await saved(kept.spot, folder), portraitsOf(context, held.slice(0, MOST_TESTED.people))];
  const id = await sit(context, base, 'id', tested, progress('Testing ID photos'));
  const sittings = {
    before: { id, spot: await sit(context, base, 'spot', tested, progress('Testing the old model')) },
    after: { id, spot: await sit(context, { ...base, towers }, 'spot', tested, progress('Testing the new model')) },
  };
  const comparison = compareModels(sittings);
  const calibration = await calibrationFor(context, base, sittings);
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
