// What is made of one detected face.
import type { Detection } from '../../domain/faces/faces.ts';
import type { NetworkSpec } from '../../domain/models/models.ts';
import { encode, portrait } from '../../imaging/encode.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import type { Pyramid } from '../../imaging/pyramid.ts';
import { detectAndRepair } from '../repair/index.ts';
import { assessCrop, cropOf, detectorOf, type Embedding } from './loaded.ts';

const THUMBNAIL_SIDE = 144;
/** An image of so few pixels opens in a moment. Most faces are never shown, so its thumbnails are stored empty. */
const QUICK_TO_OPEN = 640 * 480;

export type Embedded = Detection & Embedding & { crop: Pixels };
export type Described = Detection & Embedding & { thumbnail: Uint8Array };

export async function facesIn(image: Pyramid, detector: NetworkSpec): Promise<Detection[]> {
  return detectAndRepair(await detectorOf(detector), image);
}

export async function embedFace(image: Pyramid, face: Detection, tower: NetworkSpec): Promise<Embedded> {
  const crop = await cropOf(image, face, tower.framing);
  const { embedding, condition } = await assessCrop(crop, face, tower);
  return { ...face, crop, embedding, condition };
}

export async function embedFaces(image: Pyramid, faces: Detection[], tower: NetworkSpec): Promise<Embedded[]> {
  const embedded: Embedded[] = [];
  for (const face of faces) embedded.push(await embedFace(image, face, tower));
  return embedded;
}

export function thumbnailOf(image: Pyramid, face: Detection): Promise<Uint8Array> {
  return encode(portrait(image, face, THUMBNAIL_SIDE), 'jpeg');
}

export async function described(image: Pyramid, { crop: _, ...face }: Embedded): Promise<Described> {
  const drawnWhenShown = image.width * image.height <= QUICK_TO_OPEN;
  return { ...face, thumbnail: drawnWhenShown ? new Uint8Array() : await thumbnailOf(image, face) };
}
