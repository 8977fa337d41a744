import ort from 'onnxruntime-node';
import { expandPRelu } from '../onnx/expand-prelu.ts';
import { PLAIN_RASTER } from '../raster.ts';
import type { Backend } from './backend.ts';
import { openSession } from './session.ts';

export const backend: Backend = {
  version: ort.env.versions.node ?? 'unknown',
  device: 'CPU',
  raster: PLAIN_RASTER,
  load: (graph) => openSession(expandPRelu(graph)),
};
