// What the bytes of each value in an 8-bit stem stand for. Every channel has its own code, which costs nothing when
// the network runs, because the convolutions on either side take it into their weights.
import { floatWeight, listAttribute, type Graph, type Node } from '../onnx/graph.ts';
import type { Range, Ranges } from './ranges.ts';

/** The byte in the middle of every code, which convolutions also pad with. */
export const MIDDLE = 128;
/** How many steps a code reaches to either side. */
export const REACH = 127;

/** A byte stands for middle + step · (byte − 128). */
export interface Code {
  middle: number;
  step: number;
}

/** @param centred padding, or the layers in floats, must be able to take the middle byte for zero */
function spanning(low: number, high: number, centred: boolean): Code {
  const middle = centred ? 0 : (low + high) / 2;
  return { middle, step: Math.max(high - middle, middle - low, 1e-6) / REACH };
}

/** One code serves x, slope · x and PRelu(x), which is the larger of them. Above a slope of 1 it counts downwards for that. */
function beforePRelu({ low, high }: Range, slope: number, centred: boolean): Code {
  const { middle, step } = spanning(Math.min(low, slope * low), Math.max(high, slope * low), centred);
  return { middle, step: slope > 1 ? -step : step };
}

export function codesOf(stem: Graph, ranges: Ranges): Map<string, Code[]> {
  const codes = new Map([[stem.inputs[0]!.name, [0, 1, 2].map(() => ({ middle: MIDDLE, step: 1 }))]]);
  const readersOf = (name: string): Node[] => stem.nodes.filter(({ inputs }) => inputs.includes(name));
  const isCentred = (name: string): boolean =>
    name === stem.outputs[0]!.name || readersOf(name).some((node) => listAttribute(node, 'pads', []).some(Boolean));
  const spansOf = (name: string): Code[] => {
    const centred = isCentred(name);
    return ranges.get(name)!.map(({ low, high }) => spanning(low, high, centred));
  };

  /** The two sides of a sum have the same step, so that it is a sum of whole numbers. That step must span every sum to come. */
  function widened(name: string, own: Code[]): Code[] {
    const sum = readersOf(name).find(({ op }) => op === 'Add')?.outputs[0];
    if (sum === undefined) return own;
    const later = widened(sum, spansOf(sum));
    return own.map(({ middle, step }, c) => ({
      middle,
      step: Math.sign(step) * Math.max(Math.abs(step), later[c]!.step),
    }));
  }

  function afterConvolution(name: string): Code[] {
    const { op, inputs = [], outputs: [next = ''] = [] } = readersOf(name)[0] ?? {};
    if (op === 'PRelu') {
      const slopes = floatWeight(stem, inputs[1]!).data;
      const centred = isCentred(next);
      return widened(
        next,
        ranges.get(name)!.map((range, c) => beforePRelu(range, slopes[c]!, centred)),
      );
    }
    const other = op === 'Add' && codes.get(inputs.find((input) => input !== name)!);
    if (!other) return widened(name, spansOf(name));
    return spansOf(next).map(({ middle }, c) => ({ middle: middle - other[c]!.middle, step: other[c]!.step }));
  }

  function after({ op, inputs: [x = '', second = ''], outputs: [y = ''] }: Node): Code[] {
    if (op === 'Conv') return afterConvolution(y);
    const from = codes.get(x)!;
    if (op === 'Transpose' || op === 'Cast' || op === 'PRelu') return from;
    if (op === 'Add')
      return from.map(({ middle, step }, c) => ({ middle: middle + codes.get(second)![c]!.middle, step }));
    if (op !== 'Sub' && op !== 'Mul' && op !== 'Div') throw new Error(`The operator ${op} cannot be run in 8 bits.`);
    const by = floatWeight(stem, second).data[0]!;
    const factor = op === 'Div' ? 1 / by : by;
    return from.map(({ middle, step }) =>
      op === 'Sub' ? { middle: middle - by, step } : { middle: middle * factor, step: step * factor },
    );
  }

  for (const node of stem.nodes) codes.set(node.outputs[0]!, after(node));
  return codes;
}
