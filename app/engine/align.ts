import type { Detection } from '../domain/faces/faces.ts';
import {
  centreOf,
  fitSimilarity,
  invert,
  longSide,
  placing,
  scaleOf,
  transformPoint,
  type Box,
  type Point,
  type Similarity,
} from '../domain/faces/geometry.ts';
import type { Framing } from '../domain/models/models.ts';
import type { Pixels } from '../imaging/pixels.ts';
import type { Pyramid } from '../imaging/pyramid.ts';
import { PLAIN_RASTER } from './raster.ts';

export const CROP_SIDE = 112;

/** Where ArcFace-style networks expect the five landmarks in their crop. */
export const CROP_LANDMARKS: readonly Point[] = [
  [38.2946, 51.6963],
  [73.5318, 51.5014],
  [56.0252, 71.7366],
  [41.5493, 92.3655],
  [70.7299, 92.2041],
];

export function alignment(landmarks: readonly Point[]): Similarity {
  return fitSimilarity(landmarks, CROP_LANDMARKS);
}

/** Where a detector's box usually lies in an aligned crop. */
const BOX_IN_CROP = { centre: [56, 62], side: 104 } as const;

const CROP_SIZE = { width: CROP_SIDE, height: CROP_SIDE };

/** From an image to a face's crop. By its `box` is the paper's crop-and-resize for ID photos, which does not rotate. */
export function framingOf({ box, landmarks }: Detection, framing: Framing = 'landmarks'): Similarity {
  if (framing === 'landmarks') return alignment(landmarks);
  return placing(centreOf(box), BOX_IN_CROP.centre, BOX_IN_CROP.side / longSide(box));
}

/** Where a detector would have put the box of a face with these landmarks. */
export function boxAroundLandmarks(landmarks: readonly Point[]): Box {
  const toImage = invert(alignment(landmarks));
  const height = BOX_IN_CROP.side * scaleOf(toImage);
  const [x, y] = transformPoint(toImage, BOX_IN_CROP.centre);
  return [Math.round(x - 0.4 * height), Math.round(y - height / 2), Math.round(0.8 * height), Math.round(height)];
}

export function alignBy(image: Pyramid, landmarks: readonly Point[]): Pixels {
  return image.warp(alignment(landmarks), CROP_SIZE);
}

export function align(image: Pyramid, face: Detection, framing?: Framing, raster = PLAIN_RASTER): Pixels {
  return image.warp(framingOf(face, framing), CROP_SIZE, 0, raster.warp);
}
