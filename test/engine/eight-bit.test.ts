import { expect, test } from 'vitest';
import { scoreOf } from '../../app/domain/faces/embeddings.ts';
import { openBackend } from '../../app/engine/backends/index.ts';
import { stemOf } from '../../app/engine/eight-bit/quantise.ts';
import { measureRanges } from '../../app/engine/eight-bit/ranges.ts';
import { loadHeatmaps } from '../../app/engine/heatmaps/index.ts';
import { subgraph } from '../../app/engine/onnx/graph.ts';
import { pixelTensor } from '../../app/engine/tensor.ts';
import { runningGraph } from '../../app/engine/tower.ts';
import { BACKENDS_HERE, embedderOf, specOf } from '../support/engine.ts';
import { put, scratch } from '../support/files.ts';
import { seededTower } from '../support/networks.ts';
import { noise } from '../support/random.ts';

const backend = await openBackend('onnxruntime');
const crops = Array.from({ length: 12 }, (_, seed) => ({
  width: 112,
  height: 112,
  data: Uint8Array.from(noise(`crop ${seed}`, 3 * 112 ** 2), (value) => 128 + 100 * Math.tanh(value)),
}));

// Slopes below 0 and above 1 each need a code of their own kind.
const graph = seededTower(1);
for (const { op, inputs } of graph.nodes)
  if (op === 'PRelu') graph.weights.get(inputs[1])!.data.set([-1.3, -0.4, 0, 1.6] as any);
const floats = specOf(graph);
const ranges = await measureRanges(backend, stemOf(await runningGraph(floats)), crops);
const rounded = { ...floats, ranges: put(scratch(), 'ranges.bin', ranges) };

test('in 8 bits a tower points where it does in floats, and its heatmap still sums to the score', async () => {
  const exact = await embedderOf(backend, floats);
  const tower = await embedderOf(backend, rounded);
  for (const crop of crops) expect(scoreOf(await exact(crop), await tower(crop))).toBeGreaterThan(0.995);
  const other = await exact(crops[0]);
  const { cells, bias } = await (await loadHeatmaps(backend, rounded)).contributions(crops[1], other);
  expect(cells.reduce((sum, cell) => sum + cell, bias)).toBeCloseTo(scoreOf(other, await tower(crops[1])), 4);
});

test('every back end rounds to the very same bytes', async () => {
  const tower = await runningGraph(rounded);
  const [name] = tower.nodes.find(({ op }) => op === 'DequantizeLinear')!.outputs;
  const stem = subgraph(tower, tower.inputs[0], [{ name }]);
  const maps: Float32Array[] = [];
  for (const each of BACKENDS_HERE)
    maps.push((await (await (await openBackend(each)).load(stem))(pixelTensor(crops[0])))[0].data);
  for (const map of maps) expect(map.every((value, at) => value === maps[0][at])).toBe(true);
});

test('ranges of another network are refused', async () => {
  const damaged = { ...floats, ranges: put(scratch(), 'ranges.bin', ranges.subarray(2)) };
  await expect(runningGraph(damaged)).rejects.toThrow('damaged, or were measured on another model');
});
