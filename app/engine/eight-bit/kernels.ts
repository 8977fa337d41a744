// Convolutions from bytes to bytes.
import type { Tensor } from '../tensor.ts';
import { REACH, type Code } from './codes.ts';

/** With bytes counted from their middle, an output is (bias + Σ weight · input) · scale, rounded. */
export interface Kernel {
  dims: readonly number[];
  weights: Int8Array;
  biases: Int32Array;
  scales: Float32Array;
}

/** Where channels are mixed, processors without VNNI add two products in 16 bits, which larger weights could overflow. */
const LARGEST_MIXING_WEIGHT = 64;

/** @param from with each channel's mean, at which the error of the rounded weights is made up for by the bias */
export function roundedKernel(
  { dims, data }: Tensor,
  bias: Float32Array | undefined,
  from: (Code & { mean: number })[],
  to: Code[],
): Kernel {
  const outputs = to.length;
  const inputs = dims[1]!;
  const taps = dims[2]! * dims[3]!;
  const each = inputs * taps;
  const outputsAGroup = (outputs * inputs) / from.length;
  const steps = Float64Array.from(from, ({ step }) => step);
  const means = Float64Array.from(from, ({ mean }) => mean);
  const meanBytes = Float64Array.from(from, ({ mean, middle, step }) => (mean - middle) / step);
  const weights = new Int8Array(data.length);
  const biases = new Int32Array(outputs);
  const scales = new Float32Array(outputs);

  for (let o = 0; o < outputs; o++) {
    const first = Math.floor(o / outputsAGroup) * inputs;
    const start = o * each;
    const { middle, step } = to[o]!;
    // At least so large that the bias, too, is a whole number that a 32-bit float holds.
    let largest = Math.abs(step) / REACH;
    for (let k = 0; k < each; k++)
      largest = Math.max(largest, Math.abs(data[start + k]! * steps[first + ((k / taps) | 0)]!));
    const unit = (Math.sign(step) * largest) / (inputs === 1 ? REACH : LARGEST_MIXING_WEIGHT);
    let total = ((bias?.[o] ?? 0) - middle) / unit;
    for (let k = 0; k < each; k++) {
      const i = first + ((k / taps) | 0);
      const exact = data[start + k]! / unit;
      const rounded = Math.floor(exact * steps[i]! + 0.5);
      weights[start + k] = rounded;
      total += exact * means[i]! - rounded * meanBytes[i]!;
    }
    biases[o] = Math.round(total);
    scales[o] = unit / step;
  }
  return { dims, weights, biases, scales };
}
