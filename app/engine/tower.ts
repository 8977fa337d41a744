import { unit } from '../domain/embeddings.ts';
import type { NetworkSpec } from '../domain/models.ts';
import type { Pixels } from '../imaging/pixels.ts';
import type { Backend } from './backends/backend.ts';
import { readGraph } from './convert/index.ts';
import { imageTensor } from './tensor.ts';

/** From an aligned crop to its embedding. One crop at a time, so that no face's result depends on another's. */
export type Tower = (crop: Pixels) => Promise<Float32Array>;

export async function loadTower(backend: Backend, spec: NetworkSpec): Promise<Tower> {
  const network = await backend.load(await readGraph(spec));
  return async (crop) => {
    const [output] = await network(imageTensor(crop, spec.preprocessing));
    return unit(output!.data);
  };
}
