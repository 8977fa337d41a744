// Which of a tower's weights a training changes.
import type { Recipe } from '../../domain/training/recipes.ts';
import { cellWeighting, mergingLayer } from '../heatmaps/weight-map.ts';
import type { Graph, Node } from '../onnx/graph.ts';

/** The positions of the inputs that training changes, for each operator that has any. */
const LEARNED: Record<string, number[]> = { Conv: [1, 2], Gemm: [1, 2], PRelu: [1], BatchNormalization: [1, 2] };

/** @returns their names in the graph */
export function learnedIn(graph: Graph, { loss }: Recipe): string[] {
  const weighting = cellWeighting(graph);
  const fixed = new Set<Node | undefined>([
    // Given a free shift, ArcFace from scratch sends every face to one point opposite all the centres, and stops learning.
    loss === 'arcface' ? graph.nodes.at(-1) : undefined,
    // A dense head has millions of weights, which would learn a few thousand faces by heart. Its cells' weights stand in.
    weighting && mergingLayer(graph),
  ]);
  return graph.nodes
    .filter((node) => !fixed.has(node))
    .flatMap((node) => (node === weighting ? [1] : (LEARNED[node.op] ?? [])).flatMap((at) => node.inputs[at] ?? []));
}
