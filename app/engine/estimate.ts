// One photo against many faces in 8 bits, as an integer matrix product.
import { availableParallelism } from 'node:os';
import { RUN, ZERO, type CodeBlock, type Estimates } from '../domain/codes.ts';
import { norm } from '../domain/embeddings.ts';
import { quietenLibraries } from './environment.ts';
import { writeOnnx } from './onnx/file.ts';
import { GraphBuilder, TO_FLOAT } from './onnx/graph.ts';

/** The photo goes in as two digits of this base. Larger ones overflow on processors without VNNI. */
const BASE = 126;
const TO_INT8 = { to: 3 };
/** For the rounding of 32-bit floats. */
const SLACK = 1e-5;
/** A block is too little work for more. */
const MOST_THREADS = 4;

quietenLibraries();
const { default: ort } = await import('onnxruntime-node');

const graph = new GraphBuilder();
const zero = graph.weight('zero', { dims: [], data: Uint8Array.of(ZERO) });
const sums = graph.node('MatMulInteger', ['codes', graph.node('Cast', ['digits'], TO_INT8), zero]);
graph.node('Cast', [sums], TO_FLOAT, 'products');
const session = await ort.InferenceSession.create(
  writeOnnx(graph.build([{ name: 'codes', bytes: true }, { name: 'digits' }], [{ name: 'products' }])),
  { intraOpNumThreads: Math.min(availableParallelism(), MOST_THREADS), logSeverityLevel: 3 },
);

/** Turns the products of both digits into scores, in place. */
function scaled(products: Float32Array, steps: Float32Array, step: number): Record<'scores' | 'peaks', Float32Array> {
  const count = products.length / 2;
  const peaks = new Float32Array(Math.ceil(count / RUN));
  for (let run = 0, i = 0; run < peaks.length; run++) {
    let peak = -Infinity;
    for (const end = Math.min(count, i + RUN); i < end; i++) {
      const score = step * steps[i]! * (products[2 * i]! + products[2 * i + 1]! * (1 / BASE));
      products[i] = score;
      if (score > peak) peak = score;
    }
    peaks[run] = peak;
  }
  return { scores: products.subarray(0, count), peaks };
}

/** @param through the position before which to stop */
export async function estimate(blocks: readonly CodeBlock[], through: number, probe: Float32Array): Promise<Estimates> {
  const step = Math.max(...probe.map(Math.abs)) / (BASE / 2);
  const digits = new Float32Array(2 * probe.length);
  const lost = probe.map((value, i) => {
    const high = (digits[2 * i] = Math.round(value / step));
    const low = (digits[2 * i + 1] = Math.round((value / step - high) * BASE));
    return value - step * (high + low / BASE);
  });
  const feed = new ort.Tensor(digits, [probe.length, 2]);

  const estimates: Estimates = { blocks: [], margin: 0 };
  for (const block of blocks) {
    const { positions, codes, steps, rounding } = block;
    const count = positions.findLastIndex((position) => position < through) + 1;
    if (count === 0) continue;
    const covered = new ort.Tensor('uint8', codes.subarray(0, count * probe.length), [count, probe.length]);
    const { data } = (await session.run({ codes: covered, digits: feed })).products!;
    if (!(data instanceof Float32Array)) throw new Error('The scores are not 32-bit floats.');
    estimates.blocks.push({ block, ...scaled(data, steps, step) });
    // By Cauchy and Schwarz, for the faces' rounding and the photo's.
    estimates.margin = Math.max(estimates.margin, rounding * norm(probe) + (1 + rounding) * norm(lost) + SLACK);
  }
  return estimates;
}
