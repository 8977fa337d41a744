// The paper's head, pooling then BN-FC-BN, put on a stem.
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { CELLS, GRID, POOLING } from '../../domain/models/models.ts';
import { tf } from '../backends/tfjs/tensorflow.ts';
import { GraphBuilder, type Graph } from '../onnx/graph.ts';

/** The start of the names of BN-FC-BN's weights. */
export const EMBEDDING = 'embedding/';

const RIDGE = 1e-3;
const EPSILON = 1e-5;

export interface Moments {
  mean: Float32Array;
  variance: Float32Array;
}

export interface Head {
  /** Channels × 49. */
  free: Float32Array;
  pooled: Moments;
  /** Channels × outputs. */
  dense: Float32Array;
  /** The last batch norm starts as the identity on values with these moments. */
  embedded: Moments;
}

export function withHead(stem: Graph, { free, pooled, dense, embedded }: Head): Graph {
  const graph = new GraphBuilder();
  const channels = pooled.mean.length;
  const outputs = embedded.mean.length;
  const vector = (name: string, data: Float32Array): string =>
    graph.weight(EMBEDDING + name, { dims: [data.length], data });
  const normalise = (
    x: string,
    name: string,
    { mean, variance }: Moments,
    gamma: Float32Array,
    beta: Float32Array,
  ): string => {
    const statistics = Object.entries({ gamma, beta, mean, variance }).map(([part, data]) =>
      vector(`${name}/${part}`, data),
    );
    return graph.node('BatchNormalization', [x, ...statistics], { epsilon: EPSILON }, `head/${name}`);
  };

  const kernel = graph.weight(POOLING, { dims: [channels, 1, GRID, GRID], data: free });
  let x = graph.node('Conv', [stem.outputs[0]!.name, kernel], { group: channels }, 'head/pooled');
  x = graph.node('Flatten', [x], {}, 'head/flat');
  x = normalise(x, 'before', pooled, new Float32Array(channels).fill(1), new Float32Array(channels));
  const matrix = graph.weight(`${EMBEDDING}dense`, { dims: [channels, outputs], data: dense });
  x = graph.node('Gemm', [x, matrix, vector('bias', embedded.mean)], {}, 'head/dense');
  x = normalise(
    x,
    'after',
    embedded,
    embedded.variance.map((value) => Math.sqrt(value + EPSILON)),
    embedded.mean,
  );

  const head = graph.build([], [{ name: x }]);
  return {
    ...stem,
    outputs: head.outputs,
    nodes: [...stem.nodes, ...head.nodes],
    weights: new Map([...stem.weights, ...head.weights]),
  };
}

export function poolOne(featureMap: Float32Array, weights: Float32Array): Float32Array {
  const pooled = new Float32Array(weights.length / CELLS);
  for (let at = 0; at < weights.length; at++) pooled[Math.floor(at / CELLS)]! += weights[at]! * featureMap[at]!;
  return pooled;
}

/** The BN-FC-BN that, by ridge regression, comes closest to turning these pooled vectors into these embeddings. */
export function fitEmbeddingLayer(pooled: Float32Array[], embeddings: Float32Array[]): Omit<Head, 'free'> {
  return tf.tidy(() => {
    const x = tf.tensor2d(pooled.map((row) => [...row]));
    const y = tf.tensor2d(embeddings.map((row) => [...row]));
    const input = tf.moments(x, 0);
    const output = tf.moments(y, 0);
    const standard = tf.div(tf.sub(x, input.mean), tf.sqrt(tf.add(input.variance, EPSILON))).as2D(...x.shape);
    const products = (other: typeof x): Matrix =>
      new Matrix(tf.matMul<typeof x>(standard, other, true).arraySync()).div(pooled.length);
    const gram = products(standard);
    const symmetric = Matrix.add(gram, gram.transpose()).div(2).add(Matrix.eye(gram.rows).mul(RIDGE));
    const dense = Float32Array.from(new CholeskyDecomposition(symmetric).solve(products(y)).to1DArray());
    const read = ({ mean, variance }: typeof input): Record<keyof Moments, Float32Array> => ({
      mean: mean.dataSync<'float32'>(),
      variance: variance.dataSync<'float32'>(),
    });
    return { dense, pooled: read(input), embedded: read(output) };
  });
}
