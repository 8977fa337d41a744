import {
  area,
  boxAround,
  centreOf,
  distance,
  frameOf,
  intersection,
  longSide,
  type Box,
  type Point,
  type Size,
} from './geometry.ts';
import type { Repairs } from './repairs.ts';

/** What a face is to a search, which decides the tower that it goes through. */
export type Role = 'id' | 'spot';

export const OTHER_ROLE = { id: 'spot', spot: 'id' } as const;

export interface Detection {
  box: Box;
  /** The eye on the image's left, the other eye, the nose, and the mouth's corners in the same order. */
  landmarks: Point[];
  confidence: number;
  repairs?: Repairs;
}

export function best<T>(items: readonly T[], merit: (item: T) => number): T | undefined {
  return items.toSorted((p, q) => merit(q) - merit(p))[0];
}

/** 0 at the image's centre and 1 in its corners. */
function offCentre(box: Box, image: Size): number {
  const centre = centreOf(frameOf(image));
  return distance(centreOf(box), centre) / Math.hypot(...centre);
}

/** The face that a photo is of: large, and near the centre. */
export function mainFace<T extends { box: Box }>(faces: readonly T[], image: Size): T | undefined {
  return best(faces, ({ box }) => Math.sqrt(area(box)) * (1 - offCentre(box, image)));
}

/** Whether two boxes in one picture are around one face, however differently they were drawn. */
export function isSameFace(first: Box, second: Box): boolean {
  const holds = ([left, top, width, height]: Box, [x, y]: Point): boolean =>
    x >= left && x <= left + width && y >= top && y <= top + height;
  return holds(first, centreOf(second)) && holds(second, centreOf(first));
}

/** How many quarter turns clockwise bring a face upright. */
export function quartersToUpright({ landmarks: [left, right] }: Pick<Detection, 'landmarks'>): number {
  // A tilted head is left as it is.
  const quarters = -Math.atan2(right![1] - left![1], right![0] - left![0]) / (Math.PI / 2);
  return Math.abs(quarters) < 0.7 ? 0 : Math.round(quarters);
}

export function centralFace<T extends { box: Box }>(faces: readonly T[], image: Size): T | undefined {
  return best(faces, ({ box }) => -offCentre(box, image));
}

export function eyeDistance({ landmarks }: Pick<Detection, 'landmarks'>): number {
  return distance(landmarks[0]!, landmarks[1]!);
}

/** Fails for points that cannot be a face's in this image. */
export function checkLandmarks(landmarks: readonly Point[], { width, height }: Size): void {
  const [[leftX, leftY] = [0, 0], [rightX, rightY] = [0, 0], , [mouthX, mouthY] = [0, 0]] = landmarks;
  if (landmarks.some(([x, y]) => !(x >= 0 && y >= 0 && x <= width && y <= height)))
    throw new Error('Each point must lie in the image.');
  if (
    Math.hypot(rightX - leftX, rightY - leftY) < 2 ||
    (rightX - leftX) * (mouthY - leftY) - (rightY - leftY) * (mouthX - leftX) <= 0
  ) {
    throw new Error('These points make no face. Mark first the eye that is on the left when the head is upright.');
  }
}

/** The whole pixels around a face that hold its hair, ears and neck. */
export function regionOf({ box, image }: { box: Box; image: Size }): Box {
  const [left, top, width, height] = intersection(
    boxAround(centreOf(box), 3 * longSide(box), 3 * longSide(box)),
    frameOf(image),
  );
  return [Math.floor(left), Math.floor(top), Math.max(1, Math.floor(width)), Math.max(1, Math.floor(height))];
}

/**
 * The pictures of a stored face: small, large, its region pixel for pixel and repaired, the whole image, and the crop that a
 * tower sees, plain and treated. Only `region` and `original` are without its repairs.
 */
export const VIEWS = [
  'thumbnail',
  'portrait',
  'region',
  'repaired',
  'original',
  'aligned',
  'mask',
  'sunglasses',
  'poor',
] as const;
export type View = (typeof VIEWS)[number];
