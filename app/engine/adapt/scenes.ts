// The faces that a distillation learns from. A few thousand photos are soon learnt by heart, so each is varied, and
// two people are often blended into a third. The teacher sees the result, so none of this needs a label.
import type { Detection } from '../../domain/faces.ts';
import { placing, transformPoint, type Point } from '../../domain/geometry.ts';
import type { Random } from '../../domain/random.ts';
import { mirrored, type Pixels } from '../../imaging/pixels.ts';
import type { Pyramid } from '../../imaging/pyramid.ts';
import { alignment, CROP_SIDE } from '../align.ts';

/** Room around the crop, for a detector to look at and for a misplaced crop to show. */
const MARGIN = 24;
export const SCENE_SIDE = CROP_SIDE + 2 * MARGIN;

/** An upright face at the scale of a crop. */
export interface Scene {
  image: Pixels;
  landmarks: Point[];
}

export function sceneOf(image: Pyramid, { landmarks }: Detection, { chance }: Random): Scene {
  const { tx, ty, ...linear } = alignment(landmarks);
  const view = { ...linear, tx: tx + MARGIN, ty: ty + MARGIN };
  const pixels = image.warp(view, { width: SCENE_SIDE, height: SCENE_SIDE });
  const points = landmarks.map((point) => transformPoint(view, point));
  if (chance(0.5)) return { image: pixels, landmarks: points };
  return {
    image: mirrored(pixels),
    landmarks: [1, 0, 2, 4, 3].map((i): Point => [SCENE_SIDE - points[i]![0], points[i]![1]]),
  };
}

export function blended(first: Scene, second: Scene, share: number): Scene {
  const mix = (p: number, q: number): number => p + share * (q - p);
  const data = first.image.data.slice();
  for (let at = 0; at < data.length; at++) data[at] = mix(data[at]!, second.image.data[at]!) + 0.5;
  return {
    image: { ...first.image, data },
    landmarks: first.landmarks.map(([x, y], i) => [mix(x, second.landmarks[i]![0]), mix(y, second.landmarks[i]![1])]),
  };
}

/** Under another exposure and colour of light, and sometimes in the grey of a night camera. */
export function relit(image: Pixels, { between, chance }: Random): Pixels {
  const [gamma, gain, lift, grey] = [
    Math.exp(between(-0.35, 0.35)),
    between(0.75, 1.15),
    between(-10, 20),
    chance(0.08),
  ];
  const curves = [0, 1, 2].map(() => {
    const cast = grey ? 1 : between(0.92, 1.08);
    return Uint8ClampedArray.from({ length: 256 }, (_, level) => lift + 255 * gain * cast * (level / 255) ** gamma);
  });
  const data = new Uint8Array(image.data.length);
  for (let at = 0; at < data.length; at += 3) {
    for (let c = 0; c < 3; c++) data[at + c] = curves[c]![image.data[at + (grey ? 1 : c)]!]!;
  }
  return { ...image, data };
}

/** The points moved together: shifted by up to `reach` pixels, and turned and scaled by about as much. */
export function jostled(points: readonly Point[], reach: number, { between }: Random): Point[] {
  const [pivot, some] = [points[2]!, (): number => (reach * (between(-1, 1) + between(-1, 1))) / 2];
  const move = placing(pivot, [pivot[0] + some(), pivot[1] + some()], 1 + some() / 45, some() / 60);
  return points.map((point) => transformPoint(move, point));
}
