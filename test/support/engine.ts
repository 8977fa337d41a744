import { writeOnnx } from '../../app/engine/onnx/file.ts';
import { loadTower } from '../../app/engine/tower.ts';
import { put, scratch } from './files.ts';
import { has } from './real.ts';

export const BACKENDS_HERE = has.tensorflow ? (['onnxruntime', 'tfjs'] as const) : (['onnxruntime'] as const);

export function specOf(graph, architecture = 'arcface'): any {
  const preprocessing =
    architecture === 'arcface'
      ? { channels: 'rgb', mean: 127.5, deviation: 128 }
      : { channels: 'bgr', mean: 0, deviation: 1 };
  const path = put(scratch(), 'network.onnx', writeOnnx(graph));
  return { key: path, format: 'onnx', paths: [path], architecture, preprocessing };
}

/** A tower as a function from a crop to its embedding. */
export async function embedderOf(backend, spec) {
  const tower = await loadTower(backend, spec);
  return async (crop, appearance?) => (await tower.read(crop, appearance)).embedding;
}
