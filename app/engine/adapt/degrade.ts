// What surveillance does to a face: something covers it, the camera loses detail, and the detector misplaces it.
import { centralFace } from '../../domain/faces/faces.ts';
import type { Point } from '../../domain/faces/geometry.ts';
import type { Occluder, Pasting } from '../../domain/faces/occlusion.ts';
import type { Random } from '../../domain/shared/random.ts';
import { blurred, compressed, resized } from '../../imaging/encode.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import { Pyramid } from '../../imaging/pyramid.ts';
import { alignBy, CROP_SIDE } from '../align.ts';
import type { Detector } from '../detect/detector.ts';
import { chooseTemplate } from '../occlusion/index.ts';
import { paste } from '../occlusion/paste.ts';
import { roundedBox, TEMPLATE_SIZE, type Template } from '../occlusion/template.ts';
import { withDefect } from './defects.ts';
import { jostled, scaledTo, SCENE_SIDE, type Scene } from './scenes.ts';

/** The share of the faces that gets each. */
const SHARES = { patch: 0.1, poor: 0.4, defective: 0.1, detected: 0.45, tight: 0.12 };

/** The share of the faces that gets each occluder, the share of those that is dyed, and how far a dye strays from grey. */
const OCCLUSION = {
  lifelike: { mask: 0.43, sunglasses: 0.35, dyed: { mask: 0.4, sunglasses: 0.15 }, saturation: 0.3 },
  varied: { mask: 0.37, sunglasses: 0.48, dyed: { mask: 0.5, sunglasses: 0.6 }, saturation: 0.55 },
};

/** The same shape in other colours, with a print taken from a corner of the scene. */
function dyed(template: Template, { image }: Scene, { between }: Random, saturation: number): Template {
  const strength = between(0.3, 1);
  const contrast = between(0, 1.6) ** 2;
  const zoom = between(0.15, 1);
  const level = between(0, 1);
  const corner = Math.floor(between(0, SCENE_SIDE - 40));
  const colour = [0, 1, 2].map(() => level + between(-saturation, saturation));
  const fold = (at: number): number => Math.abs(((at * zoom) % 78) - 39) | 0;
  const result = template.slice();
  for (let at = 0; at < result.length; at += 4) {
    const alpha = result[at + 3]!;
    if (alpha < 0.4) continue;
    const x = (at / 4) % TEMPLATE_SIZE.width;
    const y = at / 4 / TEMPLATE_SIZE.width;
    const from = 3 * (fold(y) * SCENE_SIDE + corner + fold(x));
    for (let c = 0; c < 3; c++) {
      const dye = Math.max(0, Math.min(1, colour[c]! + contrast * (image.data[from + c]! / 255 - 0.4)));
      result[at + c]! += strength * (alpha * dye - result[at + c]!);
    }
  }
  return result;
}

/** Landmarks that make an occluder taller and wider, about the eyes. */
function stretched([left, right, ...rest]: Point[], { between }: Random): Point[] {
  const x = (left![0] + right![0]) / 2;
  const y = (left![1] + right![1]) / 2;
  const across = between(0.95, 1.15);
  const down = between(1, 1.5);
  return [left!, right!, ...rest].map((point) => [x + across * (point[0] - x), y + down * (point[1] - y)]);
}

/** A cap, a hand or a raised collar, as a blot at the face's edge. */
function patched(image: Pixels, { between, chance }: Random): Pixels {
  const [x, y, width, height] = chance(0.55)
    ? [between(70, 90), between(10, 30), between(55, 80), between(25, 42)]
    : [between(20, 140), between(120, 160), between(15, 45), between(15, 40)];
  const level = between(10, 230);
  const colour = [0, 1, 2].map(() => Math.max(0, Math.min(255, level + between(-40, 40))));
  const data = image.data.slice();
  for (let at = 0; at < data.length; at += 3) {
    const across = ((at / 3) % SCENE_SIDE) - x;
    const down = at / 3 / SCENE_SIDE - y;
    if (Math.abs(down) < height && roundedBox(across, down, width, height, 2) < 0) data.set(colour, at);
  }
  return { ...image, data };
}

/** Black beyond a box, as around a face that somebody has cut out tightly. */
function cutOut(image: Pixels, { between }: Random): Pixels {
  const left = between(20, 42);
  const right = between(118, 140);
  const top = between(15, 55);
  const bottom = between(125, 150);
  const data = image.data.map((value, at) => {
    const x = (at / 3) % SCENE_SIDE;
    const y = at / 3 / SCENE_SIDE;
    return x > left && x < right && y > top && y < bottom ? value : 0;
  });
  return { ...image, data };
}

/** As a distant or unfocused camera sees it. The result may be smaller. */
async function degraded(image: Pixels, { between, chance }: Random): Promise<Pixels> {
  const cropSide = 20 * 3.2 ** between(0, 1);
  let poor = chance(0.15)
    ? await blurred(image, 45 / cropSide)
    : await resized(image, Math.round((SCENE_SIDE * cropSide) / CROP_SIDE));
  if (chance(0.4)) poor = await compressed(poor, Math.round(between(45, 95)));
  return chance(0.6) ? resized(poor, SCENE_SIDE) : poor;
}

/**
 * @param pasting gives the templates; without it nothing is pasted
 * @param varied occluders are then often of no shape or colour that anybody makes
 */
export async function degrade(
  scene: Scene,
  pasting: Omit<Pasting, 'cover'> | undefined,
  random: Random,
  varied: boolean,
): Promise<Scene & { occluder?: Occluder }> {
  const { chance, next } = random;
  const { landmarks } = scene;
  let { image } = scene;
  const draw = next();
  const shares = OCCLUSION[varied ? 'varied' : 'lifelike'];
  const occluder = pasting && (draw < shares.mask ? 'mask' : draw > 1 - shares.sunglasses ? 'sunglasses' : undefined);
  const misshapen = varied && occluder === 'sunglasses' && chance(0.6);
  const layers: Occluder[] = occluder ? (misshapen && chance(0.5) ? [occluder, occluder] : [occluder]) : [];
  for (const cover of layers) {
    let { template } = (await chooseTemplate({ ...pasting!, cover }, String(next())))!;
    if (chance(shares.dyed[cover])) template = dyed(template, scene, random, shares.saturation);
    image = paste(
      image,
      jostled(misshapen ? stretched(landmarks, random) : landmarks, chance(0.5) ? 7 : 2, random),
      template,
    );
  }
  if (chance(SHARES.patch)) image = patched(image, random);
  if (chance(SHARES.tight)) image = cutOut(image, random);
  if (chance(SHARES.defective)) image = await withDefect(image, random);
  if (chance(SHARES.poor)) image = await degraded(image, random);
  return { image, landmarks: scaledTo(image, landmarks), occluder };
}

/** The crop of a degraded scene: by its true landmarks, moved a little, or by those that the detector finds in it. */
export async function cropAsFound({ image, landmarks }: Scene, detect: Detector, random: Random): Promise<Pixels> {
  const pyramid = new Pyramid(image);
  const found = random.chance(SHARES.detected) ? centralFace(await detect(pyramid), image) : undefined;
  return alignBy(pyramid, found?.landmarks ?? jostled(landmarks, (2 * image.width) / SCENE_SIDE, random));
}
