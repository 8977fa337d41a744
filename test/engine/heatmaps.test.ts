import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scoreOf } from '../../app/domain/faces/embeddings.ts';
import { openBackend } from '../../app/engine/backends/index.ts';
import { loadHeatmaps } from '../../app/engine/heatmaps/index.ts';
import { BACKENDS_HERE, embedderOf, specOf } from '../support/engine.ts';
import { seededTower } from '../support/networks.ts';
import { noise } from '../support/random.ts';

const sum = (values) => values.reduce((total, value) => total + value);
const crop = (seed) => ({
  width: 112,
  height: 112,
  data: Uint8Array.from(noise(seed, 112 * 112 * 3), (value) => 128 + 127 * value),
});

describe.each(BACKENDS_HERE)('on %s', (name) => {
  test.each(['gsc', 'gap', 'dense'])(
    "the cells and bias of a %s head sum to the pair's cosine, with unequal towers",
    async (head) => {
      const backend = await openBackend(name);
      const spot = specOf(seededTower(2, head));
      const idTower = await embedderOf(backend, specOf(seededTower(1)));
      const spotTower = await embedderOf(backend, spot);
      const heatmaps = await loadHeatmaps(backend, spot);
      await fc.assert(
        fc.asyncProperty(fc.nat(), fc.nat(), async (first, second) => {
          const id = await idTower(crop(first));
          const { cells, bias } = await heatmaps.contributions(crop(second), id);
          expect(cells).toHaveLength(49);
          expect(sum(cells) + bias).toBeCloseTo(scoreOf(id, await spotTower(crop(second))), 4);
        }),
        { numRuns: 5 },
      );
    },
  );
});

test.each([
  ['gsc', 'pooling', '64,1,7,7'],
  ['dense', 'dense', '48,3136'],
])('a %s head that reads one cell shows that cell in both maps', async (head, source, dims) => {
  const graph = seededTower(1, head);
  const { data } = [...graph.weights.values()].find((weight) => weight.dims.join() === dims)!;
  const cell = 2 * 7 + 5;
  for (const at of data.keys()) if (at % 49 !== cell) data[at] = 0;

  const heatmaps = await loadHeatmaps(await openBackend('onnxruntime'), specOf(graph));
  const only = Array.from({ length: 49 }, (_, each) => Number(each === cell));
  expect(heatmaps.weights).toEqual({ source, average: only, channels: Array(64).fill(only) });
  const { cells } = await heatmaps.contributions(crop(1), noise(1, 48));
  expect(cells.map((value) => Number(Math.abs(value) > 1e-6))).toEqual(only);
});
