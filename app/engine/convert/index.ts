import { readFile } from 'node:fs/promises';
import type { WeightFiles } from '../../domain/models/models.ts';
import { readOnnx } from '../onnx/file.ts';
import type { Graph } from '../onnx/graph.ts';
import { convertMtcnn } from './mtcnn.ts';
import { convertMxnet } from './mxnet.ts';

const READERS = { onnx: ([file]: Buffer[]) => readOnnx(file!), mxnet: convertMxnet, 'tfjs-mtcnn': convertMtcnn };

export async function readGraph({ format, paths }: WeightFiles): Promise<Graph> {
  return READERS[format](await Promise.all(paths.map((path) => readFile(path))));
}
