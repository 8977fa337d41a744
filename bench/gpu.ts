// Whether a GPU gives the CPU's results, and how fast: for the networks alone, and from files to embeddings.
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import pMap from 'p-map';
import { scoreOf, unit } from '../app/domain/faces/embeddings.ts';
import type { Device } from '../app/domain/models/models.ts';
import { messageOf } from '../app/domain/shared/errors.ts';
import { isRejection } from '../app/domain/shared/receipts.ts';
import type { Input } from '../app/engine/backends/backend.ts';
import { openBackend } from '../app/engine/backends/index.ts';
import { runTogether } from '../app/engine/gpu/batches.ts';
import { nvidiaCards } from '../app/engine/gpu/cuda.ts';
import { providers } from '../app/engine/gpu/providers.ts';
import { pixelTensor, type Tensor } from '../app/engine/tensor.ts';
import { runningGraph } from '../app/engine/tower.ts';
import type { Context } from '../app/services/context.ts';
import { inWorkbench, scratch } from './places.ts';
import { sittersOf, writeScene } from './scenes.ts';
import { london } from './sets.ts';

/** Also the size of a batch. */
export const PHOTOS = 32;
const LEAST_MS = 2000;
const LEAST_COSINE = 0.999;

const STILL = { width: 1920, height: 1080 };
/** Of the four photos on each still. Their faces are about a third as wide. */
const PHOTO_SIDES = [120, 200, 300, 400];
/** The stills are read over and over: first while the networks move to the GPU, then against the clock. */
const STILLS_MS = { warming: 10_000, timed: 8000 };

function leastCosine(expected: Float32Array[], embeddings: Float32Array[]): number {
  const least = Math.min(...expected.map((each, i) => (embeddings[i] ? scoreOf(each, embeddings[i]) : 0)));
  if (!(least >= LEAST_COSINE) || expected.length !== embeddings.length) process.exitCode = 1;
  return least;
}

async function timed(embed: () => Promise<Tensor[][]>): Promise<{ rate: number; embeddings: Float32Array[] }> {
  const embeddings = (await embed()).map(([output]) => unit(output!.data));
  const start = performance.now();
  let batches = 0;
  for (; performance.now() - start < LEAST_MS; batches++) await embed();
  return { rate: (1000 * PHOTOS * batches) / (performance.now() - start), embeddings };
}

/** Each provider that works here, upload included, beside one core. */
async function networks({ engine, models }: Context, photos: string[]): Promise<void> {
  const cpu = await openBackend('onnxruntime');
  const detector = await models.detector();
  const crops: Input[] = [];
  for (const name of photos) {
    const bytes = readFileSync(name);
    const outcome = await engine.run('findOne', { bytes, detector, pick: 'main' });
    if (isRejection(outcome)) throw new Error(outcome.reason);
    crops.push(pixelTensor(await engine.run('cropOne', { bytes, face: outcome.found.face, name })));
  }
  const rows: Record<string, object> = {};
  for (const { name, towers } of [await models.stock(), await models.model()]) {
    const graph = await runningGraph(towers.spot);
    const onCpu = await cpu.load(graph);
    const core = await timed(() => Promise.all(crops.map(onCpu)));
    rows[`${name}, one core`] = { 'Looks/s': Math.round(core.rate) };
    for (const provider of providers()) {
      try {
        const network = await provider.load(graph);
        const { rate, embeddings } = await timed(() => runTogether(network, crops));
        rows[`${name}, ${provider.name}`] = {
          'Looks/s': Math.round(rate),
          'Against one core': `${(rate / core.rate).toFixed(2)}×`,
          'Least cosine': leastCosine(core.embeddings, embeddings).toFixed(6),
        };
      } catch (error) {
        console.log(`${provider.name} does not run ${name} here. ${messageOf(error).trim().split('. ').at(-1)}`);
      }
    }
  }
  console.table(rows);
}

async function writeStills(context: Context, photos: string[]): Promise<string[]> {
  const sitters = await sittersOf(context, photos);
  const folder = scratch();
  return pMap(sitters, async (_, still) => {
    const file = join(folder, `${still}.jpg`);
    const placed = PHOTO_SIDES.map((side, i) => ({
      ...sitters[(still + i) % sitters.length]!,
      at: [60 + 450 * i, 100 + 15 * still] as const,
      side,
    }));
    await writeScene(file, STILL, placed);
    return file;
  });
}

function readStills(device: Device, stills: string[]) {
  return inWorkbench({ device }, async ({ engine, models }) => {
    const { detector, towers } = await models.model();
    const embeddings: Float32Array[][] = [];
    async function rateOver(milliseconds: number): Promise<number> {
      const start = performance.now();
      function* turns(): Generator<number> {
        for (let turn = 0; turn < stills.length || performance.now() - start < milliseconds; turn++)
          yield turn % stills.length;
      }
      async function read(still: number): Promise<void> {
        const bytes = await readFile(stills[still]!);
        const outcome = await engine.run('analyse', { bytes, page: 0, detector, tower: towers.spot });
        if (isRejection(outcome)) throw new Error(outcome.reason);
        embeddings[still] = outcome.faces.map(({ embedding }) => embedding);
      }
      const { length } = await pMap(turns(), read, { concurrency: engine.capacity });
      return (1000 * length) / (performance.now() - start);
    }
    await rateOver(STILLS_MS.warming);
    const rate = await rateOver(STILLS_MS.timed);
    return { rate, embeddings: embeddings.flat(), ...(await engine.device()) };
  });
}

/** Fails if an embedding from a GPU is not the CPU's. */
export async function gpu(): Promise<void> {
  console.log([`${availableParallelism()} cores of ${cpus()[0]?.model}`, ...(await nvidiaCards())].join(', and '));
  const photos = (await london('neutral_front')).slice(0, PHOTOS).map(({ file }) => file);
  const stills = await inWorkbench({ device: 'cpu' }, async (context) => {
    await networks(context, photos);
    return writeStills(context, photos);
  });
  const cores = await readStills('cpu', stills);
  const card = await readStills('auto', stills);
  console.table({
    'The cores alone': { 'Stills/s': cores.rate.toFixed(1), Faces: cores.embeddings.length },
    [`Default settings: ${card.gpu ?? 'no GPU'}`]: {
      'Stills/s': card.rate.toFixed(1),
      Faces: card.embeddings.length,
      'Against the cores': `${(card.rate / cores.rate).toFixed(2)}×`,
      'Least cosine': leastCosine(cores.embeddings, card.embeddings).toFixed(6),
    },
  });
  if (card.note) console.log(card.note);
}
