// Small seeded networks with the inputs and outputs of the real ones.
import { CROP_LANDMARKS } from '../../app/engine/align.ts';
import { GraphBuilder } from '../../app/engine/onnx/graph.ts';
import { sizeOf } from '../../app/engine/tensor.ts';
import { noise } from './random.ts';

/** A tower of random weights with each kind of layer that face networks use. */
export function seededTower(seed, head = 'gsc') {
  const graph = new GraphBuilder();
  let made = 0;
  const random = (dims, scale = 1, shift = 0) =>
    graph.weight(`w${++made}`, {
      dims,
      data: noise(`${seed} ${made}`, sizeOf(dims)).map((value) => value * scale + shift),
    });
  const normalise = (x, n) =>
    graph.node(
      'BatchNormalization',
      [x, random([n], 0.2, 1), random([n], 0.05), random([n], 0.05), random([n], 0.2, 1)],
      { epsilon: 0.001 },
    );
  const convolve = (x, from, to, side, { stride = 1, group = 1, pad = side >> 1 } = {}) => {
    const weights = random([to, from / group, side, side], Math.sqrt((4 * group) / (from * side * side)));
    return normalise(
      graph.node('Conv', [x, weights], { strides: [stride, stride], group, pads: [pad, pad, pad, pad] }),
      to,
    );
  };
  const block = (x, from, to, side, options?) =>
    graph.node('PRelu', [convolve(x, from, to, side, options), random([to, 1, 1], 0.3, 0.5)]);

  let x = block('image', 3, 8, 3, { stride: 2 });
  x = block(x, 8, 16, 3, { stride: 2, group: 4 });
  x = block(x, 16, 16, 3, { stride: 2, group: 16 });
  x = graph.node('Add', [x, convolve(x, 16, 16, 1)]);
  x = block(x, 16, 64, 3, { stride: 2 });
  if (head === 'gsc') x = convolve(x, 64, 64, 7, { group: 64, pad: 0 });
  if (head === 'gap') x = graph.node('GlobalAveragePool', [x]);
  const inputs = head === 'dense' ? 64 * 49 : 64;
  x = normalise(
    graph.node('Gemm', [graph.node('Flatten', [x]), random([48, inputs], inputs ** -0.5), random([48], 0.05)], {
      transB: 1,
    }),
    48,
  );
  return graph.build([{ name: 'image', dims: ['batch', 3, 112, 112] }], [{ name: x, dims: ['batch', 48] }]);
}

/** Finds the red squares of drawn.ts by the area and centroid of the red around each cell, and answers as YuNet does. */
export function squareDetector() {
  const graph = new GraphBuilder();
  let made = 0;
  const weight = (dims, value) =>
    graph.weight(`w${++made}`, { dims, data: Float32Array.from({ length: sizeOf(dims) }, (_, i) => value(i)) });
  const op = (name, ...inputs) =>
    graph.node(
      name,
      inputs.map((input) => (typeof input === 'number' ? weight([], () => input) : input)),
    );
  const red = graph.node('Conv', ['input', weight([1, 3, 4, 4], (i) => ((i >> 4) - 1) / (16 * 255))], {
    strides: [4, 4],
  });

  const outputs = [8, 16, 32].flatMap((stride) => {
    const step = stride / 4;
    // Each sum over the window is taken along its rows and then down them, which is a twentieth of the work.
    const [whole, offset, centreOnly, inner] = [
      () => 1,
      (d) => d / step,
      (d) => (Math.abs(d) < 1 ? 0.5 : 0),
      (d) => Number(Math.abs(d) < 17),
    ];
    const inRows = [whole, offset, centreOnly, inner];
    const rows = graph.node('Conv', [red, weight([4, 1, 1, 40], (i) => inRows[Math.floor(i / 40)]((i % 40) - 19.5))], {
      strides: [1, step],
      pads: [0, 20, 0, 20 - step],
    });
    /** @param factors for each of the rows' sums, how it is weighted down the window */
    const down40 = (...factors) =>
      graph.node('Conv', [rows, weight([1, 4, 40, 1], (i) => factors[Math.floor(i / 40)]?.((i % 40) - 19.5) ?? 0)], {
        strides: [step, 1],
        pads: [20, 0, 20 - step, 0],
      });
    const [mass, across, down] = [down40(whole), down40(null, whole), down40(offset)];
    const centre = down40(null, null, centreOnly);
    const rim = down40(whole, null, null, (d) => -inner(d));
    const area = op('Add', op('Relu', mass), 0.01);
    const x = op('Div', across, area);
    const y = op('Div', down, area);
    const side = op('Div', op('Sqrt', area), step);
    const landmarks = CROP_LANDMARKS.flatMap(([u, v]) => [1, 0, u / 112 - 0.5, 0, 1, v / 112 - 0.5]);
    const above = (value, limit, sharpness) => op('Sigmoid', op('Mul', op('Sub', value, limit), sharpness));
    const heads = {
      // Red at the centre, and none at the window's rim: like YuNet, it knows only some sizes.
      cls: [op('Mul', above(centre, 0.7, 30), above(rim, 1, -10))],
      obj: [above(op('Add', op('Mul', x, x), op('Mul', y, y)), 64 / stride ** 2, -(stride ** 2) / 5)],
      bbox: [x, y, op('Log', side), op('Log', side)],
      kps: [
        op(
          'Conv',
          graph.node('Concat', [x, y, side], { axis: 1 }),
          weight([10, 3, 1, 1], (i) => landmarks[i]),
        ),
      ],
    };
    return Object.entries(heads).map(([head, planes]) => {
      const cells = graph.node(
        'Transpose',
        [planes.length > 1 ? graph.node('Concat', planes, { axis: 1 }) : planes[0]],
        { perm: [0, 2, 3, 1] },
      );
      const shape = graph.weight(`w${++made}`, {
        dims: [3],
        data: BigInt64Array.of(1n, -1n, head === 'kps' ? 10n : BigInt(planes.length)),
      });
      return { name: graph.node('Reshape', [cells, shape], {}, `${head}_${stride}`) };
    });
  });
  return graph.build([{ name: 'input', dims: [1, 3, 'height', 'width'] }], outputs);
}

/** Laid out as InsightFace's ResNets are: batch norm before each block, strided shortcuts, and a dense head. */
export function seededResNet() {
  const graph = new GraphBuilder();
  let made = 0;
  const random = (dims, scale, shift = 0) =>
    graph.weight(`w${++made}`, {
      dims,
      data: noise(`resnet ${made}`, sizeOf(dims)).map((value) => value * scale + shift),
    });
  const normalise = (x, n) =>
    graph.node('BatchNormalization', [x, ...[1, 0, 0, 1].map((shift) => random([n], 0.05, shift))]);
  const convolve = (x, from, side, stride) =>
    graph.node('Conv', [x, random([8, from, side, side], 1.7 / side / Math.sqrt(from))], {
      strides: [stride, stride],
      pads: Array(4).fill(side >> 1),
    });

  let x = convolve('image', 3, 3, 1);
  for (let stage = 0; stage < 4; stage++) {
    const inner = graph.node('PRelu', [convolve(normalise(x, 8), 8, 3, 1), random([8, 1, 1], 0.1, 0.25)]);
    x = graph.node('Add', [convolve(inner, 8, 3, 2), convolve(x, 8, 1, 2)]);
  }
  x = graph.node('Gemm', [graph.node('Flatten', [normalise(x, 8)]), random([512, 8 * 49], 0.05), random([512], 0.01)], {
    transB: 1,
  });
  return graph.build([{ name: 'image', dims: [1, 3, 112, 112] }], [{ name: normalise(x, 512), dims: [1, 512] }]);
}
