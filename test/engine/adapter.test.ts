import { expect, test } from 'vitest';
import { scoreOf } from '../../app/domain/faces/embeddings.ts';
import { leaning } from '../../app/domain/models/models.ts';
import { ADAPTING } from '../../app/domain/training/recipes.ts';
import { differenceOf, withDifference } from '../../app/engine/adapt/difference.ts';
import { studentOf } from '../../app/engine/adapt/weight-pooling.ts';
import { openBackend } from '../../app/engine/backends/index.ts';
import { loadHeatmaps } from '../../app/engine/heatmaps/index.ts';
import { foldBatchNorm } from '../../app/engine/onnx/fold-batch-norm.ts';
import { learnedIn } from '../../app/engine/train/learned.ts';
import { mirrored } from '../../app/imaging/pixels.ts';
import { drawPixels } from '../support/drawn.ts';
import { embedderOf, specOf } from '../support/engine.ts';
import { seededTower } from '../support/networks.ts';
import { noise } from '../support/random.ts';

const backend = await openBackend('onnxruntime');
const crop = (person) => drawPixels([{ person, x: 0, y: 0, side: 112 }], { width: 112, height: 112 });
const embed = async (graph) => (await embedderOf(backend, specOf(graph)))(crop(1));

function nudged(graph): any {
  const nudge = (name, { dims, data }) => ({
    dims,
    data: data.map((value, at) => value * (1 + 0.2 * noise(name, data.length)[at % 50])),
  });
  return {
    ...graph,
    weights: new Map(
      [...graph.weights].map(([name, weight]) => [
        name,
        weight.data.length < 2000 && name !== 'pooling' ? nudge(name, weight) : weight,
      ]),
    ),
  };
}

test('a student has true GWP, and computes what its teacher does if no kernel mixes signs', async () => {
  const teacher = seededTower(1);
  const kernel: any = [...teacher.weights.values()].find(({ dims }) => dims.join() === '64,1,7,7');
  kernel.data = kernel.data.map((value, at) => Math.abs(value) * (at % 98 < 49 ? 1 : -1));
  const student = studentOf(teacher);
  const shares: any = student.weights.get('pooling')!.data;
  expect(Math.min(...shares)).toBeGreaterThanOrEqual(0);
  expect(shares.subarray(49, 98).reduce((sum, each) => sum + each)).toBeCloseTo(1, 5);
  expect(scoreOf(await embed(student), await embed(teacher))).toBeCloseTo(1, 5);
  expect(scoreOf(await embed(studentOf(student)), await embed(teacher))).toBeCloseTo(1, 5);
});

test.each(['gsc', 'gap', 'dense'])(
  'a difference to a %s tower gives back the trained one, and nothing without its base',
  async (head) => {
    const base = seededTower(1, head);
    const trained = nudged(studentOf(base));
    const difference = Buffer.from(differenceOf(base, trained));
    expect(scoreOf(await embed(withDifference(base, difference)), await embed(trained))).toBeGreaterThan(0.9999);
    expect(scoreOf(await embed(studentOf(base)), await embed(trained))).toBeLessThan(0.999);
    expect(differenceOf(base, studentOf(base)).every((byte) => byte === 0)).toBe(true);
    expect(() => withDifference(base, difference.subarray(1))).toThrow('damaged, or was made for another model');
  },
);

test.each(['gsc', 'gap', 'dense'])(
  'a %s adapter that is trained further is still a difference to its base',
  async (head) => {
    const base = seededTower(1, head);
    const first = withDifference(base, Buffer.from(differenceOf(base, nudged(studentOf(base)))));
    const second = nudged(studentOf(first));
    const restored = withDifference(base, Buffer.from(differenceOf(base, second)));
    expect(scoreOf(await embed(restored), await embed(second))).toBeGreaterThan(0.9999);
  },
);

test('a dense head gets even cell weights in front, which change nothing until they are trained', async () => {
  const teacher = seededTower(1, 'dense');
  const student = studentOf(teacher);
  expect(scoreOf(await embed(student), await embed(teacher))).toBeCloseTo(1, 5);
  expect(studentOf(student).nodes).toEqual(student.nodes);
  const dense = student.nodes.find(({ op }) => op === 'Gemm')!.inputs[1];
  const learned = learnedIn(student, ADAPTING);
  expect([learned.includes('pooling'), learned.includes(dense)]).toEqual([true, false]);

  const cell = 2 * 7 + 5;
  const { data }: any = student.weights.get('pooling');
  for (const at of data.keys()) data[at] = Number(at % 49 === cell);
  const heatmaps = await loadHeatmaps(backend, specOf(student));
  const only = Array.from({ length: 49 }, (_, each) => Number(each === cell));
  expect(heatmaps.weights).toEqual({ source: 'weighted-dense', average: only, channels: Array(64).fill(only) });
  const other = await embed(teacher);
  const { cells, bias } = await heatmaps.contributions(crop(1), other);
  expect(cells.map((value) => Number(Math.abs(value) > 1e-6))).toEqual(only);
  expect(cells[cell] + bias).toBeCloseTo(scoreOf(other, await embed(student)), 4);
});

test('an adapter of release 0.1.0 to a dense head, which has no cell weights, still gives its tower', async () => {
  const base = seededTower(1, 'dense');
  const { nodes, weights } = foldBatchNorm(base);
  const names = [...new Set(nodes.flatMap(({ inputs }) => inputs))].filter((name) => weights.has(name));
  const step = Buffer.from(Float32Array.of(0.5).buffer);
  const file = Buffer.concat(names.flatMap((name) => [step, Buffer.alloc(weights.get(name)!.data.length, 2)]));
  const tower = withDifference(base, file);
  expect(tower.nodes).toEqual(nodes);
  for (const name of names)
    expect(tower.weights.get(name)!.data[0]).toBeCloseTo(Number(weights.get(name)!.data[0]) + 1, 5);
});

const PLAIN = { covering: 'clear', sharpness: 0.8 };

test('the second rule of leaning has keys of its own, mirrors ID photos, and leaves the teacher a look behind a mask', async () => {
  const towers = { id: specOf(seededTower(1)), spot: specOf(seededTower(2)) };
  const once = leaning(towers);
  const twice = leaning(towers, 2);
  expect(once.id).toEqual(towers.id);
  expect(twice.spot.key).not.toBe(once.spot.key);
  const [first, second] = await Promise.all([once, twice].map(({ spot }) => embedderOf(backend, spot)));
  const [masked, shaded] = ['mask', 'sunglasses'].map((covering) => ({ ...PLAIN, covering }));
  expect(await first(crop(1), masked)).toEqual(await first(crop(1), shaded));
  expect(await second(crop(1), masked)).toEqual(await first(crop(1), PLAIN));
  expect(await second(crop(1), shaded)).toEqual(await first(crop(1), shaded));
  expect(twice.id.key).not.toBe(once.id.key);
  const tower = await embedderOf(backend, twice.id);
  expect(scoreOf(await tower(crop(1)), await tower(mirrored(crop(1))))).toBeCloseTo(1, 5);
});

test('a leaning tower takes two looks, and its heatmap still sums to the score', async () => {
  const { id, spot } = leaning({ id: specOf(seededTower(1)), spot: specOf(seededTower(2)) });
  const tower = await embedderOf(backend, spot);
  const heatmaps = await loadHeatmaps(backend, spot);
  const other = await (await embedderOf(backend, id))(crop(2));
  expect(scoreOf(await tower(crop(1)), await tower(mirrored(crop(1))))).toBeCloseTo(1, 5);
  expect(scoreOf(await tower(crop(1)), await tower(crop(1), PLAIN))).toBeLessThan(0.99);
  for (const plain of [undefined, PLAIN]) {
    const { cells, bias } = await heatmaps.contributions(crop(1), other, plain);
    expect(cells.reduce((sum, cell) => sum + cell, bias)).toBeCloseTo(scoreOf(other, await tower(crop(1), plain)), 4);
  }
});
