import ort from 'onnxruntime-node';
import { expandPRelu } from '../onnx/expand-prelu.ts';
import { writeOnnx } from '../onnx/file.ts';
import { PLAIN_RASTER } from '../raster.ts';
import type { Backend } from './backend.ts';

export const backend: Backend = {
  version: ort.env.versions.node ?? 'unknown',
  device: 'CPU',
  raster: PLAIN_RASTER,
  async load(graph) {
    // One thread a session and one worker a core is faster than several threads in one session.
    const session = await ort.InferenceSession.create(writeOnnx(expandPRelu(graph)), {
      intraOpNumThreads: 1,
      interOpNumThreads: 1,
      logSeverityLevel: 3,
    });
    return async (input) => {
      const results = await session.run({
        [graph.inputs[0]!.name]: new ort.Tensor(
          input.data instanceof Uint8Array ? 'uint8' : 'float32',
          input.data,
          input.dims,
        ),
      });
      return graph.outputs.map(({ name }) => {
        const { dims, data } = results[name]!;
        if (!(data instanceof Float32Array)) throw new Error(`The model's output ${name} is not of 32-bit floats.`);
        return { dims, data };
      });
    };
  },
};
