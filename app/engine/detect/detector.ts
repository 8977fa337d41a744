import type { Detection } from '../../domain/faces/faces.ts';
import {
  boxAround,
  centreOf,
  scaleOf,
  transformPoint,
  type Box,
  type Point,
  type Similarity,
} from '../../domain/faces/geometry.ts';
import type { Pyramid } from '../../imaging/pyramid.ts';

export type Detector = (image: Pyramid) => Promise<Detection[]>;

/** The overlap above which two boxes are one face. */
export const SAME_FACE = 0.3;

/** What a view shows beyond the image's edge, as around a tight crop. A dark mask would merge with black. */
export const GREY = 128;

/** Non-maximum suppression: of detections that overlap by more than `limit`, the most confident stays. */
export function suppress(detections: Detection[], overlap: (p: Box, q: Box) => number, limit: number): Detection[] {
  const kept: Detection[] = [];
  for (const detection of detections.toSorted((p, q) => q.confidence - p.confidence)) {
    if (kept.every(({ box }) => overlap(box, detection.box) <= limit)) kept.push(detection);
  }
  return kept;
}

/** The box stays upright, whatever the rotation. */
export function transformDetection(transform: Similarity, { box, landmarks, confidence }: Detection): Detection {
  const scale = scaleOf(transform);
  return {
    box: boxAround(transformPoint(transform, centreOf(box)), box[2] * scale, box[3] * scale),
    landmarks: landmarks.map((point) => transformPoint(transform, point)),
    confidence,
  };
}

/** Eyes and the mouth's corners change sides. */
const MIRRORED_LANDMARKS = [1, 0, 2, 4, 3];

export function mirrorLandmarks(landmarks: readonly Point[], imageWidth: number): Point[] {
  return MIRRORED_LANDMARKS.map((i) => [imageWidth - landmarks[i]![0], landmarks[i]![1]]);
}

/** The mean of the landmarks found in an image and in its mirror image. In a mirror a network errs differently. */
export function withReflection(seen: readonly Point[], inMirror: readonly Point[], imageWidth: number): Point[] {
  return mirrorLandmarks(inMirror, imageWidth).map(([x, y], i) => [(x + seen[i]![0]) / 2, (y + seen[i]![1]) / 2]);
}

export function mirrorDetection({ box, landmarks, confidence }: Detection, imageWidth: number): Detection {
  return {
    box: [imageWidth - box[0] - box[2], box[1], box[2], box[3]],
    landmarks: mirrorLandmarks(landmarks, imageWidth),
    confidence,
  };
}
