// Reproduces the ranges that let an adapted model run in 8 bits, on faces of every kind from LFW's training half.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { KINDS } from '../app/domain/faces/condition.ts';
import { AS_KIND } from '../app/domain/faces/occlusion.ts';
import { openBackend } from '../app/engine/backends/index.ts';
import { stemOf } from '../app/engine/eight-bit/quantise.ts';
import { measureRanges } from '../app/engine/eight-bit/ranges.ts';
import { runningGraph } from '../app/engine/tower.ts';
import { readTrainingPeople } from '../app/formats/datasets/people.ts';
import { ADAPTED, rangesIn } from '../app/formats/models/adapters.ts';
import { examplesOf } from '../app/services/training/population.ts';
import { DATA, inWorkbench } from '../bench/places.ts';

const FACES = 1000;

export function writeRanges(base: string): Promise<void> {
  return inWorkbench({ model: base + ADAPTED }, async (context) => {
    const everybody = await readTrainingPeople({ folder: join(DATA, 'lfw'), exclude: join(DATA, 'mfr2') });
    const people = everybody.slice(0, FACES).map(({ name, images }) => ({ name, images: images.slice(0, 1) }));
    const crops = await pMap(
      (await examplesOf(context, people, new Map())).flat(),
      async ({ file, face }, i) => {
        const treatment = i % 2 ? AS_KIND.spot[KINDS[(i >> 1) % KINDS.length]!] : undefined;
        return context.engine.run('cropOne', { bytes: await readFile(file), face, name: String(i), treatment });
      },
      { concurrency: context.engine.capacity },
    );
    const { towers, folder } = await context.models.model();
    const backend = await openBackend('onnxruntime');
    const files = rangesIn(folder!);
    for (const [file, tower] of [
      [files.own, towers.spot],
      [files.forPlain, towers.id],
    ] as const) {
      await writeFile(file, await measureRanges(backend, stemOf(await runningGraph(tower)), crops));
    }
  });
}
