// What a worker thread does with the images of a case.
import { conditionOf, isPlain, type Condition } from '../../domain/condition.ts';
import { regionOf, type Detection, type Role, type View } from '../../domain/faces.ts';
import type { Size } from '../../domain/geometry.ts';
import type { NetworkSpec } from '../../domain/models.ts';
import { AS_KIND } from '../../domain/occlusion.ts';
import { isRejection, type Rejection } from '../../domain/receipts.ts';
import type { Explanation, Face } from '../../domain/records.ts';
import { decode } from '../../imaging/decode.ts';
import { cutFrom, encode, portrait, preview } from '../../imaging/encode.ts';
import { Pyramid } from '../../imaging/pyramid.ts';
import { treatedCrop } from './data-sets.ts';
import { appearanceOf, cropOf, detectorOf, embedCrop, heatmapsOf, reopen, towerOf } from './loaded.ts';

const THUMBNAIL_SIDE = 144;
const PORTRAIT_SIDE = 640;

export interface Analysis extends Size {
  caveat: string | null;
  takenAt: string | null;
  faces: (Detection & Embedding & { thumbnail: Uint8Array })[];
}

export interface Embedding {
  embedding: Float32Array;
  condition: Condition;
}

async function embedFace(image: Pyramid, face: Detection, tower: NetworkSpec): Promise<Embedding> {
  const { embedding, appearance } = await embedCrop(await cropOf(image, face, tower.framing), tower);
  return { embedding, condition: conditionOf(face, appearance) };
}

export async function describeFace(
  image: Pyramid,
  face: Detection,
  tower: NetworkSpec,
): Promise<Analysis['faces'][number]> {
  const thumbnail = await encode(portrait(image, face.box, THUMBNAIL_SIDE), 'jpeg');
  return { ...face, thumbnail, ...(await embedFace(image, face, tower)) };
}

/** Detects and embeds every face. */
export async function analyse(task: {
  bytes: Uint8Array;
  detector: NetworkSpec;
  tower: NetworkSpec;
}): Promise<Analysis | Rejection> {
  const [pixels, detect] = await Promise.all([decode(task.bytes), detectorOf(task.detector), towerOf(task.tower)]);
  if (isRejection(pixels)) return pixels;
  const image = new Pyramid(pixels);
  const faces: Analysis['faces'] = [];
  for (const face of await detect(image)) faces.push(await describeFace(image, face, task.tower));
  return { width: image.width, height: image.height, caveat: pixels.caveat, takenAt: pixels.takenAt, faces };
}

export async function embed(task: { bytes: Uint8Array; faces: Detection[]; tower: NetworkSpec }): Promise<Embedding[]> {
  const image = await reopen(task.bytes);
  return Promise.all(task.faces.map((face) => embedFace(image, face, task.tower)));
}

export interface FaceInOriginal {
  bytes: Uint8Array;
  face: Detection;
}

export async function draw({
  bytes,
  face,
  view,
}: {
  bytes: Uint8Array;
  face: Face;
  view: Exclude<View, 'thumbnail'>;
}): Promise<Uint8Array> {
  if (view === 'original') return preview(bytes);
  if (view === 'region') return cutFrom(bytes, regionOf(face));
  const image = await reopen(bytes);
  if (view === 'portrait') return encode(portrait(image, face.box, PORTRAIT_SIDE), 'png');
  const treatment = AS_KIND.spot[view === 'aligned' ? 'clear' : view];
  return encode(await treatedCrop(image, face, face.box.join(), treatment), 'png');
}

/** Where a tower looks, on average over its channels. */
export async function averageWeights(tower: NetworkSpec): Promise<number[]> {
  return (await heatmapsOf(tower)).weights.average;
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
  const crop = await cropOf(image, task.face);
  return {
    weights: { id: id.weights, spot: spot.weights },
    contributions: await spot.contributions(crop, task.idEmbedding, isPlain(await appearanceOf(crop))),
  };
}
