import { expect, test, vi } from 'vitest';
import { openBackend } from '../../app/engine/backends/index.ts';
import { batching } from '../../app/engine/gpu/batches.ts';
import { GpuHost } from '../../app/engine/gpu/host.ts';
import { Sharing } from '../../app/engine/gpu/sharing.ts';
import { seededTower } from '../support/networks.ts';
import { noise } from '../support/random.ts';

const cpu = await openBackend('onnxruntime');
const graph = seededTower(1);
const onCpu = await cpu.load(graph);
const crop = (seed) => ({ dims: [1, 3, 112, 112], data: noise(`crop ${seed}`, 3 * 112 ** 2) });

/** A card that is the CPU, with something done to what it gives. */
function card(name, alter = (outputs) => outputs) {
  const run = vi.fn<(input) => Promise<any>>(async (input) => alter(await onCpu(input)));
  return { name, run, load: async () => run };
}

function hostOf(providers, insist = false) {
  const told: any[] = [];
  return { told, host: new GpuHost(providers, { workers: 2, insist }, (status) => told.push(status)) };
}

/** @param milliseconds what the CPU is said to take, so far from any real time that the verdict is certain */
async function offer(milliseconds) {
  return { id: 'tower', graph, input: crop(0), outputs: await onCpu(crop(0)), milliseconds };
}

test('a GPU is taken only if it loads the network, gives the results of the CPU, and is faster', async () => {
  const absent = { name: 'Absent', load: () => Promise.reject(new Error('At line 1. No adapter')) };
  const rough = card('Rough', ([{ dims, data }]) => [{ dims, data: data.map((value) => value * 1.001) }]);
  const passing = hostOf([absent, rough]);
  expect(await passing.host.offer(await offer(1e9))).toBe(0);
  expect(passing.told).toEqual([
    { gpu: null, failed: false, note: expect.stringMatching(/^Absent .*: No adapter\. Rough .* not the CPU's\.$/) },
  ]);

  const slow = hostOf([card('Rasteriser')]);
  expect(await slow.host.offer(await offer(1e-9))).toBe(0);
  expect(slow.told).toMatchObject([{ gpu: null, note: expect.stringContaining('no faster') }]);

  const taking = hostOf([absent, rough, card('Good')]);
  expect(await taking.host.offer(await offer(1e9))).toBeGreaterThan(0);
  expect(taking.told).toEqual([{ gpu: 'Good', note: null, failed: false }]);
});

test('runs that wait together share a batch, and each gets its own result', async () => {
  const { run } = card('Good');
  const crops = [1, 2, 3, 4, 5, 6, 7].map(crop);
  const results = await Promise.all(crops.map(batching(run, 4)));
  expect(run.mock.calls.map(([{ dims }]) => dims[0])).toEqual([4, 4]);
  for (const [i, [{ data }]] of results.entries()) {
    const [alone] = await onCpu(crops[i]);
    expect([...data]).toEqual([...alone.data].map((value) => expect.closeTo(value, 4)));
  }
});

test('when the GPU fails the CPU goes on, and that is told', async () => {
  const good = card('Good');
  const { host, told } = hostOf([good], true);
  const sharing = new Sharing(() => host, true).beside(cpu);
  const network = await sharing.load(graph, () => true);
  const staying = await sharing.load(graph);
  for (const seed of [1, 2, 3]) await network(crop(seed));
  good.run.mockClear();
  await Promise.all([network(crop(4)), staying(crop(4))]);
  expect(good.run).toHaveBeenCalledOnce();

  good.run.mockClear().mockRejectedValue(new Error('Device lost'));
  for (const seed of [5, 6]) expect(await network(crop(seed))).toEqual(await onCpu(crop(seed)));
  expect(good.run).toHaveBeenCalledOnce();
  expect(told.at(-1)).toEqual({ gpu: null, failed: true, note: expect.stringMatching(/on the CPU.*Device lost/) });
});
