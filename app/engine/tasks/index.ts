// The entry of a worker thread: each export is a task.
import { constants, setPriority } from 'node:os';
import { parentPort, threadId } from 'node:worker_threads';
import { workerData } from 'piscina';
import { scoreOf } from '../../domain/faces/embeddings.ts';
import type { BackendName, NetworkSpec, WeightFiles } from '../../domain/models/models.ts';
import type { BackendStatus } from '../../domain/models/system.ts';
import type { Neighbours } from '../../domain/people/grouping.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import { preview } from '../../imaging/decode.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import { Pyramid } from '../../imaging/pyramid.ts';
import { CROP_SIDE } from '../align.ts';
import { openBackend } from '../backends/index.ts';
import { readGraph } from '../convert/index.ts';
import type { NeighbourTask } from '../neighbours.ts';
import { writeOnnx } from '../onnx/file.ts';
import * as cases from './cases.ts';
import * as dataSets from './data-sets.ts';
import { detectorOf, sharing, towerOf } from './loaded.ts';
import * as review from './review.ts';
import { inTurn } from './turns.ts';

// Only on Linux does a thread have a priority of its own.
if (workerData.yields && process.platform === 'linux') setPriority(constants.priority.PRIORITY_LOW);
setImmediate(() => parentPort?.postMessage({ loaded: threadId }));

export const analyse = inTurn(cases.analyse);
export const draw = inTurn(cases.draw);
export const embed = inTurn(cases.embed);
export const explain = inTurn(cases.explain);
export const exhibit = inTurn(review.exhibit);
export const markFace = inTurn(review.markFace);
export const previewOf = inTurn(({ bytes }) => preview(bytes));
export const cropOne = inTurn(dataSets.cropOne);
export const findOne = inTurn(dataSets.findOne);
export const occlude = inTurn(dataSets.occlude);
export const { averageWeights } = cases;
export { analyseFrame, facesOfFrame, packFrame, packTrack } from './footage.ts';
export { calibrate } from '../../domain/statistics/calibration.ts';
export { lookAlikes } from '../../domain/training/pairs.ts';
export { validate } from '../../domain/models/validation.ts';
export { firstRound, nextRound } from '../../domain/people/grouping.ts';
export { thresholdsFor } from '../../domain/people/thresholds.ts';
export { print } from '../print.ts';
export { distillationSample, misalignedScene, packAdapter } from './distillation.ts';
export { exportTowers, saveTraining, startTraining, trainStep } from './training.ts';

/** Its session is opened only by a worker that groups faces. */
export async function neighbours(task: NeighbourTask): Promise<Neighbours> {
  return (await import('../neighbours.ts')).neighboursOf(task);
}

/** Loads networks before the first task that needs them. */
export async function prepare({ detector, tower }: Record<'detector' | 'tower', NetworkSpec>): Promise<void> {
  await Promise.all([detectorOf(detector), towerOf(tower)]);
}

function stripes(every: number, width = CROP_SIDE, height = width): Pixels {
  return { width, height, data: new Uint8Array(3 * width * height).map((_, at) => at % every) };
}

/** Has the GPU tried on a still and a crop, without waiting for enough work. */
export async function tryGpu({ detector, tower }: Record<'detector' | 'tower', NetworkSpec>): Promise<void> {
  const detect = await detectorOf(detector);
  const loaded = await towerOf(tower);
  const still = stripes(251, 1280, 720);
  await sharing?.warmUp(async () => [await detect(new Pyramid(still)), await loaded.read(stripes(97))]);
}

export function probe(name: BackendName): Promise<BackendStatus> {
  return openBackend(name).then(
    ({ version, device }) => ({ name, version, device }),
    (error: unknown) => ({ name, problem: messageOf(error) }),
  );
}

/** Fails unless the network turns two different crops into two different embeddings. */
export async function tryTower(spec: NetworkSpec): Promise<void> {
  const tower = await towerOf(spec);
  const { embedding: first } = await tower.read(stripes(97));
  const { embedding: second } = await tower.read(stripes(251));
  if (first.length < 32 || first.length > 4096) throw new Error(`It gives ${first.length} values.`);
  if (!(scoreOf(first, second) < 0.9999)) throw new Error('It gives the same result for every picture.');
}

export async function convert(files: WeightFiles): Promise<Uint8Array> {
  return writeOnnx(await readGraph(files));
}
