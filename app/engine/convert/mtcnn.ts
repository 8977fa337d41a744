// MTCNN's three networks, from tfjs weights, as one graph with an input for each.
import { floatsFrom } from '../../domain/faces/embeddings.ts';
import { GraphBuilder, type Graph } from '../onnx/graph.ts';
import { permute, sizeOf, type Tensor } from '../tensor.ts';

/** For each convolution, the side of the max-pooling window after it, or 0 for none. */
const NETWORKS = [
  { name: 'pnet', side: undefined, pools: [2, 0, 0], outputs: ['face', 'box'] },
  { name: 'rnet', side: 24, pools: [3, 3, 0], outputs: ['face', 'box'] },
  { name: 'onet', side: 48, pools: [3, 3, 2, 0], outputs: ['face', 'box', 'landmarks'] },
];

function readWeights(manifest: Buffer, shard: Buffer): Map<string, Tensor> {
  const [{ weights }]: [{ weights: { name: string; shape: number[] }[] }] = JSON.parse(String(manifest));
  let at = 0;
  return new Map(
    weights.map(({ name, shape }) => [
      name,
      { dims: shape, data: floatsFrom(shard.subarray(at, (at += 4 * sizeOf(shape)))) },
    ]),
  );
}

export function convertMtcnn([manifest, shard]: Buffer[]): Graph {
  const weights = readWeights(manifest!, shard!);
  const graph = new GraphBuilder();
  const weight = (name: string, shape = (tensor: Tensor): Tensor => tensor): string =>
    graph.weight(name, shape(weights.get(name)!));
  // The networks were trained on transposed images. Swapping each kernel's rows and columns undoes that.
  const convolve = (x: string, layer: string, output?: string): string =>
    graph.node(
      'Conv',
      [x, weight(`${layer}/weights`, (w) => permute(w, [3, 2, 1, 0])), weight(`${layer}/bias`)],
      {},
      output,
    );
  const dense = (x: string, layer: string, output?: string): string =>
    graph.node('Gemm', [x, weight(`${layer}/weights`), weight(`${layer}/bias`)], {}, output);

  for (const { name, side, pools, outputs } of NETWORKS) {
    let x = name;
    pools.forEach((pool, i) => {
      const slopes = weight(`${name}/prelu${i + 1}_alpha`, ({ data }) => ({ dims: [data.length, 1, 1], data }));
      x = graph.node('PRelu', [convolve(x, `${name}/conv${i + 1}`), slopes]);
      if (pool) x = graph.node('MaxPool', [x], { kernel_shape: [pool, pool], strides: [2, 2], ceil_mode: 1 });
    });
    if (side) {
      const flat = graph.node('Flatten', [graph.node('Transpose', [x], { perm: [0, 3, 2, 1] })]);
      x = graph.node('PRelu', [dense(flat, `${name}/fc1`), weight(`${name}/prelu${pools.length + 1}_alpha`)]);
    }
    outputs.forEach((output, i) =>
      side
        ? dense(x, `${name}/fc2_${i + 1}`, `${name}_${output}`)
        : convolve(x, `${name}/conv4_${i + 1}`, `${name}_${output}`),
    );
  }
  return graph.build(
    NETWORKS.map(({ name, side }) => ({ name, dims: [1, 3, side ?? 'height', side ?? 'width'] })),
    NETWORKS.flatMap(({ name, outputs }) => outputs.map((output) => ({ name: `${name}_${output}` }))),
  );
}
