// An adapter's weights: what training added to `studentOf(base)`. The file names no tensor and gives no shape.
// For each tensor of floats, in the order in which the graph reads them, it holds a float32 step and int8 multiples of it.
import { POOLING } from '../../domain/models/models.ts';
import { foldBatchNorm } from '../onnx/fold-batch-norm.ts';
import { floatWeight, type Graph } from '../onnx/graph.ts';
import { asShares, studentOf } from './weight-pooling.ts';

const STEP_BYTES = 4;
const LARGEST = 127;

function floatNames({ nodes, weights }: Graph): string[] {
  return [...new Set(nodes.flatMap(({ inputs }) => inputs))].filter(
    (name) => weights.get(name)?.data instanceof Float32Array,
  );
}

export function differenceOf(base: Graph, trained: Graph): Uint8Array {
  const start = studentOf(base);
  return Buffer.concat(
    floatNames(start).flatMap((name) => {
      const before = floatWeight(start, name).data;
      const change = floatWeight(trained, name).data.map((value, at) => value - before[at]!);
      const step = Math.fround(change.reduce((most, value) => Math.max(most, Math.abs(value)), 0) / LARGEST);
      const multiples = Int8Array.from(change, (value) => Math.round(value / step) || 0);
      return [Buffer.from(Float32Array.of(step).buffer), Buffer.from(multiples.buffer)];
    }),
  );
}

function stepped(before: Float32Array, step: number, multiples: Int8Array): Float32Array {
  const after = new Float32Array(before.length);
  for (let at = 0; at < after.length; at++) after[at] = before[at]! + step * multiples[at]!;
  return after;
}

/** The tower that a file of this size was made for. Release 0.1.0 put no W in front of a dense head. */
function startFor(base: Graph, bytes: number): Graph {
  for (const make of [studentOf, foldBatchNorm]) {
    const start = make(base);
    const sizes = floatNames(start).map((name) => STEP_BYTES + floatWeight(start, name).data.length);
    if (sizes.reduce((sum, size) => sum + size) === bytes) return start;
  }
  throw new Error('The adapter is damaged, or was made for another model.');
}

export function withDifference(base: Graph, difference: Buffer): Graph {
  const start = startFor(base, difference.length);
  const tensors = floatNames(start).map((name) => ({ name, ...floatWeight(start, name) }));
  const weights = new Map(start.weights);
  let from = 0;
  for (const { name, dims, data: before } of tensors) {
    const step = difference.readFloatLE(from);
    const multiples = new Int8Array(difference.buffer, difference.byteOffset + from + STEP_BYTES, before.length);
    const data = step === 0 ? before : stepped(before, step, multiples);
    weights.set(name, { dims, data: name === POOLING ? asShares(data) : data });
    from += STEP_BYTES + before.length;
  }
  return { ...start, weights };
}
