// What a worker thread does with images that stand for one face each, to compare, measure or train.
import { hash } from 'node:crypto';
import type { Condition } from '../../domain/faces/condition.ts';
import { centralFace, mainFace, type Detection } from '../../domain/faces/faces.ts';
import { area, frameOf, transformPoint, type Point } from '../../domain/faces/geometry.ts';
import type { Occluder, Pasting, Treatment } from '../../domain/faces/occlusion.ts';
import type { Framing, NetworkSpec } from '../../domain/models/models.ts';
import { isRejection, type Rejection } from '../../domain/shared/receipts.ts';
import { decode, decodeInProportion } from '../../imaging/decode.ts';
import { encode, resized } from '../../imaging/encode.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import { Pyramid } from '../../imaging/pyramid.ts';
import { repaired } from '../../imaging/repair.ts';
import { CROP_LANDMARKS, CROP_SIDE, framingOf } from '../align.ts';
import { isGhost } from '../ghost.ts';
import { chooseTemplate } from '../occlusion/index.ts';
import { paste } from '../occlusion/paste.ts';
import { embedFaces, facesIn } from './faces.ts';
import { assessCrop, cropOf, ownBackend, reopen } from './loaded.ts';

const PICKS = { main: mainFace, central: centralFace };

/** `whole` is for images that are aligned crops already. */
export type FacePick = keyof typeof PICKS | 'whole';

/** @param face names the face, which with the seed decides its occluder */
async function cover(
  image: Pixels,
  landmarks: Point[],
  pasting: Pasting,
  face: string,
): Promise<{ image: Pixels; occluder?: Occluder }> {
  const choice = await chooseTemplate(pasting, face);
  return choice
    ? { image: paste(image, landmarks, choice.template, (await ownBackend()).raster), occluder: choice.occluder }
    : { image };
}

export async function treatedCrop(
  original: Pyramid,
  found: Detection,
  name: string,
  treatment: Treatment = {},
  framing?: Framing,
): Promise<Pixels> {
  const { pasting, reduceTo } = treatment;
  const { image, face } = repaired(original, found);
  let crop = await cropOf(image, face, framing);
  if (pasting) {
    const landmarks = face.landmarks.map((point) => transformPoint(framingOf(face, framing), point));
    crop = (await cover(crop, landmarks, pasting, name)).image;
  }
  return reduceTo ? resized(await resized(crop, reduceTo), CROP_SIDE) : crop;
}

export interface Found {
  caveat: string | null;
  /** How many faces were detected, of which `face` is the one picked. */
  faces: number;
  face?: Detection;
  /** From 0. */
  page?: number;
}

export interface FindTask {
  bytes: Uint8Array;
  detector: NetworkSpec;
  pick: FacePick;
  /** What an earlier task found in the same image, to save detecting again. */
  known?: Found;
  /** Without one, the face is only located. */
  tower?: NetworkSpec;
  treatment?: Treatment;
}

function wholeImage(image: Pyramid): Detection {
  const landmarks = CROP_LANDMARKS.map(([x, y]): Point => [
    (x * image.width) / CROP_SIDE,
    (y * image.height) / CROP_SIDE,
  ]);
  return { box: frameOf(image), landmarks, confidence: 1 };
}

async function locate(image: Pyramid, { detector, pick, tower }: FindTask): Promise<Omit<Found, 'caveat'>> {
  if (pick === 'whole') return { faces: 1, face: wholeImage(image) };
  const detections = await facesIn(image, detector);
  let face = PICKS[pick](detections, image);
  if (pick === 'main' && tower && detections.some(({ box }) => area(box) > area(face!.box))) {
    const faces = await embedFaces(image, detections, tower);
    face = mainFace(
      detections.filter((_, i) => !isGhost(faces[i]!, faces)),
      image,
    );
  }
  return { faces: detections.length, face };
}

/** Of a file with several pages, the first with a face counts. */
export async function findOne(
  task: FindTask,
  page = task.known?.page ?? 0,
): Promise<{ found: Found; embedding?: Float32Array; condition?: Condition; length?: number } | Rejection> {
  // A comparison sees a file as a search does. A data set's faces are later cut from the file itself.
  const pixels = await (task.pick === 'main' ? decodeInProportion : decode)(task.bytes, page);
  if (isRejection(pixels)) return page + 1 < (pixels.pages ?? 0) ? findOne(task, page + 1) : pixels;
  let image = new Pyramid(pixels);
  const found = task.known ?? { caveat: pixels.caveat, page, ...(await locate(image, task)) };
  if (page + 1 < pixels.pages && !task.known) {
    if (!found.face) return findOne(task, page + 1);
    found.caveat ??= `Of its ${pixels.pages} pages or frames, the first with a face was used, which is number ${page + 1}.`;
  }
  let { face } = found;
  let { treatment } = task;
  const name = treatment ? hash('sha256', task.bytes) : '';

  if (face && treatment?.pasting && treatment.beforeDetection) {
    image = new Pyramid((await cover(pixels, face.landmarks, treatment.pasting, name)).image);
    ({ face } = await locate(image, task));
    treatment = { reduceTo: treatment.reduceTo };
  }
  if (!face || !task.tower) return { found };
  const crop = await treatedCrop(image, face, name, treatment, task.tower.framing);
  return { found, ...(await assessCrop(crop, face, task.tower)) };
}

/** @param task.name decides the occluder, so that one image can get another at each turn */
export async function cropOne(task: {
  bytes: Uint8Array;
  /** Absent if the image is an aligned crop already. */
  face?: Detection;
  name: string;
  treatment?: Treatment;
}): Promise<Pixels> {
  const image = await reopen(task.bytes);
  return treatedCrop(image, task.face ?? wholeImage(image), task.name, task.treatment);
}

/** A copy of an image with each face's occluder pasted on. */
export async function occlude(task: {
  bytes: Uint8Array;
  detector: NetworkSpec;
  pasting: Pasting;
  format: Parameters<typeof encode>[1];
}): Promise<{ caveat: string | null; occluders: (Occluder | 'none')[]; copy: Uint8Array } | Rejection> {
  const pixels = await decode(task.bytes);
  if (isRejection(pixels)) return pixels;
  const faces = await facesIn(new Pyramid(pixels), task.detector);
  const occluders: (Occluder | 'none')[] = [];
  let image: Pixels = pixels;
  for (const [i, { landmarks }] of faces.entries()) {
    const covered = await cover(image, landmarks, task.pasting, `${hash('sha256', task.bytes)} ${i}`);
    ({ image } = covered);
    occluders.push(covered.occluder ?? 'none');
  }
  return { caveat: pixels.caveat, occluders, copy: await encode(image, task.format, 95) };
}
