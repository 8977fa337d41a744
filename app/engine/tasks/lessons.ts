// What a worker thread prepares for a distillation.
import type { NetworkSpec, WeightFiles } from '../../domain/models.ts';
import type { Occluder, Pasting } from '../../domain/occlusion.ts';
import { seeded } from '../../domain/random.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import { Pyramid } from '../../imaging/pyramid.ts';
import { differenceOf } from '../adapt/difference.ts';
import { blended, relit, sceneOf } from '../adapt/scenes.ts';
import { spoil } from '../adapt/spoil.ts';
import { alignBy } from '../align.ts';
import { readGraph } from '../convert/index.ts';
import { chooseTemplate } from '../occlusion/index.ts';
import { paste } from '../occlusion/paste.ts';
import { readOnnx } from '../onnx/file.ts';
import type { FaceInOriginal } from './cases.ts';
import { detectorOf, embedCrop, reopen } from './loaded.ts';

export interface Lesson {
  /** The spoilt face. */
  crop: Pixels;
  occluder?: Occluder;
  /** The teacher's embedding of the face before it was spoilt. */
  target?: Float32Array;
}

export async function lesson(task: {
  /** Two are blended. */
  photos: FaceInOriginal[];
  seed: string;
  pasting: Omit<Pasting, 'cover'>;
  covered: boolean;
  varied: boolean;
  beneath?: Occluder;
  detector: NetworkSpec;
  teacher?: NetworkSpec;
}): Promise<Lesson> {
  const random = seeded(task.seed);
  const images = await Promise.all(task.photos.map(({ bytes }) => reopen(bytes)));
  const [first, second] = task.photos.map(({ face }, i) => sceneOf(images[i]!, face, random));
  const scene = second ? blended(first!, second, random.between(0.25, 0.5)) : first!;
  const untouched = alignBy(new Pyramid(scene.image), scene.landmarks);
  const target = task.teacher && (await embedCrop(untouched, task.teacher)).embedding;
  if (random.chance(0.5)) scene.image = relit(scene.image, random);
  const beneath = task.beneath && (await chooseTemplate({ ...task.pasting, cover: task.beneath }, task.seed));
  if (beneath) scene.image = paste(scene.image, scene.landmarks, beneath.template);
  const pasting = task.covered ? undefined : task.pasting;
  return { target, ...(await spoil(scene, pasting, await detectorOf(task.detector), random, task.varied)) };
}

export async function packAdapter({ base, trained }: { base: WeightFiles; trained: Uint8Array }): Promise<Uint8Array> {
  return differenceOf(await readGraph(base), readOnnx(trained));
}
