// An MXNet checkpoint (a symbol file and a parameter file) as a graph.
import { floatsFrom } from '../../domain/faces/embeddings.ts';
import { CROP_SIDE } from '../align.ts';
import { GraphBuilder, type Graph } from '../onnx/graph.ts';
import { sizeOf, type Tensor } from '../tensor.ts';

interface Layer {
  op: string;
  name: string;
  attrs?: Record<string, string>;
  inputs: [layer: number, ...rest: number[]][];
}

const ARRAY_MAGIC = 0xf993fac9;

/** The layout that NDArray::Save writes: a header, the dense float arrays, then their names. */
function readParameters(bytes: Buffer): Map<string, Tensor> {
  let at = 16;
  const take = (length: number): Buffer => bytes.subarray(at, (at += length));
  const count = (): number => Number(take(8).readBigInt64LE());

  const arrays = Array.from({ length: count() }, (): Tensor => {
    if (take(8).readUInt32LE() !== ARRAY_MAGIC) throw new Error('The checkpoint is of an unknown version.');
    const dims = Array.from({ length: take(4).readUInt32LE() }, count);
    if (take(12).readUInt32LE(8) !== 0) throw new Error('The checkpoint holds values that are not 32-bit floats.');
    return { dims, data: floatsFrom(take(4 * sizeOf(dims))) };
  });
  const names = Array.from({ length: count() }, () => String(take(count())).replace(/^(arg|aux):/, ''));
  return new Map(names.map((name, i) => [name, arrays[i]!]));
}

function tuple(text: string): number[] {
  return (text.match(/\d+/g) ?? []).map(Number);
}

export function convertMxnet([symbolFile, parameterFile]: Buffer[]): Graph {
  const layers: Layer[] = JSON.parse(String(symbolFile)).nodes;
  const parameters = readParameters(parameterFile!);
  const graph = new GraphBuilder();
  let dimensions = 0;

  for (const { op, name, attrs = {}, inputs: sources } of layers.filter((layer) => layer.op !== 'null')) {
    const inputs = sources.map(([index]) => layers[index]!.name);
    for (const input of inputs) if (parameters.has(input)) graph.weight(input, parameters.get(input)!);
    const [x = '', first = '', ...rest] = inputs;
    const parameter = parameters.get(first)!;
    const scalar = (): string =>
      graph.weight(`${name}_scalar`, { dims: [], data: Float32Array.of(Number(attrs.scalar)) });

    if (op === '_minus_scalar') graph.node('Sub', [x, scalar()], {}, name);
    else if (op === '_mul_scalar') graph.node('Mul', [x, scalar()], {}, name);
    else if (op === 'elemwise_add') graph.node('Add', inputs, {}, name);
    else if (op === 'Convolution') {
      const { kernel = '', pad = '0, 0', stride = '1, 1', num_group = '1' } = attrs;
      const pads = [...tuple(pad), ...tuple(pad)];
      graph.node(
        'Conv',
        inputs,
        { kernel_shape: tuple(kernel), pads, strides: tuple(stride), group: Number(num_group) },
        name,
      );
    } else if (op === 'BatchNorm') {
      if (attrs.fix_gamma !== 'False') parameter.data.fill(1);
      graph.node('BatchNormalization', inputs, { epsilon: Number(attrs.eps ?? 0.001) }, name);
    } else if (op === 'LeakyReLU' && attrs.act_type === 'prelu') {
      graph.weight(first, { ...parameter, dims: [parameter.data.length, 1, 1] });
      graph.node('PRelu', inputs, {}, name);
    } else if (op === 'FullyConnected') {
      dimensions = Number(attrs.num_hidden);
      graph.node('Gemm', [graph.node('Flatten', [x]), first, ...rest], { transB: 1 }, name);
    } else throw new Error(`The checkpoint's layer ${name} (${op}) cannot be converted.`);
  }
  return graph.build(
    [{ name: layers[0]!.name, dims: ['batch', 3, CROP_SIDE, CROP_SIDE] }],
    [{ name: layers.at(-1)!.name, dims: ['batch', dimensions] }],
  );
}
