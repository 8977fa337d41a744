// One photo against many faces in 8 bits, as an integer matrix product.
import { availableParallelism } from 'node:os';
import { norm } from '../domain/faces/embeddings.ts';
import { RUN, type CodeBlock, type Estimates } from '../domain/search/codes.ts';
import { release } from '../imaging/pixels.ts';
import { quietenLibraries } from './environment.ts';
import { explainLoadFailure } from './native-code.ts';
import { writeOnnx } from './onnx/file.ts';
import { GraphBuilder, TO_FLOAT } from './onnx/graph.ts';

/** The photo goes in as whole numbers around this, which stands for 0. Larger ones overflow on processors without VNNI. */
const MIDDLE = 64;
/** For the rounding of 32-bit floats. */
const SLACK = 1e-5;
/** A block is too little work for more. */
const MOST_THREADS = 4;

quietenLibraries();
const { default: ort } = await import('onnxruntime-node').catch(explainLoadFailure);

// onnxruntime reads a matrix as it lies, with no copy, only for one unsigned row times signed bytes with no zero points.
const graph = new GraphBuilder();
graph.node('Cast', [graph.node('MatMulInteger', ['row', 'codes'])], TO_FLOAT, 'products');
const inputs = [
  { name: 'row', bytes: true },
  { name: 'codes', signed: true },
];
const session = await ort.InferenceSession.create(writeOnnx(graph.build(inputs, [{ name: 'products' }])), {
  intraOpNumThreads: Math.min(availableParallelism(), MOST_THREADS),
  logSeverityLevel: 3,
});

async function multiply(row: Uint8Array, { codes, faces }: CodeBlock): Promise<Float32Array> {
  const matrix = new ort.Tensor('int8', codes, [row.length, faces.length]);
  const { data } = (await session.run({ row: new ort.Tensor(row, [1, row.length]), codes: matrix })).products!;
  if (!(data instanceof Float32Array)) throw new Error('The scores are not 32-bit floats.');
  return data;
}

/** Each block's products with a photo of zeros. */
const offsets = new WeakMap<CodeBlock, Float32Array>();

/** Turns products into scores, in place, and gives their peaks. */
function scale(products: Float32Array, zeros: Float32Array, steps: Float32Array, step: number): Float32Array {
  const peaks = new Float32Array(Math.ceil(products.length / RUN));
  for (let run = 0, i = 0; run < peaks.length; run++) {
    let peak = -Infinity;
    for (const end = Math.min(products.length, i + RUN); i < end; i++) {
      const score = step * steps[i]! * (products[i]! - zeros[i]!);
      products[i] = score;
      if (score > peak) peak = score;
    }
    peaks[run] = peak;
  }
  return peaks;
}

/** @param through the position before which to stop */
export async function estimate(blocks: readonly CodeBlock[], through: number, probe: Float32Array): Promise<Estimates> {
  const step = Math.max(...probe.map(Math.abs)) / MIDDLE;
  const row = Uint8Array.from(probe, (value) => MIDDLE + Math.round(value / step));
  const lost = norm(probe.map((value, i) => value - step * (row[i]! - MIDDLE)));
  // By Cauchy and Schwarz, for the faces' rounding and the photo's.
  const rounding = blocks.reduce((most, block) => Math.max(most, block.rounding), 0);
  const margin = rounding * norm(probe) + SLACK;
  const estimates: Estimates = {
    probe,
    blocks: [],
    margin,
    roughMargin: margin + (1 + rounding) * lost,
    [Symbol.dispose]: () => estimates.blocks.forEach(({ scores }) => release(new Uint8Array(scores.buffer))),
  };

  for (const block of blocks) {
    const count = block.positions.findLastIndex((position) => position < through) + 1;
    if (count === 0) continue;
    if (!offsets.has(block)) offsets.set(block, await multiply(new Uint8Array(row.length).fill(MIDDLE), block));
    const scores = (await multiply(row, block)).subarray(0, count);
    estimates.blocks.push({ block, scores, peaks: scale(scores, offsets.get(block)!, block.steps, step) });
  }
  return estimates;
}
