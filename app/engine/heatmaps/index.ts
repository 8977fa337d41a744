import type { Appearance } from '../../domain/faces/condition.ts';
import { dot, norm, sum, unit } from '../../domain/faces/embeddings.ts';
import { CELLS, GRID, type Contributions, type NetworkSpec, type WeightMap } from '../../domain/models/models.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import type { Backend, Network } from '../backends/backend.ts';
import { loadLooks, type Look } from '../tower.ts';
import { splitTower } from './head.ts';
import { weightMap } from './weight-map.ts';

export interface Heatmaps {
  weights: WeightMap;
  /** Splits the cosine between this tower's embedding of `crop` and the fixed embedding `other`. */
  contributions(crop: Pixels, other: Float32Array, appearance?: Appearance): Promise<Contributions>;
}

/** Column n is centred on pixel 16n, so a mirror takes it to column 7 − n, and the first to just past the last. */
function unmirrored(cell: number): number {
  const column = cell % GRID;
  return cell - column + Math.min(GRID - 1, GRID - column);
}

/** The head is affine, so head(map) = head(0) + Σ (head(map with one cell kept) − head(0)). */
async function split(
  { network: { stem, head }, input, mirrored }: Look<Record<'stem' | 'head', Network>>,
  other: Float32Array,
): Promise<Contributions & { direction: Float32Array }> {
  const { dims, data } = (await stem(input))[0]!;
  if (dims[2] !== GRID || dims[3] !== GRID) {
    throw new Error(`This model has no heatmaps: its feature map is not ${GRID}×${GRID}.`);
  }
  const embed = async (keep: (cell: number) => boolean): Promise<Float32Array> =>
    (await head({ dims, data: data.map((value, at) => (keep(at % CELLS) ? value : 0)) }))[0]!.data;
  const whole = await embed(() => true);
  const bias = dot(await embed(() => false), other) / norm(whole);
  const cells = Array<number>(CELLS).fill(0);
  for (let only = 0; only < CELLS; only++)
    cells[mirrored ? unmirrored(only) : only]! += dot(await embed((cell) => cell === only), other) / norm(whole) - bias;
  return { cells, bias, direction: unit(whole) };
}

export async function loadHeatmaps(backend: Backend, spec: NetworkSpec): Promise<Heatmaps> {
  const { own, looksAt } = await loadLooks(spec, async (graph) => {
    const { stem, head } = splitTower(graph);
    return { stem: await backend.load(stem), head: await backend.load(head), weights: weightMap(head) };
  });
  return {
    weights: own.weights,
    async contributions(crop, other, appearance) {
      const looks = await Promise.all(looksAt(crop, appearance).map((look) => split(look, other)));
      const length = norm(looks.map(({ direction }) => direction).reduce(sum));
      const total = (part: (look: Contributions) => number): number =>
        looks.reduce((so, look) => so + part(look), 0) / length;
      return {
        cells: Array.from({ length: CELLS }, (_, cell) => total(({ cells }) => cells[cell]!)),
        bias: total(({ bias }) => bias),
      };
    },
  };
}
