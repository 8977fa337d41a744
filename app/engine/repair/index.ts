// Finds an image's faces, each with the repairs that it needs. Boxes and landmarks stay in the original's pixels.
import { best, isSameFace, type Detection } from '../../domain/faces/faces.ts';
import { frameOf, intersection, wholePixels } from '../../domain/faces/geometry.ts';
import type { Repairs } from '../../domain/faces/repairs.ts';
import { Pyramid } from '../../imaging/pyramid.ts';
import { repaired, withTones } from '../../imaging/repair.ts';
import type { Detector } from '../detect/detector.ts';
import { detectAnyWayUp } from '../sideways.ts';
import { stretchesFor, truest } from './proportions.ts';
import { repairsOfPixels, tonesForFrame } from './signs.ts';

/** The face as the detector sees it once it is repaired: there, and in the original. */
async function foundAgain(detect: Detector, image: Pyramid, face: Detection, repairs: Repairs) {
  const region = repaired(image, { ...face, repairs });
  const same = (await detect(region.image)).filter(({ box }) => isSameFace(box, region.face.box));
  const there = best(same, ({ confidence }) => confidence);
  if (!there) return undefined;
  const found = region.back(there);
  return { there, face: { ...found, box: intersection(wholePixels(found.box), frameOf(image)), repairs } };
}

async function withRepairs(detect: Detector, image: Pyramid, found: Detection): Promise<Detection> {
  const repairs = repairsOfPixels(image.level(0), found.box);
  const face = repairs ? ((await foundAgain(detect, image, found, repairs))?.face ?? { ...found, repairs }) : found;
  const tries = await Promise.all(
    stretchesFor(face, image).map((stretch) => foundAgain(detect, image, face, { ...repairs, stretch })),
  );
  return (
    truest(
      tries.filter((each) => each !== undefined),
      face,
      image,
    )?.face ?? face
  );
}

export async function detectAndRepair(detect: Detector, image: Pyramid): Promise<Detection[]> {
  const tones = tonesForFrame(image.level(0));
  using brightened = tones && new Pyramid(withTones(image.level(0), tones));
  const faces = await detectAnyWayUp(detect, brightened ?? image);
  return await Promise.all(faces.map((face) => withRepairs(detect, image, face)));
}
