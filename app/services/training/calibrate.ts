import { resolve } from 'node:path';
import { KINDS } from '../../domain/faces/condition.ts';
import type { Detection, Role } from '../../domain/faces/faces.ts';
import { AS_KIND, type Treatment } from '../../domain/faces/occlusion.ts';
import { towerKeys, unchecked, type Model } from '../../domain/models/models.ts';
import { byKey } from '../../domain/shared/keyed.ts';
import type { CalibrationSet, Labelled } from '../../domain/statistics/calibration.ts';
import type { Calibration } from '../../domain/statistics/error-rates.ts';
import { fingerprint, readTrainingPeople, type Population } from '../../formats/datasets/people.ts';
import { calibrationPath, claimCalibration, saveCalibration } from '../../formats/models/calibrations.ts';
import type { Context, Progress } from '../context.ts';
import { counter, defineJob } from '../jobs/define.ts';
import { findFaces, type Located } from '../models/embed-files.ts';
import { PATH } from '../shared/grants.ts';
import { POPULATION } from './fields.ts';
import { withFaces } from './population.ts';

const IMAGES_A_PERSON = 6;
/** Pairs grow with the square of this. */
const MOST_PEOPLE = 1000;

export interface Portrait extends Omit<Labelled, 'embedding'> {
  file: string;
  face: Detection;
}

export async function embedPortraits(
  context: Context,
  { detector, towers }: Pick<Model, 'detector' | 'towers'>,
  role: Role,
  portraits: Portrait[],
  treatment?: Treatment,
  onProgress?: Progress,
): Promise<Labelled[]> {
  const jobs = portraits.map(({ file, face }) => ({ file, face, treatment, tower: unchecked(towers)[role] }));
  return (await findFaces(context, detector, jobs, { pick: 'central' }, onProgress)).map(
    ({ embedding, length, receipt }, i) => {
      if (!embedding) throw new Error(`${receipt.file} can no longer be read. ${receipt.reason}`);
      return { person: portraits[i]!.person, photo: portraits[i]!.photo, embedding, length };
    },
  );
}

/** Embeds the same faces under the treatment of each kind, through one tower. */
export async function embedCalibrationSet(
  context: Context,
  model: Pick<Model, 'detector' | 'towers'>,
  role: Role,
  portraits: Portrait[],
  onProgress?: Progress,
): Promise<CalibrationSet[Role]> {
  const calibrationSet = byKey(KINDS, (): Labelled[] => []);
  for (const [i, kind] of KINDS.entries()) {
    const progress: Progress = (done, total) => onProgress?.(i * total + done, KINDS.length * total);
    calibrationSet[kind] = await embedPortraits(context, model, role, portraits, AS_KIND[role][kind], progress);
  }
  return calibrationSet;
}

/** On the training half of a folder with one subfolder a person, less the people that the model was trained on. */
export async function measureCalibration(
  context: Context,
  model: Pick<Model, 'detector' | 'towers' | 'trainedOn'>,
  population: Population,
  onProgress?: Progress,
  located: Located = new Map(),
): Promise<Calibration> {
  const trainedOn = new Set(model.trainedOn);
  const people = (await readTrainingPeople(population))
    .filter(({ name }) => !trainedOn.has(fingerprint(name)))
    .slice(0, MOST_PEOPLE)
    .map(({ name, images }) => ({ name, images: images.slice(0, IMAGES_A_PERSON) }));
  const found = await withFaces(context, people, located, 1, onProgress);
  const portraits = found.flatMap(({ name, images }) =>
    images.map((file) => ({ person: name, photo: file, file, face: located.get(file)!.face! })),
  );
  const id = await embedCalibrationSet(context, model, 'id', portraits, onProgress);
  const spot = await embedCalibrationSet(context, model, 'spot', portraits, onProgress);
  const towers = towerKeys(model.towers);
  return { towers, ...(await context.engine.run('calibrate', { id, spot, hasTwoTowers: towers.id !== towers.spot })) };
}

export const calibrateModel = defineJob(
  { kind: 'measurement' },
  'administer',
  { ...POPULATION, output: PATH.optional() },
  async (context, request, job): Promise<{ model: string; file: string; calibration: Calibration }> => {
    const model = await context.models.model();
    const file = resolve(request.output ?? calibrationPath(context.settings.installedModels, model.name));
    const save = request.output ? await claimCalibration(file) : saveCalibration.bind(undefined, file);
    const calibration = await measureCalibration(context, model, request, counter(job));
    await save(calibration);
    return { model: model.name, file, calibration };
  },
);
