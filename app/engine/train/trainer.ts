import type { Tensor as TfTensor } from '@tensorflow/tfjs-node-gpu';
import type { Role } from '../../domain/faces.ts';
import type { BackendName, NetworkSpec, Preprocessing } from '../../domain/models.ts';
import type { Recipe } from '../../domain/recipes.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import { studentOf } from '../adapt/weight-pooling.ts';
import type { Backend, Network } from '../backends/backend.ts';
import { openBackend } from '../backends/index.ts';
import { interpret } from '../backends/tfjs/interpreter.ts';
import { tf } from '../backends/tfjs/tensorflow.ts';
import { towerGraph } from '../tower.ts';
import { foldBatchNorm } from '../onnx/fold-batch-norm.ts';
import { readOnnx, writeOnnx } from '../onnx/file.ts';
import { subgraph, type Graph } from '../onnx/graph.ts';
import { imageTensor, type Tensor } from '../tensor.ts';
import { withLiveBatchNorm } from './live-batch-norm.ts';
import { EMBEDDING } from './heads.ts';
import { arcFaceLoss, distillationLoss, tripletLoss } from './losses.ts';
import { mobileFaceNet, randomWeights } from './mobilefacenet.ts';
import { OPTIMISERS } from './optimisers.ts';
import { Parameters, type SavedParameters } from './parameters.ts';
import { firstTrained, refitted } from './starting-point.ts';

/** How many crops pass through a tower at once, which bounds the memory. Live batch norm takes its statistics from as many. */
const SMALL_BATCH = 16;
const STATISTICS_MOMENTUM = 0.9;
const CENTRES = 'centres';

export interface TrainerState {
  /** The tower that the training started from, as ONNX. */
  start: Uint8Array;
  parameters: SavedParameters;
}

export interface TrainerSpec {
  recipe: Recipe;
  preprocessing: Preprocessing;
  /** Runs the layers that are not trained. */
  backend: BackendName;
  from:
    | { teacher: NetworkSpec }
    | { base: NetworkSpec; crops: Pixels[] }
    | { seed: string; width: number; people: number }
    | TrainerState;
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

async function startingTower(backend: Backend, from: TrainerSpec['from'], recipe: Recipe): Promise<Graph> {
  if ('start' in from) return readOnnx(from.start);
  if ('teacher' in from) return studentOf(await towerGraph(from.teacher));
  const tower =
    'base' in from
      ? await refitted(backend, from.base, recipe.pooling, from.crops)
      : mobileFaceNet(from.seed, from.width);
  return recipe.batchNorm === 'folded' ? foldBatchNorm(tower) : tower;
}

function accumulate(sums: Map<string, TfTensor>, key: string, gradient: TfTensor): void {
  const before = sums.get(key);
  sums.set(key, tf.keep(tf.add(before ?? 0, gradient)));
  before?.dispose();
}

function matrixOf(rows: Float32Array[]): TfTensor {
  return tf.tensor(rows.map((row) => [...row]));
}

interface Gradients {
  loss: number;
  gradients: Map<string, TfTensor>;
}

export class Trainer {
  readonly #spec: Omit<TrainerSpec, 'from'>;
  readonly #tower: Graph;
  readonly #trained: Graph;
  readonly #frozen: Network | undefined;
  readonly #parameters: Parameters;

  private constructor(spec: Omit<TrainerSpec, 'from'>, tower: Graph, trained: Graph, frozen: Network | undefined) {
    this.#spec = spec;
    this.#tower = tower;
    this.#trained = trained;
    this.#frozen = frozen;
    this.#parameters = new Parameters(trained, spec.recipe);
  }

  static async start({ from, ...spec }: TrainerSpec): Promise<Trainer> {
    const { depth } = spec.recipe;
    const backend = await openBackend(spec.backend);
    const tower = await startingTower(backend, from, spec.recipe);
    const first = { name: firstTrained(tower, depth) };
    const frozen = depth === 'all' ? undefined : await backend.load(subgraph(tower, tower.inputs[0]!, [first]));
    const trainer = new Trainer(spec, tower, subgraph(tower, first, tower.outputs), frozen);

    if ('start' in from) trainer.#parameters.restore(from.parameters);
    if ('people' in from) {
      const { length } = tower.weights.get(`${EMBEDDING}bias`)!.data;
      const centres = randomWeights(from.seed, CENTRES, from.people * length, length);
      trainer.#parameters.set(CENTRES, [tf.tensor(centres, [from.people, length])]);
    }
    return trainer;
  }

  async #inputs(crops: Pixels[]): Promise<Tensor[][]> {
    const images = crops.map((crop) => imageTensor(crop, this.#spec.preprocessing));
    return smallBatches(await Promise.all(images.map(async (image) => (await this.#frozen?.(image))?.[0] ?? image)));
  }

  #embed(role: Role, inputs: Tensor[], onStatistic?: (name: string, statistic: TfTensor) => void): TfTensor {
    const operators = this.#spec.recipe.batchNorm === 'live' ? withLiveBatchNorm(onStatistic) : undefined;
    const batch = tf.concat(inputs.map(({ data, dims }) => tf.tensor(data, [...dims])));
    return interpret(this.#trained, this.#parameters.weightsOf(role), batch, operators)[0]!;
  }

  /**
   * The loss needs the whole batch, and memory allows the gradients of only a small one. So all crops are embedded first,
   * which gives the loss's gradient for each embedding; that is then carried back through one small batch at a time.
   */
  async gradients({ crops, labels }: Pick<Batch, 'crops' | 'labels'>): Promise<Gradients> {
    const { loss: kind, margin } = this.#spec.recipe;
    const parameters = this.#parameters;
    const roles = kind === 'triplet' ? (['id', 'spot'] as const) : (['spot'] as const);
    const inputs = await Promise.all(roles.map((role) => this.#inputs(crops[role]!)));
    const gradients = new Map<string, TfTensor>();

    const loss = tf.tidy(() => {
      const embeddings = roles.map((role, r) => {
        const track = (name: string, statistic: TfTensor): void => {
          const key = parameters.keyOf(role, name);
          const [old] = parameters.get(key);
          parameters.set(key, [tf.add(tf.mul(old!, STATISTICS_MOMENTUM), tf.mul(statistic, 1 - STATISTICS_MOMENTUM))]);
        };
        return tf.concat(inputs[r]!.map((part) => tf.tidy(() => this.#embed(role, part, track))));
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
            const found = tf.grads(() => this.#embed(role, part))(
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
  async #distil({ crops, labels, targets }: Batch): Promise<Gradients> {
    const { teacher, ids } = targets!;
    const keys = this.#parameters.learned.map((name) => this.#parameters.keyOf('spot', name));
    const gradients = new Map<string, TfTensor>();
    let [loss, from] = [0, 0];
    for (const part of await this.#inputs(crops.spot!)) {
      const own = <T>(items: T[]): T[] => items.slice(from, from + part.length);
      const objective = (): TfTensor => {
        const [spots, pairs] = [this.#embed('spot', part), own(ids).length];
        const distilled = distillationLoss(spots, matrixOf(own(teacher)));
        if (pairs < 2) return tf.div(distilled, teacher.length);
        const { margin } = this.#spec.recipe;
        const triplet = tripletLoss(matrixOf(own(ids)), spots.slice(0, pairs), own(labels).slice(0, pairs), margin);
        return tf.div(tf.add(distilled, tf.mul(triplet, pairs)), teacher.length);
      };
      tf.tidy(() => {
        const { value, grads } = tf.valueAndGrads(objective)(keys.map((key) => this.#parameters.get(key)[0]!));
        keys.forEach((key, k) => accumulate(gradients, key, grads[k]!));
        loss += value.dataSync()[0]!;
      });
      from += part.length;
    }
    return { loss, gradients };
  }

  /** @returns the loss before the step, or NaN if the weights are no longer numbers */
  async step(batch: Batch): Promise<number> {
    const { loss, gradients } = await (batch.targets ? this.#distil(batch) : this.gradients(batch));
    const update = OPTIMISERS[this.#spec.recipe.optimiser];
    let size = 0;
    for (const [key, gradient] of gradients) {
      tf.tidy(() => {
        const [value, ...memory] = this.#parameters.get(key);
        const next = update(value!, gradient, memory, batch.rate, batch.step);
        size += tf.sum(tf.square(next[0]!)).dataSync()[0]!;
        this.#parameters.set(key, next);
      });
      gradient.dispose();
    }
    return Number.isFinite(size) ? loss : Number.NaN;
  }

  save(): TrainerState {
    return { start: writeOnnx(this.#tower), parameters: this.#parameters.save() };
  }

  /** A tower as a plain ONNX file, with W in place of its free parameters. */
  export(role: Role): Uint8Array {
    const weights = new Map(this.#tower.weights);
    tf.tidy(() => {
      for (const [name, tensor] of this.#parameters.weightsOf(role)) {
        if (tensor.dtype === 'float32') weights.set(name, { dims: tensor.shape, data: tensor.dataSync<'float32'>() });
      }
    });
    const [output, length] = [this.#tower.outputs[0]!, weights.get(`${EMBEDDING}bias`)?.data.length];
    const outputs = [length ? { ...output, dims: ['batch', length] } : output];
    return writeOnnx({ ...this.#tower, weights, outputs });
  }

  dispose(): void {
    this.#parameters.dispose();
  }
}
