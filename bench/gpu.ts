// Embedding on each GPU provider that works here, upload included, beside one core.
import { readFileSync } from 'node:fs';
import { scoreOf, unit } from '../app/domain/embeddings.ts';
import { messageOf } from '../app/domain/errors.ts';
import { isRejection } from '../app/domain/receipts.ts';
import type { Input } from '../app/engine/backends/backend.ts';
import { openBackend } from '../app/engine/backends/index.ts';
import { runTogether } from '../app/engine/gpu/batches.ts';
import { providers } from '../app/engine/gpu/providers.ts';
import { pixelTensor, type Tensor } from '../app/engine/tensor.ts';
import { runningGraph } from '../app/engine/tower.ts';
import { inWorkbench } from './places.ts';
import { publicSets } from './sets.ts';

const BATCH = 32;
const LEAST_MS = 2000;

async function measure(embed: () => Promise<Tensor[][]>): Promise<{ rate: number; embeddings: Float32Array[] }> {
  const embeddings = (await embed()).map(([output]) => unit(output!.data));
  const start = performance.now();
  let batches = 0;
  for (; performance.now() - start < LEAST_MS; batches++) await embed();
  return { rate: (1000 * BATCH * batches) / (performance.now() - start), embeddings };
}

export function gpu(): Promise<void> {
  return inWorkbench({ device: 'cpu' }, async ({ engine, models }) => {
    const [cpu, detector, crops] = [await openBackend('onnxruntime'), await models.detector(), [] as Input[]];
    for (const { file: name } of (await publicSets()).london.id.slice(0, BATCH)) {
      const bytes = readFileSync(name);
      const outcome = await engine.run('findOne', { bytes, detector, pick: 'main' });
      if (isRejection(outcome)) throw new Error(outcome.reason);
      crops.push(pixelTensor(await engine.run('cropOne', { bytes, face: outcome.found.face, name })));
    }
    const rows: Record<string, object> = {};
    for (const { name, towers } of [await models.stock(), await models.model()]) {
      const graph = await runningGraph(towers.spot);
      const onCpu = await cpu.load(graph);
      const core = await measure(() => Promise.all(crops.map(onCpu)));
      rows[`${name}, one core`] = { 'Looks/s': Math.round(core.rate) };
      for (const provider of providers()) {
        try {
          const network = await provider.load(graph);
          const { rate, embeddings } = await measure(() => runTogether(network, crops));
          rows[`${name}, ${provider.name}`] = {
            'Looks/s': Math.round(rate),
            'Against one core': `${(rate / core.rate).toFixed(2)}×`,
            'Least cosine': Math.min(...embeddings.map((each, i) => scoreOf(each, core.embeddings[i]!))).toFixed(6),
          };
        } catch (error) {
          console.log(`${provider.name} does not run ${name} here. ${messageOf(error).trim().split('. ').at(-1)}`);
        }
      }
    }
    console.table(rows);
  });
}
