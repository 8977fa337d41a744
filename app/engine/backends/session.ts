import ort, { type InferenceSession } from 'onnxruntime-node';
import { writeOnnx } from '../onnx/file.ts';
import type { Graph } from '../onnx/graph.ts';
import type { Network } from './backend.ts';

/** A graph in onnxruntime, on the CPU unless the options name another provider. */
export async function openSession(graph: Graph, options: InferenceSession.SessionOptions = {}): Promise<Network> {
  // One thread a session and one worker a core is faster than several threads in one session.
  const common = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 3 } as const;
  const session = await ort.InferenceSession.create(writeOnnx(graph), { ...common, ...options });
  const input = graph.inputs[0]!.name;
  const outputs = graph.outputs.map(({ name }) => name);
  return async ({ data: values, dims: shape }) => {
    const type = values instanceof Uint8Array ? 'uint8' : 'float32';
    const results = await session.run({ [input]: new ort.Tensor(type, values, shape) });
    return outputs.map((name) => {
      const { dims, data } = results[name]!;
      if (!(data instanceof Float32Array)) throw new Error(`The model's output ${name} is not of 32-bit floats.`);
      return { dims, data };
    });
  };
}
