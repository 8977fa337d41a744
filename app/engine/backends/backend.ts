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
  /** @param mayMove tells the runs that a GPU beside this back end may take over */
  load(graph: Graph, mayMove?: (input: Input) => boolean): Promise<Network>;
}
