import { dot, norm } from '../../domain/embeddings.ts';
import { CELLS, GRID, type Contributions, type NetworkSpec, type WeightMap } from '../../domain/models.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import type { Backend } from '../backends/backend.ts';
import { readGraph } from '../convert/index.ts';
import { imageTensor } from '../tensor.ts';
import { splitTower } from './head.ts';
import { weightMap } from './weight-map.ts';

export interface Heatmaps {
  weights: WeightMap;
  /** Splits the cosine between this tower's embedding of `crop` and the fixed embedding `other`. */
  contributions(crop: Pixels, other: Float32Array): Promise<Contributions>;
}

export async function loadHeatmaps(backend: Backend, spec: NetworkSpec): Promise<Heatmaps> {
  const parts = splitTower(await readGraph(spec));
  const [stem, head] = await Promise.all([backend.load(parts.stem), backend.load(parts.head)]);

  return {
    weights: weightMap(parts.head),
    // The head is affine, so head(map) = head(0) + Σ (head(map with one cell kept) − head(0)).
    async contributions(crop, other) {
      const { dims, data } = (await stem(imageTensor(crop, spec.preprocessing)))[0]!;
      if (dims[2] !== GRID || dims[3] !== GRID) {
        throw new Error(`This model has no heatmaps: its feature map is not ${GRID}×${GRID}.`);
      }
      const embed = async (keep: (cell: number) => boolean): Promise<Float32Array> =>
        (await head({ dims, data: data.map((value, at) => (keep(at % CELLS) ? value : 0)) }))[0]!.data;
      const length = norm(await embed(() => true));
      const bias = dot(await embed(() => false), other) / length;
      const cells: number[] = [];
      for (let only = 0; only < CELLS; only++)
        cells.push(dot(await embed((cell) => cell === only), other) / length - bias);
      return { cells, bias };
    },
  };
}
