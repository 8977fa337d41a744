// The tower that a training starts from, and where its frozen part ends.
import { CELLS, GRID, type NetworkSpec } from '../../domain/models/models.ts';
import type { Pooling, Recipe } from '../../domain/training/recipes.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import type { Backend } from '../backends/backend.ts';
import { tf } from '../backends/tfjs/tensorflow.ts';
import { readGraph } from '../convert/index.ts';
import { splitTower } from '../heatmaps/head.ts';
import { mergingLayer } from '../heatmaps/weight-map.ts';
import { floatWeight, listAttribute, numberAttribute, subgraph, type Graph } from '../onnx/graph.ts';
import { imageTensor } from '../tensor.ts';
import { freeParameters, POOLING_WEIGHTS } from './global-weight-pooling.ts';
import { fitEmbeddingLayer, poolOne, withHead } from './heads.ts';

/** A trained tower with its head replaced by one of the given pooling, fitted on `crops` to give the same embeddings. */
export async function refitted(backend: Backend, base: NetworkSpec, pooling: Pooling, crops: Pixels[]): Promise<Graph> {
  const tower = await readGraph(base);
  const { stem, head } = splitTower(tower);
  const run = await backend.load(subgraph(tower, tower.inputs[0]!, [...stem.outputs, ...tower.outputs]));
  const outputsOf = (crop: Pixels) => run(imageTensor(crop, base.preprocessing));

  const [, channels = 0, side] = (await outputsOf(crops[0]!))[0]!.dims;
  if (side !== GRID) throw new Error(`This model cannot be trained: its feature map is not ${GRID}×${GRID}.`);
  const layer = mergingLayer(head);
  const kernel =
    numberAttribute(layer, 'group', 1) === channels
      ? floatWeight(head, layer.inputs[1]!).data
      : new Float32Array(channels * CELLS).fill(1 / CELLS);
  const [free, weights] = tf.tidy(() => {
    const parameters = freeParameters(pooling, tf.tensor(kernel, [channels, CELLS]));
    return [parameters, POOLING_WEIGHTS[pooling](parameters)].map((tensor) => tensor.dataSync<'float32'>());
  });

  const [pooled, embeddings]: Float32Array[][] = [[], []];
  for (const crop of crops) {
    const [featureMap, embedding] = await outputsOf(crop);
    pooled!.push(poolOne(featureMap!.data, weights!));
    embeddings!.push(embedding!.data);
  }
  return withHead(stem, { free: free!, ...fitEmbeddingLayer(pooled!, embeddings!) });
}

/**
 * The value from which on a tower is trained. Its last stage begins after the residual block before its last halving,
 * and its stages after the depthwise convolution that first halves the map.
 */
export function firstTrained(tower: Graph, depth: Recipe['depth']): string {
  const { nodes, inputs } = tower;
  if (depth === 'all') return inputs[0]!.name;
  if (depth === 'head') return splitTower(tower).stem.outputs[0]!.name;
  const halvings = nodes.flatMap((node, at) => (listAttribute(node, 'strides', [1])[0] === 2 ? at : []));
  const last = halvings.at(-1)!;
  if (depth === 'last-stage')
    return nodes.slice(0, last).findLast(({ op }) => op === 'Add')?.outputs[0] ?? nodes[last]!.inputs[0]!;
  const early = nodes[halvings[1] ?? 0]!;
  return numberAttribute(early, 'group', 1) > 1 ? early.outputs[0]! : inputs[0]!.name;
}
