// Reproduces models/refiner.onnx: from random weights, on LFW's training half. Its only teacher is YuNet, whose landmarks
// on a bare face are the labels for the same face covered, degraded and misaligned.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { transformPoint, type Point } from '../app/domain/faces/geometry.ts';
import { unrefined } from '../app/domain/models/models.ts';
import { seeded } from '../app/domain/shared/random.ts';
import { isRejection } from '../app/domain/shared/receipts.ts';
import { jostled, mirroredScene, relit, type Scene } from '../app/engine/adapt/scenes.ts';
import { tf } from '../app/engine/backends/tfjs/tensorflow.ts';
import { withReflection } from '../app/engine/detect/detector.ts';
import { REFINER_INPUT, VIEW_LANDMARKS, VIEW_SIDE, viewOf } from '../app/engine/detect/refiner.ts';
import { readTrainingPeople } from '../app/formats/datasets/people.ts';
import { Pyramid } from '../app/imaging/pyramid.ts';
import { sharp } from '../app/imaging/sharp.ts';
import type { Context } from '../app/services/context.ts';
import { DATA, inWorkbench } from '../bench/places.ts';
import { trainSmallNetwork } from './small-network.ts';

const PHOTOS_A_PERSON = 5;
const SCENES = 40_000;
const BATCH = 32;
/** How far a scene's view is moved again each time that it is seen, in its pixels. */
const JOSTLE = 2;

const random = seeded('refiner');

async function scenes({ engine, models }: Context) {
  const detector = unrefined(await models.detector());
  const options = { concurrency: engine.capacity };
  async function centralFaceOf(bytes: Uint8Array) {
    const outcome = await engine.run('findOne', { bytes, detector, pick: 'central' });
    return isRejection(outcome) ? undefined : outcome.found.face;
  }

  /** The mean of the detector's landmarks on the photo and on its mirror image. */
  async function labelled(file: string) {
    const bytes = await readFile(file);
    const { data, info } = await sharp(bytes).flop().png({ compressionLevel: 0 }).toBuffer({ resolveWithObject: true });
    const face = await centralFaceOf(bytes);
    const reflection = await centralFaceOf(data);
    if (!face || !reflection) return [];
    const landmarks = withReflection(face.landmarks, reflection.landmarks, info.width);
    // The central face of a photo with two may be the other one in the mirror.
    if (Math.abs(landmarks[2]![0] - face.landmarks[2]![0]) > face.box[2] / 16) return [];
    return [{ bytes, face: { ...face, landmarks } }];
  }

  const people = await readTrainingPeople({ folder: join(DATA, 'lfw'), exclude: join(DATA, 'mfr2') });
  const files = people.flatMap(({ images }) => images.slice(0, PHOTOS_A_PERSON));
  const photos = (await pMap(files, labelled, options)).flat();
  console.error(`Labelled ${photos.length} of ${files.length} photos.`);
  return pMap(
    Array.from({ length: SCENES }, (_, i) => photos[i % photos.length]!),
    (photo, i) => engine.run('misalignedScene', { photo, seed: `refiner ${i}`, pasting: { seed: '1' } }),
    options,
  );
}

function sampleOf(scene: Scene & { framedBy: Point[] }) {
  const { view, toView } = viewOf(new Pyramid(scene.image), jostled(scene.framedBy, JOSTLE, random));
  const seen = { image: view, landmarks: scene.landmarks.map((point) => transformPoint(toView, point)) };
  const { image, landmarks } = random.chance(0.5) ? mirroredScene(seen) : seen;
  return {
    image: random.chance(0.6) ? relit(image, random) : image,
    labels: landmarks.flatMap(([x, y], i) => [x - VIEW_LANDMARKS[i]![0], y - VIEW_LANDMARKS[i]![1]]),
  };
}

const made = await inWorkbench({}, scenes);
trainSmallNetwork({
  name: 'refiner',
  side: VIEW_SIDE,
  input: REFINER_INPUT,
  layers: [
    [16, 4, 2, 1],
    [24, 3, 2, 1],
    [32, 3, 1, 1],
    [48, 3, 2, 1],
    [64, 3, 1, 1],
    [96, 3, 2, 1],
    [128, 4, 1, 0],
    [10, 1, 1, 0],
  ],
  steps: 12_000,
  rate: 0.0015,
  nextBatch: () => Array.from({ length: BATCH }, () => sampleOf(random.pick(made))),
  loss: (labels, outputs) => tf.losses.absoluteDifference(labels, outputs),
});
