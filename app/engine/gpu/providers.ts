// The ways in which onnxruntime reaches a GPU.
import ort, { type InferenceSession } from 'onnxruntime-node';
import type { Network } from '../backends/backend.ts';
import { openSession } from '../backends/session.ts';
import { inFloats } from '../eight-bit/in-floats.ts';
import { TO_FLOAT, type Graph } from '../onnx/graph.ts';

export interface Provider {
  name: string;
  load(graph: Graph): Promise<Network>;
}

/** Core ML's flags for its newer format, which keeps 32-bit floats, and for leaving the Neural Engine out, which does not. */
const ML_PROGRAM = 0x10;
const CPU_AND_GPU = 0x20;

/** The system's own first. */
const OPTIONS: Record<string, [backend: string, InferenceSession.SessionOptions]> = {
  // DirectML supports neither memory patterns nor parallel execution.
  DirectML: ['dml', { executionProviders: ['dml'], enableMemPattern: false, executionMode: 'sequential' }],
  'Core ML': ['coreml', { executionProviders: [{ name: 'coreml', coreMlFlags: ML_PROGRAM | CPU_AND_GPU }] }],
  WebGPU: ['webgpu', { executionProviders: ['webgpu'] }],
};

/** WebGPU cannot transpose bytes, and would leave that to the one thread that feeds it. */
function castFirst(graph: Graph): Graph {
  const { name, bytes } = graph.inputs[0]!;
  if (!bytes) return graph;
  const floats = `${name}/floats`;
  const behind = graph.nodes.map((node) => ({ ...node, inputs: node.inputs.map((x) => (x === name ? floats : x)) }));
  return { ...graph, nodes: [{ op: 'Cast', inputs: [name], outputs: [floats], attributes: TO_FLOAT }, ...behind] };
}

/** Those that this build of onnxruntime has. */
export function providers(): Provider[] {
  const bundled = ort.listSupportedBackends().flatMap(({ name, bundled: is }) => (is ? name : []));
  return Object.entries(OPTIONS).flatMap(([name, [backend, options]]) =>
    bundled.includes(backend) ? { name, load: (graph) => openSession(castFirst(inFloats(graph)), options) } : [],
  );
}
