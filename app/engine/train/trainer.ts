// A training from its starting tower to its exported ones: its steps, and the state that a checkpoint holds.
import type { Role } from '../../domain/faces/faces.ts';
import type { BackendName, NetworkSpec, Preprocessing } from '../../domain/models/models.ts';
import type { Recipe } from '../../domain/training/recipes.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import { studentOf } from '../adapt/weight-pooling.ts';
import type { Backend } from '../backends/backend.ts';
import { openBackend } from '../backends/index.ts';
import { tf } from '../backends/tfjs/tensorflow.ts';
import { readOnnx, writeOnnx } from '../onnx/file.ts';
import { foldBatchNorm } from '../onnx/fold-batch-norm.ts';
import { subgraph, type Graph } from '../onnx/graph.ts';
import { towerGraph } from '../tower.ts';
import { CENTRES, gradientsOf, type Batch, type Gradients, type Trainee } from './gradients.ts';
import { EMBEDDING } from './heads.ts';
import { mobileFaceNet, randomWeights } from './mobilefacenet.ts';
import { OPTIMISERS } from './optimisers.ts';
import { Parameters, type SavedParameters } from './parameters.ts';
import { firstTrained, refitted } from './starting-point.ts';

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

async function startingTower(backend: Backend, from: TrainerSpec['from'], recipe: Recipe): Promise<Graph> {
  if ('start' in from) return readOnnx(from.start);
  if ('teacher' in from) return studentOf(await towerGraph(from.teacher));
  const tower =
    'base' in from
      ? await refitted(backend, from.base, recipe.pooling, from.crops)
      : mobileFaceNet(from.seed, from.width);
  return recipe.batchNorm === 'folded' ? foldBatchNorm(tower) : tower;
}

export class Trainer {
  readonly #tower: Graph;
  readonly #trainee: Trainee;

  private constructor(tower: Graph, trainee: Trainee) {
    this.#tower = tower;
    this.#trainee = trainee;
  }

  static async start({ from, recipe, preprocessing, backend: name }: TrainerSpec): Promise<Trainer> {
    const backend = await openBackend(name);
    const tower = await startingTower(backend, from, recipe);
    const first = { name: firstTrained(tower, recipe.depth) };
    const frozen = recipe.depth === 'all' ? undefined : await backend.load(subgraph(tower, tower.inputs[0]!, [first]));
    const trained = subgraph(tower, first, tower.outputs);
    const parameters = new Parameters(trained, recipe);

    if ('start' in from) parameters.restore(from.parameters);
    if ('people' in from) {
      const { length } = tower.weights.get(`${EMBEDDING}bias`)!.data;
      const centres = randomWeights(from.seed, CENTRES, from.people * length, length);
      parameters.set(CENTRES, [tf.tensor(centres, [from.people, length])]);
    }
    return new Trainer(tower, { recipe, preprocessing, frozen, trained, parameters });
  }

  gradients(batch: Batch): Promise<Gradients> {
    return gradientsOf(this.#trainee, batch);
  }

  /** @returns the loss before the step, or NaN if the weights are no longer numbers */
  async step(batch: Batch): Promise<number> {
    const { recipe, parameters } = this.#trainee;
    const { loss, gradients } = await this.gradients(batch);
    const update = OPTIMISERS[recipe.optimiser];
    let size = 0;
    for (const [key, gradient] of gradients) {
      tf.tidy(() => {
        const [value, ...memory] = parameters.get(key);
        const next = update(value!, gradient, memory, batch.rate, batch.step);
        size += tf.sum(tf.square(next[0]!)).dataSync()[0]!;
        parameters.set(key, next);
      });
      gradient.dispose();
    }
    return Number.isFinite(size) ? loss : Number.NaN;
  }

  save(): TrainerState {
    return { start: writeOnnx(this.#tower), parameters: this.#trainee.parameters.save() };
  }

  /** A tower as a plain ONNX file, with W in place of its free parameters. */
  export(role: Role): Uint8Array {
    const weights = new Map(this.#tower.weights);
    tf.tidy(() => {
      for (const [name, tensor] of this.#trainee.parameters.weightsOf(role)) {
        if (tensor.dtype === 'float32') weights.set(name, { dims: tensor.shape, data: tensor.dataSync<'float32'>() });
      }
    });
    const output = this.#tower.outputs[0]!;
    const length = weights.get(`${EMBEDDING}bias`)?.data.length;
    const outputs = [length ? { ...output, dims: ['batch', length] } : output];
    return writeOnnx({ ...this.#tower, weights, outputs });
  }

  dispose(): void {
    this.#trainee.parameters.dispose();
  }
}
