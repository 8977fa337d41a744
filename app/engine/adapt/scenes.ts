// The faces that a distillation learns from. A few thousand photos are soon learnt by heart, so each is varied, and
// two people are often blended into a third. The teacher sees the result, so none of this needs a label.
import type { Detection } from '../../domain/faces/faces.ts';
import { fitSimilarity, placing, transformPoint, type Point } from '../../domain/faces/geometry.ts';
import type { Random } from '../../domain/shared/random.ts';
import { mirrored, type Pixels } from '../../imaging/pixels.ts';
import type { Pyramid } from '../../imaging/pyramid.ts';
import { CROP_LANDMARKS, CROP_SIDE } from '../align.ts';
import { mirrorLandmarks } from '../detect/detector.ts';

/** Room around the crop, for a detector to look at and for a misplaced crop to show. */
const MARGIN = 24;
export const SCENE_SIDE = CROP_SIDE + 2 * MARGIN;

/** An upright face at the scale of a crop. */
export interface Scene {
  image: Pixels;
  landmarks: Point[];
}

export function mirroredScene({ image, landmarks }: Scene): Scene {
  return { image: mirrored(image), landmarks: mirrorLandmarks(landmarks, image.width) };
}

/** Where the landmarks that a scene is framed by lie in it. */
export const SCENE_LANDMARKS = CROP_LANDMARKS.map(([x, y]): Point => [x + MARGIN, y + MARGIN]);

/** @param framedBy other landmarks than the face's own, for a scene that is misaligned */
export function sceneOf(image: Pyramid, { landmarks }: Detection, { chance }: Random, framedBy = landmarks): Scene {
  const view = fitSimilarity(framedBy, SCENE_LANDMARKS);
  const scene = {
    image: image.warp(view, { width: SCENE_SIDE, height: SCENE_SIDE }),
    landmarks: landmarks.map((point) => transformPoint(view, point)),
  };
  return chance(0.5) ? scene : mirroredScene(scene);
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
  const gamma = Math.exp(between(-0.35, 0.35));
  const gain = between(0.75, 1.15);
  const lift = between(-10, 20);
  const grey = chance(0.08);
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
  const pivot = points[2]!;
  const some = (): number => (reach * (between(-1, 1) + between(-1, 1))) / 2;
  const move = placing(pivot, [pivot[0] + some(), pivot[1] + some()], 1 + some() / 45, some() / 60);
  return points.map((point) => transformPoint(move, point));
}

/** Points of a scene of the full size, in an image of it that may have been reduced. */
export function scaledTo({ width }: Pixels, points: readonly Point[]): Point[] {
  return points.map(([x, y]) => [(x * width) / SCENE_SIDE, (y * width) / SCENE_SIDE]);
}
