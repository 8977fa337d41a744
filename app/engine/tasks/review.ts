// What a worker thread does for reviewers and reports.
import type { Detection } from '../../domain/faces/faces.ts';
import type { Box, Point } from '../../domain/faces/geometry.ts';
import type { NetworkSpec } from '../../domain/models/models.ts';
import { encode, overview, pixelated, portrait } from '../../imaging/encode.ts';
import { Pyramid } from '../../imaging/pyramid.ts';
import { boxAroundLandmarks } from '../align.ts';
import { repairsOfPixels } from '../repair/signs.ts';
import { described, embedFace, type Described } from './faces.ts';
import { reopen } from './loaded.ts';

const PRINTED = { portrait: 480, whole: 1000 };

/** A face whose landmarks somebody set by hand. */
export async function markFace(task: {
  bytes: Uint8Array;
  landmarks: Point[];
  /** That of another face in the same picture. */
  stretch?: Point;
  tower: NetworkSpec;
}): Promise<Described> {
  const { landmarks, stretch } = task;
  const image = await reopen(task.bytes);
  const box = boxAroundLandmarks(landmarks);
  const ofPixels = repairsOfPixels(image.level(0), box);
  const face = { landmarks, box, confidence: 1, repairs: stretch ? { ...ofPixels, stretch } : ofPixels };
  return described(image, await embedFace(image, face, task.tower));
}

/** A face and the whole image for print, with the `hidden` faces pixelated in both. */
export async function exhibit(task: {
  bytes: Uint8Array;
  face: Detection;
  hidden: Box[];
}): Promise<Record<'portrait' | 'whole', Uint8Array>> {
  const image = new Pyramid(pixelated((await reopen(task.bytes)).level(0), task.hidden));
  return {
    portrait: await encode(portrait(image, task.face, PRINTED.portrait), 'jpeg', 92),
    whole: await encode(overview(image, PRINTED.whole), 'jpeg'),
  };
}
