// The batches of a distillation. All follows from the seed and the step, so a resumed run sees the same.
import { readFile } from 'node:fs/promises';
import pMap from 'p-map';
import type { Detection } from '../../domain/faces/faces.ts';
import type { Occluder, Pasting } from '../../domain/faces/occlusion.ts';
import type { NetworkSpec } from '../../domain/models/models.ts';
import { seeded } from '../../domain/shared/random.ts';
import type { DistillationSample } from '../../engine/tasks/distillation.ts';
import type { Batch } from '../../engine/train/gradients.ts';
import type { Context } from '../context.ts';

export interface Example {
  file: string;
  face: Detection;
  /** Nothing is pasted on a face that is covered already. */
  covered?: boolean;
}

export interface DistillationData {
  seed: string;
  detector: NetworkSpec;
  teacher?: NetworkSpec;
  pasting: Omit<Pasting, 'cover'>;
  /** Pasted on before a face is degraded. */
  beneath?: Occluder;
  /** Each person's photos. */
  people: Example[][];
  /** Spots with the embedding of an ID photo of the same person, for the triplet loss. */
  pairs?: { spot: Example; id: Float32Array; label: number }[];
}

/** Of a batch's faces without a pair, the share that is blended with another. */
const BLENDED = 0.5;

export function prepare(
  { engine }: Context,
  data: DistillationData,
  examples: Example[],
  name: string,
  varied = true,
): Promise<DistillationSample> {
  const { detector, teacher, seed, pasting, beneath } = data;
  const covered = examples.some((example) => example.covered);
  return Promise.all(examples.map(async ({ file, face }) => ({ bytes: await readFile(file), face }))).then((photos) =>
    engine.run('distillationSample', {
      photos,
      pasting,
      covered,
      varied,
      beneath,
      detector,
      teacher,
      seed: `${seed} ${name}`,
    }),
  );
}

/**
 * Where there are pairs, they fill the first half of each batch.
 * @param variedFrom before this step, every other face has only lifelike occluders
 */
export function distillationBatches(
  context: Context,
  data: DistillationData,
  size: number,
  variedFrom = 0,
): (step: number) => Promise<Pick<Batch, 'crops' | 'labels' | 'targets'>> {
  const { people, seed, pairs: allPairs = [] } = data;
  const photos = people.flat();
  return async (step) => {
    const { pick, chance } = seeded(seed, 'lessons', step);
    const pairs = Array.from({ length: allPairs.length > 0 ? size >> 1 : 0 }, () => pick(allPairs));
    const others = Array.from({ length: size - pairs.length }, () =>
      chance(BLENDED) ? [pick(photos), pick(pick(people))] : [pick(photos)],
    );
    const samples = await pMap(
      [...pairs.map(({ spot }) => [spot]), ...others],
      (examples, i) => prepare(context, data, examples, `${step} ${i}`, step >= variedFrom || i % 2 === 1),
      { concurrency: context.engine.capacity },
    );
    return {
      crops: { spot: samples.map(({ crop }) => crop) },
      labels: pairs.map(({ label }) => label),
      targets: { teacher: samples.map(({ target }) => target!), ids: pairs.map(({ id }) => id) },
    };
  };
}
