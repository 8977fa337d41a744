// The small networks that the project has trained itself, and ships in `models`.
import { findPackageJSON } from 'node:module';
import { join } from 'node:path';
import type { Preprocessing } from '../domain/models/models.ts';
import type { Backend, Network } from './backends/backend.ts';
import { readGraph } from './convert/index.ts';
import { takingPixels } from './onnx/taking-pixels.ts';

export type OwnNetwork = 'covering' | 'refiner';

export function ownNetworkPath(name: OwnNetwork): string {
  return join(findPackageJSON(import.meta.url)!, '..', 'models', `${name}.onnx`);
}

export async function loadOwnNetwork(backend: Backend, name: OwnNetwork, input: Preprocessing): Promise<Network> {
  return backend.load(takingPixels(await readGraph({ format: 'onnx', paths: [ownNetworkPath(name)] }), input));
}
