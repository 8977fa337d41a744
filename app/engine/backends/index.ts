import type { BackendName } from '../../domain/models/models.ts';
import { quietenLibraries } from '../environment.ts';
import { explainLoadFailure } from '../native-code.ts';
import type { Backend } from './backend.ts';

/** Each back end loads a large native library, so only the one in use is imported. */
export async function openBackend(name: BackendName): Promise<Backend> {
  quietenLibraries();
  const { backend } = await (name === 'tfjs'
    ? import('./tfjs/index.ts')
    : import('./onnxruntime.ts').catch(explainLoadFailure));
  return backend;
}
