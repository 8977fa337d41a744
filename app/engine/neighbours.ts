// Each of some vectors' nearest among those before it, by matrix products.
import type { Neighbours } from '../domain/people/grouping.ts';
import { quietenLibraries } from './environment.ts';
import { explainLoadFailure } from './native-code.ts';
import { writeOnnx } from './onnx/file.ts';
import { GraphBuilder, TO_FLOAT } from './onnx/graph.ts';

/** So many are compared with a run of vectors at once, and each keeps its nearest few of them. */
const TILE = 2048;
const NEAREST = 6;

quietenLibraries();
const { default: ort } = await import('onnxruntime-node').catch(explainLoadFailure);

const graph = new GraphBuilder();
const products = graph.node('Gemm', ['some', 'others'], { transB: 1 });
const nearest = graph.weight('nearest', { dims: [1], data: BigInt64Array.of(BigInt(NEAREST)) });
graph.nodeOf('TopK', [products, nearest], { sorted: 0 }, ['scores', 'indices']);
graph.node('Cast', ['indices'], TO_FLOAT, 'places');
const ports = (...names: string[]) => names.map((name) => ({ name }));
const session = await ort.InferenceSession.create(
  writeOnnx(graph.build(ports('some', 'others'), ports('scores', 'places'))),
  {
    intraOpNumThreads: 1,
    logSeverityLevel: 3,
  },
);

export interface NeighbourTask {
  vectors: Float32Array;
  size: number;
  /** The run of vectors to find neighbours for. */
  from: number;
  to: number;
  /** A lower product makes no neighbour. */
  least: number;
}

export async function neighboursOf({ vectors, size, from, to, least }: NeighbourTask): Promise<Neighbours> {
  // onnxruntime takes no shared memory.
  const tile = new Float32Array(TILE * size);
  const some = new ort.Tensor(vectors.slice(from * size, to * size), [to - from, size]);
  const pairs: number[] = [];
  for (let first = 0; first < to; first += TILE) {
    const count = Math.min(TILE, to - first);
    const rows = Math.max(count, NEAREST);
    tile.fill(0, count * size).set(vectors.subarray(first * size, (first + count) * size));
    const { scores, places } = await session.run({
      some,
      others: new ort.Tensor(tile.subarray(0, rows * size), [rows, size]),
    });
    for (let i = 0; i < scores!.size; i++) {
      const own = from + Math.floor(i / NEAREST);
      const other = first + Number(places!.data[i]);
      if (Number(scores!.data[i]) > least && other !== own && other < to) pairs.push(own, other);
    }
  }
  return Int32Array.from(pairs);
}
