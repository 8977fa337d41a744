// What a worker thread prepares for a training.
import { invert, transformPoint, type Point } from '../../domain/faces/geometry.ts';
import type { Occluder, Pasting } from '../../domain/faces/occlusion.ts';
import type { NetworkSpec, WeightFiles } from '../../domain/models/models.ts';
import { seeded } from '../../domain/shared/random.ts';
import { halve, type Pixels } from '../../imaging/pixels.ts';
import { Pyramid } from '../../imaging/pyramid.ts';
import { repaired } from '../../imaging/repair.ts';
import { cropAsFound, degrade } from '../adapt/degrade.ts';
import { differenceOf } from '../adapt/difference.ts';
import {
  blended,
  jostled,
  relit,
  scaledTo,
  SCENE_LANDMARKS,
  SCENE_SIDE,
  sceneOf,
  type Scene,
} from '../adapt/scenes.ts';
import { alignBy, alignment, CROP_LANDMARKS } from '../align.ts';
import { readGraph } from '../convert/index.ts';
import { chooseTemplate } from '../occlusion/index.ts';
import { paste } from '../occlusion/paste.ts';
import { readOnnx } from '../onnx/file.ts';
import type { FaceInOriginal } from './cases.ts';
import { detectorOf, embedCrop, reopen } from './loaded.ts';

export interface DistillationSample {
  /** The degraded face. */
  crop: Pixels;
  occluder?: Occluder;
  /** The teacher's embedding of the face before it was degraded. */
  target?: Float32Array;
}

export async function distillationSample(task: {
  /** Two are blended. */
  photos: FaceInOriginal[];
  seed: string;
  pasting: Omit<Pasting, 'cover'>;
  covered: boolean;
  varied: boolean;
  beneath?: Occluder;
  detector: NetworkSpec;
  teacher?: NetworkSpec;
}): Promise<DistillationSample> {
  const random = seeded(task.seed);
  const photos = await Promise.all(task.photos.map(async ({ bytes, face }) => repaired(await reopen(bytes), face)));
  const [first, second] = photos.map(({ image, face }) => sceneOf(image, face, random));
  const scene = second ? blended(first!, second, random.between(0.25, 0.5)) : first!;
  const untouched = alignBy(new Pyramid(scene.image), scene.landmarks);
  const target = task.teacher && (await embedCrop(untouched, task.teacher)).embedding;
  if (random.chance(0.5)) scene.image = relit(scene.image, random);
  const beneath = task.beneath && (await chooseTemplate({ ...task.pasting, cover: task.beneath }, task.seed));
  if (beneath) scene.image = paste(scene.image, scene.landmarks, beneath.template);
  const pasting = task.covered ? undefined : task.pasting;
  const degraded = await degrade(scene, pasting, random, task.varied);
  return {
    target,
    occluder: degraded.occluder,
    crop: await cropAsFound(degraded, await detectorOf(task.detector), random),
  };
}

/** How far a scene for the refiner is misaligned at most, in a crop's pixels: as by a detector, or as by its own first pass. */
const MISALIGNMENTS = [13, 13, 4];

/** A degraded face with its true landmarks, in a scene that is framed by wrong ones. It is at half size or less. */
export async function misalignedScene(task: {
  photo: FaceInOriginal;
  seed: string;
  pasting: Omit<Pasting, 'cover'>;
}): Promise<Scene & { framedBy: Point[] }> {
  const random = seeded(task.seed);
  const { face, bytes } = task.photo;
  const toPhoto = invert(alignment(face.landmarks));
  const wrong = jostled(CROP_LANDMARKS, random.pick(MISALIGNMENTS), random);
  const framedBy = wrong.map((point) => transformPoint(toPhoto, point));
  using photo = await reopen(bytes);
  const scene = sceneOf(photo, face, random, framedBy);
  const degraded = await degrade(scene, task.pasting, random, random.chance(0.5));
  const image = degraded.image.width === SCENE_SIDE ? halve(degraded.image) : degraded.image;
  return { image, landmarks: scaledTo(image, scene.landmarks), framedBy: scaledTo(image, SCENE_LANDMARKS) };
}

export async function packAdapter({ base, trained }: { base: WeightFiles; trained: Uint8Array }): Promise<Uint8Array> {
  return differenceOf(await readGraph(base), readOnnx(trained));
}
