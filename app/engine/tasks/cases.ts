// What a worker thread does with the images of a case.
import type { Face } from '../../domain/cases/records.ts';
import { averageOf } from '../../domain/faces/embeddings.ts';
import { regionOf, type Detection, type Role, type View } from '../../domain/faces/faces.ts';
import type { Size } from '../../domain/faces/geometry.ts';
import { AS_KIND } from '../../domain/faces/occlusion.ts';
import type { NetworkSpec } from '../../domain/models/models.ts';
import type { Explanation } from '../../domain/search/searches.ts';
import { isRejection } from '../../domain/shared/receipts.ts';
import { cutFrom, decodeInProportion, preview, type Decoded, type Unopened } from '../../imaging/decode.ts';
import { encode, lossless, portrait } from '../../imaging/encode.ts';
import { Pyramid } from '../../imaging/pyramid.ts';
import { repaired } from '../../imaging/repair.ts';
import { isGhost } from '../ghost.ts';
import { treatedCrop } from './data-sets.ts';
import { described, embedFace, embedFaces, facesIn, thumbnailOf, type Described } from './faces.ts';
import { appearanceOf, cropOf, detectorOf, embedCrop, heatmapsOf, reopen, towerOf, type Embedding } from './loaded.ts';

const PORTRAIT_SIDE = 640;

/** Of one page. */
export interface Analysis extends Size, Pick<Decoded, 'pages' | 'caveat' | 'takenAt'> {
  faces: (Described & { ghost: boolean })[];
  /** The size in the file, if the page was stretched. */
  stored?: Size;
  /** The page as a PNG, if it has faces and is not simply the file. */
  picture?: Uint8Array;
}

/** Detects and embeds every face on a page. */
export async function analyse(task: {
  bytes: Uint8Array;
  page: number;
  detector: NetworkSpec;
  tower: NetworkSpec;
}): Promise<Analysis | Unopened> {
  const [pixels] = await Promise.all([
    decodeInProportion(task.bytes, task.page),
    detectorOf(task.detector),
    towerOf(task.tower),
  ]);
  if (isRejection(pixels)) return pixels;
  using image = new Pyramid(pixels);
  const { data: _, drawn, ...facts } = pixels;
  const faces = await embedFaces(image, await facesIn(image, task.detector), task.tower);
  return {
    ...facts,
    faces: await Promise.all(
      faces.map(async (face) => ({ ...(await described(image, face)), ghost: isGhost(face, faces) })),
    ),
    picture: faces.length > 0 && (drawn || facts.pages > 1) ? await lossless(pixels) : undefined,
  };
}

/** @param task.faces each with the stored crops of its track's other frames, if any */
export async function embed(task: {
  bytes: Uint8Array;
  faces: (Detection & { crops: Uint8Array[] })[];
  tower: NetworkSpec;
}): Promise<Embedding[]> {
  using image = await reopen(task.bytes);
  const embedStored = async (crop: Uint8Array): Promise<Float32Array> =>
    (await embedCrop((await reopen(crop)).level(0), task.tower)).embedding;
  return await Promise.all(
    task.faces.map(async (face) => {
      const { embedding, condition } = await embedFace(image, face, task.tower);
      return { condition, embedding: averageOf([embedding, ...(await Promise.all(face.crops.map(embedStored)))]) };
    }),
  );
}

export interface FaceInOriginal {
  bytes: Uint8Array;
  face: Detection;
}

export async function draw({ bytes, face, view }: { bytes: Uint8Array; face: Face; view: View }): Promise<Uint8Array> {
  if (view === 'original') return preview(bytes);
  if (view === 'region') return cutFrom(bytes, regionOf(face));
  const image = await reopen(bytes);
  if (view === 'repaired') return lossless(repaired(image, face).image.level(0));
  if (view === 'thumbnail') return thumbnailOf(image, face);
  if (view === 'portrait') return encode(portrait(image, face, PORTRAIT_SIDE), 'png');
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
    contributions: await spot.contributions(crop, task.idEmbedding, await appearanceOf(crop)),
  };
}
