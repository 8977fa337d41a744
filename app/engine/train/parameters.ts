import type { Tensor as TfTensor } from '@tensorflow/tfjs-node-gpu';
import type { Role } from '../../domain/faces/faces.ts';
import { CELLS, POOLING } from '../../domain/models/models.ts';
import type { Recipe } from '../../domain/training/recipes.ts';
import { uploadWeights } from '../backends/tfjs/interpreter.ts';
import { tf } from '../backends/tfjs/tensorflow.ts';
import type { Graph } from '../onnx/graph.ts';
import type { Tensor } from '../tensor.ts';
import { POOLING_WEIGHTS } from './global-weight-pooling.ts';
import { EMBEDDING } from './heads.ts';
import { learnedIn } from './learned.ts';

export type SavedParameters = Map<string, Tensor[]>;

/** The two towers' weights. Under each key stands a value, then what the optimiser remembers of it. Shared weights share a key. */
export class Parameters {
  /** The names, in the graph, of the weights that have gradients. */
  readonly learned: string[];
  readonly #recipe: Recipe;
  readonly #names: string[];
  readonly #slots = new Map<string, TfTensor[]>();

  constructor(graph: Graph, recipe: Recipe) {
    this.#recipe = recipe;
    this.#names = [...graph.weights.keys()];
    this.learned = learnedIn(graph, recipe);
    for (const [name, tensor] of uploadWeights(graph)) {
      for (const role of ['id', 'spot'] as const) this.set(this.keyOf(role, name), [tensor.clone()]);
      tensor.dispose();
    }
  }

  keyOf(role: Role, name: string): string {
    const { towers } = this.#recipe;
    const shared = towers === 'siamese' || (towers === 'shared-embedding' && name.startsWith(EMBEDDING));
    return `${shared ? 'both' : role} ${name}`;
  }

  get(key: string): TfTensor[] {
    return this.#slots.get(key)!;
  }

  set(key: string, tensors: TfTensor[]): void {
    tf.dispose(this.#slots.get(key));
    this.#slots.set(key, tensors.map(tf.keep));
  }

  /** A tower's weights as its graph reads them: the pooling's free parameters become W here, in the forward pass. */
  weightsOf(role: Role): Map<string, TfTensor> {
    const weights = new Map(this.#names.map((name) => [name, this.get(this.keyOf(role, name))[0]!]));
    const free = weights.get(POOLING);
    if (!free) return weights;
    return weights.set(POOLING, POOLING_WEIGHTS[this.#recipe.pooling](free.as2D(-1, CELLS)).reshape(free.shape));
  }

  save(): SavedParameters {
    const floats = [...this.#slots].filter(([, [value]]) => value!.dtype === 'float32');
    return new Map(
      floats.map(([key, tensors]) => [
        key,
        tensors.map((tensor) => ({ dims: tensor.shape, data: tensor.dataSync<'float32'>() })),
      ]),
    );
  }

  restore(saved: SavedParameters): void {
    for (const [key, tensors] of saved)
      this.set(
        key,
        tensors.map(({ data, dims }) => tf.tensor(data, [...dims])),
      );
  }

  dispose(): void {
    tf.dispose([...this.#slots.values()]);
  }
}
