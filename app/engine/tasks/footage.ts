// What a worker thread does with a video's frames.
import type { Detection } from '../../domain/faces/faces.ts';
import type { NetworkSpec } from '../../domain/models/models.ts';
import { encode, lossless, overview } from '../../imaging/encode.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import { Pyramid } from '../../imaging/pyramid.ts';
import { embedFaces, facesIn, thumbnailOf, type Embedded } from './faces.ts';

const SCENE_SIDE = 640;

interface FrameTask {
  pixels: Pixels;
  detector: NetworkSpec;
  tower: NetworkSpec;
}

async function embeddedIn(image: Pyramid, { detector, tower }: FrameTask): Promise<Embedded[]> {
  return embedFaces(image, await facesIn(image, detector), tower);
}

export async function facesOfFrame(task: FrameTask): Promise<Embedded[]> {
  using image = new Pyramid(task.pixels);
  return await embeddedIn(image, task);
}

/** @returns with the faces, a small JPEG of the whole scene */
export async function analyseFrame(task: FrameTask): Promise<{ faces: Embedded[]; scene: Uint8Array }> {
  using image = new Pyramid(task.pixels);
  return { faces: await embeddedIn(image, task), scene: await encode(overview(image, SCENE_SIDE), 'jpeg') };
}

export function packFrame({ pixels }: { pixels: Pixels }): Promise<Uint8Array> {
  return lossless(pixels);
}

/** What is kept of a track: its best frame whole, and the aligned crops of the next best. */
export async function packTrack(task: { pixels: Pixels; face: Detection; crops: Pixels[] }) {
  const [thumbnail, picture, crops] = await Promise.all([
    thumbnailOf(new Pyramid(task.pixels), task.face),
    lossless(task.pixels),
    Promise.all(task.crops.map(lossless)),
  ]);
  return { thumbnail, picture, crops };
}
