// Graphs to and from the bytes of an .onnx file.

import { floatsFrom } from '../../domain/faces/embeddings.ts';
import { withFloatWeights } from './dequantise.ts';
import type { Attribute, Graph, Port, Weight } from './graph.ts';
import {
  ATTRIBUTE_TYPES,
  DATA_TYPES,
  decodeModel,
  encodeModel,
  type AttributeMessage,
  type PortMessage,
  type TensorMessage,
} from './messages.ts';

const { FLOAT, INT64, INT32, INT8, UINT8 } = DATA_TYPES;

/** JavaScript cannot tell 1.0 from 1, so the attributes that ONNX declares as floats are known by name. */
const FLOAT_ATTRIBUTES = new Set([
  'alpha',
  'beta',
  'epsilon',
  'momentum',
  'ratio',
  'cubic_coeff_a',
  'extrapolation_value',
]);

/** Operators that are onnxruntime's own. */
const DOMAINS: Partial<Record<string, string>> = { QLinearAdd: 'com.microsoft' };

function readWeight({ name, dataType, dims, rawData, floatData, int64Data }: TensorMessage): Weight {
  const shape = dims ?? [];
  const raw = rawData?.length ? rawData : undefined;
  if (dataType === FLOAT) return { dims: shape, data: raw ? floatsFrom(raw) : Float32Array.from(floatData ?? []) };
  if (dataType === INT8 && raw) return { dims: shape, data: new Int8Array(raw.buffer, raw.byteOffset, raw.length) };
  if (dataType !== INT64) throw new Error(`The model's tensor ${name} is of a type that Likeness does not read.`);
  const integers = BigInt64Array.from(int64Data ?? [], BigInt);
  return { dims: shape, data: raw ? new BigInt64Array(new Uint8Array(raw).buffer) : integers };
}

function typeOf({ data }: Weight): number {
  if (data instanceof Float32Array) return FLOAT;
  if (data instanceof BigInt64Array) return INT64;
  if (data instanceof Int32Array) return INT32;
  return data instanceof Int8Array ? INT8 : UINT8;
}

function readAttribute({ name, type, f, i, s, ints }: AttributeMessage): Attribute {
  if (type === ATTRIBUTE_TYPES.FLOAT) return f ?? 0;
  if (type === ATTRIBUTE_TYPES.INT) return i ?? 0;
  if (type === ATTRIBUTE_TYPES.INTS) return ints ?? [];
  if (type === ATTRIBUTE_TYPES.STRING) return Buffer.from(s ?? []).toString();
  throw new Error(`The model's attribute ${name} is of a type that Likeness does not read.`);
}

function writeAttribute([name, value]: [string, Attribute]): AttributeMessage {
  if (typeof value === 'string') return { name, type: ATTRIBUTE_TYPES.STRING, s: Buffer.from(value) };
  if (Array.isArray(value)) return { name, type: ATTRIBUTE_TYPES.INTS, ints: value };
  return FLOAT_ATTRIBUTES.has(name)
    ? { name, type: ATTRIBUTE_TYPES.FLOAT, f: value }
    : { name, type: ATTRIBUTE_TYPES.INT, i: value };
}

function readPort({ name, type }: PortMessage): Port {
  const dims = type?.tensorType?.shape?.dim?.map((dim, axis) => dim.dimValue || dim.dimParam || `axis${axis}`);
  return { name: name ?? '', dims };
}

function writePort({ name, dims, bytes, signed }: Port): PortMessage {
  const dim = dims?.map((size) => (typeof size === 'number' ? { dimValue: size } : { dimParam: size }));
  return { name, type: { tensorType: { elemType: signed ? INT8 : bytes ? UINT8 : FLOAT, shape: dim && { dim } } } };
}

export function readOnnx(bytes: Uint8Array): Graph {
  const { graph, opsetImport } = decodeModel(bytes);
  const weights = new Map(graph?.initializer?.map((tensor) => [tensor.name ?? '', readWeight(tensor)]));
  const nodes = (graph?.node ?? []).flatMap(({ opType, input, output, attribute }) => {
    const constant = opType === 'Constant' && attribute?.[0]?.t;
    if (constant) {
      weights.set(output?.[0] ?? '', readWeight(constant));
      return [];
    }
    const attributes = Object.fromEntries((attribute ?? []).map((each) => [each.name ?? '', readAttribute(each)]));
    return { op: opType ?? '', inputs: input ?? [], outputs: output ?? [], attributes };
  });
  return withFloatWeights({
    opset: Number(opsetImport?.find(({ domain }) => !domain)?.version),
    // Older exporters list every weight as an input too.
    inputs: (graph?.input ?? []).map(readPort).filter(({ name }) => !weights.has(name)),
    outputs: (graph?.output ?? []).map(readPort),
    nodes,
    weights,
  });
}

export function writeOnnx({ opset, inputs, outputs, nodes, weights }: Graph): Uint8Array {
  const domains = new Set(nodes.flatMap(({ op }) => DOMAINS[op] ?? []));
  return encodeModel({
    irVersion: 8,
    producerName: 'likeness',
    opsetImport: [{ version: opset }, ...[...domains].map((domain) => ({ domain, version: 1 }))],
    graph: {
      name: 'network',
      input: inputs.map(writePort),
      output: outputs.map(writePort),
      node: nodes.map((node) => ({
        opType: node.op,
        domain: DOMAINS[node.op],
        input: node.inputs,
        output: node.outputs,
        attribute: Object.entries(node.attributes).map(writeAttribute),
      })),
      initializer: [...weights].map(([name, { dims, data }]) => ({
        name,
        dims: [...dims],
        dataType: typeOf({ dims, data }),
        rawData: new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
      })),
    },
  });
}
