// The entry of a worker thread: each export is a task.
import { messageOf } from '../../domain/errors.ts';
import type { BackendName, WeightFiles } from '../../domain/models.ts';
import type { BackendStatus } from '../../domain/system.ts';
import { openBackend } from '../backends/index.ts';
import { readGraph } from '../convert/index.ts';
import { writeOnnx } from '../onnx/file.ts';
import * as cases from './cases.ts';
import * as dataSets from './data-sets.ts';
import { inTurn } from './turns.ts';

export const analyse = inTurn(cases.analyse);
export const draw = inTurn(cases.draw);
export const embed = inTurn(cases.embed);
export const explain = inTurn(cases.explain);
export const cropOne = inTurn(dataSets.cropOne);
export const findOne = inTurn(dataSets.findOne);
export const occlude = inTurn(dataSets.occlude);
export { exportTowers, saveTraining, startTraining, trainStep } from './training.ts';

export function probe(name: BackendName): Promise<BackendStatus> {
  return openBackend(name).then(
    ({ version, device }) => ({ name, version, device }),
    (error: unknown) => ({ name, problem: messageOf(error) }),
  );
}

export async function convert(files: WeightFiles): Promise<Uint8Array> {
  return writeOnnx(await readGraph(files));
}
