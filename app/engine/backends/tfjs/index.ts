import type { Backend } from '../backend.ts';
import { interpret, uploadWeights } from './interpreter.ts';
import { tf } from './tensorflow.ts';

export const backend: Backend = {
  version: tf.version_core,
  device: Reflect.get(tf.backend(), 'isUsingGpuDevice') === true ? 'CUDA' : 'CPU',
  async load(graph) {
    const weights = uploadWeights(graph);
    return async ({ data, dims }) => {
      const outputs = tf.tidy(() => interpret(graph, weights, tf.tensor(data, [...dims])));
      const results = outputs.map((output) => ({ dims: output.shape, data: output.dataSync<'float32'>() }));
      tf.dispose(outputs);
      return results;
    };
  },
};
