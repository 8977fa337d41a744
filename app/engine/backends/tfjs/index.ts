import type { Tensor as TfTensor } from '@tensorflow/tfjs-node-gpu';
import { OPERATORS } from './operators.ts';
import { inFloats } from '../../eight-bit/in-floats.ts';
import type { Backend, Network } from '../backend.ts';
import { interpret, uploadWeights } from './interpreter.ts';
import { raster } from './raster.ts';
import { tf } from './tensorflow.ts';

/** tfjs frees no tensor by itself, so a network's weights go when the network does. */
const unused = new FinalizationRegistry((held: Map<string, TfTensor>[]) =>
  held.forEach((each) => tf.dispose([...each.values()])),
);

export const backend: Backend = {
  version: tf.version_core,
  device: Reflect.get(tf.backend(), 'isUsingGpuDevice') === true ? 'CUDA' : 'CPU',
  raster,
  async load(given) {
    const graph = inFloats(given);
    const weights = uploadWeights(graph);
    const layouts = new Map(weights.keys().map((name) => [name, new Map<string, TfTensor>()]));
    const network: Network = async ({ data, dims }) => {
      const outputs = tf.tidy(() => interpret(graph, weights, tf.tensor(data, [...dims]), OPERATORS, layouts));
      const results = outputs.map((output) => ({ dims: output.shape, data: output.dataSync<'float32'>() }));
      tf.dispose(outputs);
      return results;
    };
    unused.register(network, [weights, ...layouts.values()]);
    return network;
  },
};
