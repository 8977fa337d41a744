// What a worker thread does with the images of a case.
import type { Detection, Role, View } from '../../domain/faces.ts';
import type { Size } from '../../domain/geometry.ts';
import type { NetworkSpec } from '../../domain/models.ts';
import { isRejection, type Rejection } from '../../domain/receipts.ts';
import type { Explanation } from '../../domain/records.ts';
import { decode } from '../../imaging/decode.ts';
import { encode, portrait, preview } from '../../imaging/encode.ts';
import { Pyramid } from '../../imaging/pyramid.ts';
import { cropOf, detectorOf, heatmapsOf, reopen, towerOf } from './loaded.ts';

const THUMBNAIL_SIDE = 144;
const PORTRAIT_SIDE = 640;

export interface Analysis extends Size {
  caveat: string | null;
  faces: (Detection & { embedding: Float32Array; thumbnail: Uint8Array })[];
}

/** Detects and embeds every face. */
export async function analyse(task: {
  bytes: Uint8Array;
  detector: NetworkSpec;
  tower: NetworkSpec;
}): Promise<Analysis | Rejection> {
  const [pixels, detect, tower] = await Promise.all([
    decode(task.bytes),
    detectorOf(task.detector),
    towerOf(task.tower),
  ]);
  if (isRejection(pixels)) return pixels;
  const image = new Pyramid(pixels);
  const faces: Analysis['faces'] = [];
  for (const face of await detect(image)) {
    const thumbnail = await encode(portrait(image, face.box, THUMBNAIL_SIDE), 'jpeg');
    faces.push({ ...face, thumbnail, embedding: await tower(await cropOf(image, face, task.tower.framing)) });
  }
  return { width: image.width, height: image.height, caveat: pixels.caveat, faces };
}

export async function embed(task: {
  bytes: Uint8Array;
  faces: Detection[];
  tower: NetworkSpec;
}): Promise<Float32Array[]> {
  const [image, tower] = await Promise.all([reopen(task.bytes), towerOf(task.tower)]);
  return Promise.all(task.faces.map(async (face) => tower(await cropOf(image, face, task.tower.framing))));
}

export interface FaceInOriginal {
  bytes: Uint8Array;
  face: Detection;
}

export async function draw({
  bytes,
  face,
  view,
}: FaceInOriginal & { view: Exclude<View, 'thumbnail'> }): Promise<Uint8Array> {
  if (view === 'original') return preview(bytes);
  const image = await reopen(bytes);
  return encode(view === 'aligned' ? await cropOf(image, face) : portrait(image, face.box, PORTRAIT_SIDE), 'png');
}

export async function explain(
  task: FaceInOriginal & {
    idEmbedding: Float32Array;
    towers: Record<Role, NetworkSpec>;
  },
): Promise<Explanation> {
  const [image, id, spot] = await Promise.all([
    reopen(task.bytes),
    heatmapsOf(task.towers.id),
    heatmapsOf(task.towers.spot),
  ]);
  return {
    weights: { id: id.weights, spot: spot.weights },
    contributions: await spot.contributions(await cropOf(image, task.face), task.idEmbedding),
  };
}
