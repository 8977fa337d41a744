// A batch's loss, and its gradient for each parameter.
import type { Tensor as TfTensor } from '@tensorflow/tfjs-node-gpu';
import type { Role } from '../../domain/faces/faces.ts';
import type { Preprocessing } from '../../domain/models/models.ts';
import type { Recipe } from '../../domain/training/recipes.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import type { Network } from '../backends/backend.ts';
import { interpret } from '../backends/tfjs/interpreter.ts';
import { tf } from '../backends/tfjs/tensorflow.ts';
import type { Graph } from '../onnx/graph.ts';
import { imageTensor, type Tensor } from '../tensor.ts';
import { withLiveBatchNorm } from './live-batch-norm.ts';
import { arcFaceLoss, distillationLoss, tripletLoss } from './losses.ts';
import type { Parameters } from './parameters.ts';

/** How many crops pass through a tower at once, which bounds the memory. Live batch norm takes its statistics from as many. */
const SMALL_BATCH = 16;
const STATISTICS_MOMENTUM = 0.9;
/** The key of ArcFace's centres, one a person, among the parameters. */
export const CENTRES = 'centres';

/** The towers in training, parted where their frozen layers end. */
export interface Trainee {
  recipe: Recipe;
  preprocessing: Preprocessing;
  frozen: Network | undefined;
  trained: Graph;
  parameters: Parameters;
}

export interface Batch {
  /** Only the triplet loss has ID photos. */
  crops: Partial<Record<Role, Pixels[]>>;
  labels: number[];
  /** For distillation: where each spot's embedding should point, and the ID embeddings of the first spots' people. */
  targets?: { teacher: Float32Array[]; ids: Float32Array[] };
  rate: number;
  step: number;
}

/** Equal parts, so that none is left with too few crops for its statistics. */
function smallBatches<T>(items: T[]): T[][] {
  const parts = Math.ceil(items.length / SMALL_BATCH);
  const edge = (part: number): number => Math.floor((part * items.length) / parts);
  return Array.from({ length: parts }, (_, part) => items.slice(edge(part), edge(part + 1)));
}

function accumulate(sums: Map<string, TfTensor>, key: string, gradient: TfTensor): void {
  const before = sums.get(key);
  sums.set(key, tf.keep(tf.add(before ?? 0, gradient)));
  before?.dispose();
}

function matrixOf(rows: Float32Array[]): TfTensor {
  return tf.tensor(rows.map((row) => [...row]));
}

export interface Gradients {
  loss: number;
  gradients: Map<string, TfTensor>;
}

async function inputsOf({ preprocessing, frozen }: Trainee, crops: Pixels[]): Promise<Tensor[][]> {
  const images = crops.map((crop) => imageTensor(crop, preprocessing));
  return smallBatches(await Promise.all(images.map(async (image) => (await frozen?.(image))?.[0] ?? image)));
}

function embed(
  { recipe, trained, parameters }: Trainee,
  role: Role,
  inputs: Tensor[],
  onStatistic?: (name: string, statistic: TfTensor) => void,
): TfTensor {
  const operators = recipe.batchNorm === 'live' ? withLiveBatchNorm(onStatistic) : undefined;
  const batch = tf.concat(inputs.map(({ data, dims }) => tf.tensor(data, [...dims])));
  return interpret(trained, parameters.weightsOf(role), batch, operators)[0]!;
}

/**
 * The loss needs the whole batch, and memory allows the gradients of only a small one. So all crops are embedded first,
 * which gives the loss's gradient for each embedding; that is then carried back through one small batch at a time.
 */
async function byLabels(trainee: Trainee, { crops, labels }: Batch): Promise<Gradients> {
  const { loss: kind, margin } = trainee.recipe;
  const { parameters } = trainee;
  const roles = kind === 'triplet' ? (['id', 'spot'] as const) : (['spot'] as const);
  const inputs = await Promise.all(roles.map((role) => inputsOf(trainee, crops[role]!)));
  const gradients = new Map<string, TfTensor>();

  const loss = tf.tidy(() => {
    const embeddings = roles.map((role, r) => {
      const track = (name: string, statistic: TfTensor): void => {
        const key = parameters.keyOf(role, name);
        const [old] = parameters.get(key);
        parameters.set(key, [tf.add(tf.mul(old!, STATISTICS_MOMENTUM), tf.mul(statistic, 1 - STATISTICS_MOMENTUM))]);
      };
      return tf.concat(inputs[r]!.map((part) => tf.tidy(() => embed(trainee, role, part, track))));
    });
    const objective = kind === 'triplet' ? tripletLoss : arcFaceLoss;
    const { value, grads } = tf.valueAndGrads((p, q) => objective(p, q, labels, margin))([
      embeddings[0]!,
      embeddings[1] ?? parameters.get(CENTRES)[0]!,
    ]);
    if (kind === 'arcface') accumulate(gradients, CENTRES, grads[1]!);

    roles.forEach((role, r) => {
      const keys = parameters.learned.map((name) => parameters.keyOf(role, name));
      const pulls = tf.split(
        grads[r]!,
        inputs[r]!.map((part) => part.length),
      );
      inputs[r]!.forEach((part, p) =>
        tf.tidy(() => {
          const found = tf.grads(() => embed(trainee, role, part))(
            keys.map((key) => parameters.get(key)[0]!),
            pulls[p],
          );
          keys.forEach((key, k) => accumulate(gradients, key, found[k]!));
        }),
      );
    });
    return value.dataSync()[0]!;
  });
  return { loss, gradients };
}

/** With fixed targets each small batch has a loss of its own, so one pass does. */
async function byTargets(trainee: Trainee, { crops, labels, targets }: Batch): Promise<Gradients> {
  const { recipe, parameters } = trainee;
  const { teacher, ids } = targets!;
  const keys = parameters.learned.map((name) => parameters.keyOf('spot', name));
  const gradients = new Map<string, TfTensor>();
  let loss = 0;
  let from = 0;
  for (const part of await inputsOf(trainee, crops.spot!)) {
    const own = <T>(items: T[]): T[] => items.slice(from, from + part.length);
    const objective = (): TfTensor => {
      const spots = embed(trainee, 'spot', part);
      const pairs = own(ids).length;
      const distilled = distillationLoss(spots, matrixOf(own(teacher)));
      if (pairs < 2) return tf.div(distilled, teacher.length);
      const triplet = tripletLoss(
        matrixOf(own(ids)),
        spots.slice(0, pairs),
        own(labels).slice(0, pairs),
        recipe.margin,
      );
      return tf.div(tf.add(distilled, tf.mul(triplet, pairs)), teacher.length);
    };
    tf.tidy(() => {
      const { value, grads } = tf.valueAndGrads(objective)(keys.map((key) => parameters.get(key)[0]!));
      keys.forEach((key, k) => accumulate(gradients, key, grads[k]!));
      loss += value.dataSync()[0]!;
    });
    from += part.length;
  }
  return { loss, gradients };
}

export function gradientsOf(trainee: Trainee, batch: Batch): Promise<Gradients> {
  return (batch.targets ? byTargets : byLabels)(trainee, batch);
}
