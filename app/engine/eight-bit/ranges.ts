// What each channel of a stem holds on real faces. The file names no value: for each convolution, PRelu and sum, in the
// order in which they run, it has each channel's lowest, highest and mean value as 16-bit floats.
import type { Pixels } from '../../imaging/pixels.ts';
import type { Backend } from '../backends/backend.ts';
import { floatWeight, type Graph } from '../onnx/graph.ts';
import { pixelTensor, type Tensor } from '../tensor.ts';

export interface Range {
  low: number;
  high: number;
  mean: number;
}

/** By the name of a value in the graph, a range a channel. */
export type Ranges = Map<string, Range[]>;

const FIELDS = 3;
const FIELD_BYTES = 2;

/** The share of faces that may pass each end of a range. Leaving those out makes the steps finer for all others. */
const CLIPPED = 0.002;

/** How many channels each measured value has. */
function measured(stem: Graph): Map<string, number> {
  const channels = new Map<string, number>();
  for (const { op, inputs, outputs } of stem.nodes) {
    if (op === 'Conv') channels.set(outputs[0]!, floatWeight(stem, inputs[1]!).dims[0]!);
    else if (op === 'PRelu' || op === 'Add') channels.set(outputs[0]!, channels.get(inputs[0]!)!);
  }
  return channels;
}

/** Each channel's lowest, highest and mean value on one face. */
function fieldsOf({ dims: [, channels = 1], data }: Tensor): Float32Array {
  const fields = new Float32Array(FIELDS * channels);
  const plane = data.length / channels;
  for (let c = 0; c < channels; c++) {
    let low = Infinity;
    let high = -Infinity;
    let sum = 0;
    for (let at = c * plane; at < (c + 1) * plane; at++) {
      const value = data[at]!;
      if (value < low) low = value;
      if (value > high) high = value;
      sum += value;
    }
    fields.set([low, high, sum / plane], FIELDS * c);
  }
  return fields;
}

/** @returns the file's bytes */
export async function measureRanges(backend: Backend, stem: Graph, crops: Pixels[]): Promise<Uint8Array> {
  const network = await backend.load({ ...stem, outputs: [...measured(stem).keys()].map((name) => ({ name })) });
  const faces: Float32Array[][] = [];
  for (const crop of crops) faces.push((await network(pixelTensor(crop))).map(fieldsOf));
  const clipped = Math.floor(CLIPPED * crops.length);
  const summaries = faces[0]!.flatMap((fields, value) =>
    Array.from(fields, (_, at) => {
      const sorted = Float64Array.from(faces, (face) => face[value]![at]!).toSorted();
      const mean = sorted.reduce((sum, each) => sum + each) / sorted.length;
      return [sorted[clipped]!, sorted.at(-1 - clipped)!, mean][at % FIELDS]!;
    }),
  );
  return new Uint8Array(Float16Array.from(summaries).buffer);
}

export function readRanges(stem: Graph, file: Uint8Array): Ranges {
  const values = [...measured(stem)];
  if (values.reduce((sum, [, channels]) => sum + channels * FIELDS * FIELD_BYTES, 0) !== file.length) {
    throw new Error("The adapter's ranges are damaged, or were measured on another model.");
  }
  const fields = new Float16Array(new Uint8Array(file).buffer);
  let at = 0;
  const next = (): Range => ({ low: fields[at++]!, high: fields[at++]!, mean: fields[at++]! });
  return new Map(values.map(([name, channels]) => [name, Array.from({ length: channels }, next)]));
}
