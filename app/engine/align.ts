import { fitSimilarity, type Point, type Similarity } from '../domain/geometry.ts';
import type { Pixels } from '../imaging/pixels.ts';
import type { Pyramid } from '../imaging/pyramid.ts';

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

export function align(image: Pyramid, landmarks: readonly Point[]): Pixels {
  return image.warp(alignment(landmarks), { width: CROP_SIDE, height: CROP_SIDE });
}
