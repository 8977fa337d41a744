import type { Graph } from '../onnx/graph.ts';
import type { Raster } from '../raster.ts';
import type { Tensor } from '../tensor.ts';

export type Input = Tensor<Float32Array | Uint8Array>;

/** Runs a graph on its one input, and gives its outputs in the graph's order. */
export type Network = (input: Input) => Promise<Tensor[]>;

export interface Backend {
  version: string;
  device: 'CPU' | 'CUDA';
  raster: Raster;
  load(graph: Graph): Promise<Network>;
}
