// Samples a second of a distillation through the whole tower, beside PyTorch on the same network.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unit } from '../app/domain/faces/embeddings.ts';
import { ADAPTING } from '../app/domain/training/recipes.ts';
import { CROP_SIDE } from '../app/engine/align.ts';
import { pythonWith } from './peers/install.ts';
import { inWorkbench, scratch } from './places.ts';

const STEPS = 5;
const RECIPE = { ...ADAPTING, depth: 'all' } as const;

/** Its crops are ready, as the peer's are. */
function ours(network: string): Promise<number> {
  return inWorkbench({}, async ({ models, trainingEngine: engine, settings: { backend } }) => {
    const { spot: teacher } = (await models.forThePaper()).towers;
    await engine.run('startTraining', {
      recipe: RECIPE,
      preprocessing: teacher.preprocessing,
      backend,
      from: { teacher },
    });
    writeFileSync(network, (await engine.run('exportTowers', undefined)).spot);
    const labels = [...Array(RECIPE.batch).keys()];
    const spot = labels.map(() => ({ width: CROP_SIDE, height: CROP_SIDE, data: randomBytes(3 * CROP_SIDE ** 2) }));
    const targets = { teacher: labels.map(() => unit(Float32Array.from(randomBytes(128)))), ids: [] };
    const take = (step: number) => engine.run('trainStep', { crops: { spot }, labels, targets, rate: 1e-4, step });
    await take(0);
    const start = performance.now();
    for (let step = 1; step <= STEPS; step++) await take(step);
    return (1000 * STEPS * RECIPE.batch) / (performance.now() - start);
  });
}

export async function training(): Promise<void> {
  const python = pythonWith('torch', ['numpy', 'onnx', 'torch']);
  const network = join(scratch(), 'network.onnx');
  const rate = await ours(network);
  const script = join(import.meta.dirname, 'peers', 'training.py');
  const peer = Number(execFileSync(python, [script, network, `${RECIPE.batch}`, `${STEPS}`], { encoding: 'utf8' }));
  console.table({
    'Training, samples/s': {
      Likeness: rate.toFixed(1),
      PyTorch: peer.toFixed(1),
      Ratio: `${(rate / peer).toFixed(2)}×`,
    },
  });
}
