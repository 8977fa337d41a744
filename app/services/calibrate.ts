import { basename, dirname, resolve } from 'node:path';
import { calibrate, type Labelled } from '../domain/calibration.ts';
import type { Calibration } from '../domain/error-rates.ts';
import { readTrainingPeople, type Population } from '../store/datasets/people.ts';
import { calibrationPath, saveCalibration } from '../store/models/calibrations.ts';
import { embedFiles, type Embedded } from './embed-files.ts';
import type { Context, Progress } from './workbench.ts';

const IMAGES_A_PERSON = 6;
/** Pairs grow with the square of this. */
const MOST_PEOPLE = 5000;

function labelled(files: Embedded[]): Labelled[] {
  return files.flatMap(({ receipt, embedding }) =>
    embedding ? { person: basename(dirname(receipt.file)), embedding } : [],
  );
}

/** Calibrates the model in use on the training half of a folder with one subfolder a person. */
export async function calibrateModel(
  context: Context,
  request: Population & { output?: string },
  onProgress?: Progress,
): Promise<{ model: string; file: string; calibration: Calibration }> {
  const model = await context.models.model();
  const people = (await readTrainingPeople(request)).slice(0, MOST_PEOPLE);
  const files = {
    id: people.map(({ images }) => images[0]!),
    spot: people.flatMap(({ images }) => images.slice(0, IMAGES_A_PERSON)),
  };
  const { id, spot } = await embedFiles(context, model, files, { pick: 'central' }, onProgress);

  const towers = { id: model.towers.id.key, spot: model.towers.spot.key };
  const calibration = { towers, ...calibrate(labelled(id), labelled(spot)) };
  const file = resolve(request.output ?? calibrationPath(context.settings.installedModels, model.name));
  await saveCalibration(file, calibration);
  return { model: model.name, file, calibration };
}
