// Makes an adapter: distils a model's spot tower to see past occlusion and low resolution. It needs no labels, but
// holds a fifth of the people out to validate and calibrate on.
import { hash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { TEST_CONDITIONS, treatmentFor, type TestCondition } from '../../domain/faces/occlusion.ts';
import { soleNetwork, type Model } from '../../domain/models/models.ts';
import { count } from '../../domain/shared/wording.ts';
import { FEWEST_PEOPLE } from '../../domain/statistics/calibration.ts';
import { isMeasurablyWorse, type Metrics } from '../../domain/statistics/metrics.ts';
import { splitPeople } from '../../domain/statistics/sampling.ts';
import { idSpotTrial } from '../../domain/statistics/trials.ts';
import { percentText } from '../../domain/statistics/wording.ts';
import { ADAPTING, restartOf, stepsOf } from '../../domain/training/recipes.ts';
import { fingerprint, readTrainingPeople } from '../../formats/datasets/people.ts';
import { claimFolder, outsideWorkspaces } from '../../formats/files/outputs.ts';
import { ADAPTED, adaptedTowers, adapterPath, differenceIn, saveDifference } from '../../formats/models/adapters.ts';
import { ownCalibrationPath, saveCalibration } from '../../formats/models/calibrations.ts';
import { checkpointIn } from '../../formats/models/checkpoints.ts';
import { readCard, saveCard } from '../../formats/models/trained.ts';
import { counter, defineJob } from '../jobs/define.ts';
import type { Embedded, Located } from '../models/embed-files.ts';
import { runTrial } from '../models/evaluate.ts';
import { PATH } from '../shared/grants.ts';
import { measureCalibration } from './calibrate.ts';
import { distillationBatches } from './distillation.ts';
import { POPULATION, RECIPE_CHANGES, recipeFrom, SEED } from './fields.ts';
import { trainSteps, type Saved } from './loop.ts';
import { capped, examplesOf, FOLDS } from './population.ts';

const FEWEST_SPOTS = 20;

const REQUEST = {
  ...POPULATION,
  changes: RECIPE_CHANGES,
  seed: SEED,

  /** Without one, the adapter is put to use on this machine. */
  output: PATH.optional(),
  /** The folder of an adapter to the same model, which is then trained further. */
  from: PATH.optional(),
};

export interface Adapted {
  model: string;
  folder: string;
  /** It was meant to be installed, but is worse than its base, so it is in a folder that nothing reads. */
  setAside: boolean;
  /** On the people held out. */
  figures: { condition: TestCondition; before: Metrics; after: Metrics }[];
}

/** The adapter that a training goes on from: its spot tower, the people that it has seen, and its recipes. */
async function earlierRound(base: Model, folder: string) {
  const card = readCard(folder);
  if (card?.base !== base.towers.spot.key || !existsSync(differenceIn(folder)))
    throw new Error(`${folder} holds no adapter to ${base.name}.`);
  const { spot } = await adaptedTowers(base, folder);
  return { spot, trainedOn: card.trainedOn?.split(' ') ?? [], recipe: card.recipe };
}

export const adapt = defineJob(
  { kind: 'training' },
  'administer',
  REQUEST,
  async (context, request, watcher): Promise<Adapted> => {
    const { seed } = request;
    const base = await context.models.stock();
    const earlier = request.from === undefined ? undefined : await earlierRound(base, request.from);
    // A further round is itself the restart.
    const recipe = { ...recipeFrom(ADAPTING, request.changes), ...(earlier && { restart: undefined }) };
    const { detector } = base;
    const teacher = soleNetwork(base);
    const folder = request.output
      ? outsideWorkspaces(request.output)
      : adapterPath(context.settings.installedModels, base.name);
    if (readCard(folder))
      throw new Error(`${folder} already holds an adapter or a model. Remove it, or choose another folder.`);
    const split = splitPeople((await readTrainingPeople(request)).map(capped), FOLDS, 0, seed);
    const seen = new Set(earlier?.trainedOn);
    const held = split.held.filter(({ name }) => !seen.has(fingerprint(name)));
    const trial = idSpotTrial(held);
    if (held.length < FEWEST_PEOPLE || trial.spot.length < FEWEST_SPOTS) {
      throw new Error(
        `An adapter needs photos of at least ${count(FOLDS * FEWEST_PEOPLE, 'person', 'people')}, a fifth of them with several, since a fifth are held out to calibrate it.`,
      );
    }

    const located: Located = new Map();
    const people = await examplesOf(context, split.training, located, watcher);
    const photos = people.flat().length;
    const progress = (stage: string) => counter(watcher, stage);
    const steps = stepsOf(recipe, photos);
    const plan = hash('sha256', JSON.stringify([recipe, seed, teacher.key, detector.key, split, earlier?.spot.key]));
    const checkpoint = checkpointIn<Saved<object>>(join(folder, 'training'), plan);
    if (request.output && !checkpoint.read()) claimFolder(folder, ['difference.bin', 'calibration.json', 'training']);
    const { losses, kept } = await trainSteps(
      context,
      {
        recipe,
        checkpoint,
        preprocessing: teacher.preprocessing,
        steps,
        beginning: async () => ({ teacher: earlier?.spot ?? teacher }),
        batchAt: distillationBatches(
          context,
          { seed: earlier ? `${seed} ${earlier.spot.key}` : seed, detector, teacher, pasting: { seed }, people },
          recipe.batch,
          earlier ? 0 : restartOf(recipe, steps),
        ),
        validate: async () => ({}),
      },
      watcher,
    );
    await saveDifference(folder, await context.engine.run('packAdapter', { base: teacher, trained: kept.spot }));

    const trainedOn = [...seen.union(new Set(split.training.map(({ name }) => fingerprint(name))))].toSorted();
    const leaningRule = 2;
    const adapted = { detector, trainedOn, towers: await adaptedTowers(base, folder, leaningRule) };
    const figures: Adapted['figures'] = [];
    const ids = new Map<string, Embedded[]>();
    for (const condition of TEST_CONDITIONS) {
      const measured = async (model: Pick<Model, 'detector' | 'towers'>): Promise<Metrics> => {
        const reading = { located, treatment: treatmentFor(condition) };
        const { receipts, ...metrics } = await runTrial(context, model, trial, reading, progress('Validating'), ids);
        return metrics;
      };
      figures.push({ condition, before: await measured(base), after: await measured(adapted) });
    }
    const calibration = await measureCalibration(context, adapted, request, progress('Calibrating'), located);
    await saveCalibration(ownCalibrationPath(folder), calibration);

    const { before, after } = figures.find(({ condition }) => condition === 'mask')!;
    // The default model takes its adapter unasked, from the moment that it has a card.
    const setAside = !request.output && figures.some((each) => isMeasurablyWorse(each.after, each.before));
    const home = setAside ? `${folder}-worse-${randomUUID().slice(0, 8)}` : folder;
    if (setAside) await rename(folder, home);
    await saveCard(home, {
      base: teacher.key,
      licence: base.licence,
      preprocessing: teacher.preprocessing,
      leaningRule,
      accuracy: `Ranks ${percentText(after.rank1!)} of held-out people first under pasted masks, where ${base.name} ranks ${percentText(before.rank1!)}`,
      data: { folder: basename(resolve(request.folder)), people: people.length, photos, heldOut: held.length },
      recipe: { ...recipe, seed, samples: losses.length * recipe.batch, after: earlier?.recipe },
      tarAtFarOnHeldOut: Object.fromEntries(
        figures.map((each) => [each.condition, { before: each.before.tarAtFar, after: each.after.tarAtFar }]),
      ),
      trainedOn: trainedOn.join(' '),
    });
    await rm(join(home, 'training'), { recursive: true });
    context.models.refresh();
    return { model: base.name + ADAPTED, folder: home, setAside, figures };
  },
);
