// What a worker thread does. Tasks name their networks, which are loaded on first use and kept.
import { workerData } from 'piscina';
import { messageOf } from '../domain/errors.ts';
import { centralFace, mainFace, type Detection, type Role, type View } from '../domain/faces.ts';
import type { Size } from '../domain/geometry.ts';
import type { BackendName, NetworkSpec, WeightFiles } from '../domain/models.ts';
import { isRejection, type Rejection } from '../domain/receipts.ts';
import type { Explanation } from '../domain/records.ts';
import type { BackendStatus } from '../domain/system.ts';
import { decode } from '../imaging/decode.ts';
import { encode, portrait, preview } from '../imaging/encode.ts';
import { Pyramid } from '../imaging/pyramid.ts';
import { align } from './align.ts';
import type { Backend } from './backends/backend.ts';
import { openBackend } from './backends/index.ts';
import { readGraph } from './convert/index.ts';
import { loadDetector } from './detect/index.ts';
import { loadHeatmaps } from './heatmaps/index.ts';
import { writeOnnx } from './onnx/file.ts';
import { loadTower } from './tower.ts';

const THUMBNAIL_SIDE = 144;
const PORTRAIT_SIDE = 640;
const PICKS = { main: mainFace, central: centralFace };

function cached<T>(load: (backend: Backend, spec: NetworkSpec) => Promise<T>): (spec: NetworkSpec) => Promise<T> {
  const loaded = new Map<string, Promise<T>>();
  return (spec) => {
    if (!loaded.has(spec.key)) {
      const loading = openBackend(workerData.backend).then((backend) => load(backend, spec));
      loaded.set(spec.key, loading);
    }
    return loaded.get(spec.key)!;
  };
}

const detectorOf = cached(loadDetector);
const towerOf = cached(loadTower);
const heatmapsOf = cached(loadHeatmaps);

/** Opens an original that was readable when it was stored. */
async function reopen(bytes: Uint8Array): Promise<Pyramid> {
  const pixels = await decode(bytes);
  if (isRejection(pixels)) throw new Error(`A stored original can no longer be read. ${pixels.reason}`);
  return new Pyramid(pixels);
}

export interface AnalysedFace extends Detection {
  embedding: Float32Array;
  thumbnail?: Uint8Array;
}

export interface Analysis extends Size {
  pages: number;
  /** How many faces were detected, whether or not all were picked. */
  found: number;
  faces: AnalysedFace[];
}

export type FacePick = keyof typeof PICKS;

/** Detects and embeds: one face if `pick` says which, else every face, each with a thumbnail. */
export async function analyse(task: {
  bytes: Uint8Array;
  detector: NetworkSpec;
  tower: NetworkSpec;
  pick?: FacePick;
}): Promise<Analysis | Rejection> {
  const [pixels, detect, tower] = await Promise.all([
    decode(task.bytes),
    detectorOf(task.detector),
    towerOf(task.tower),
  ]);
  if (isRejection(pixels)) return pixels;
  const image = new Pyramid(pixels);
  const detections = await detect(image);
  const faces: AnalysedFace[] = [];
  for (const face of task.pick && detections.length > 0 ? [PICKS[task.pick](detections, image)!] : detections) {
    const thumbnail = task.pick ? undefined : await encode(portrait(image, face.box, THUMBNAIL_SIDE), 'jpeg');
    faces.push({ ...face, thumbnail, embedding: await tower(align(image, face.landmarks)) });
  }
  return { width: image.width, height: image.height, pages: pixels.pages, found: detections.length, faces };
}

export async function embed(task: {
  bytes: Uint8Array;
  faces: Detection[];
  tower: NetworkSpec;
}): Promise<Float32Array[]> {
  const [image, tower] = await Promise.all([reopen(task.bytes), towerOf(task.tower)]);
  return Promise.all(task.faces.map(({ landmarks }) => tower(align(image, landmarks))));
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
  return encode(view === 'aligned' ? align(image, face.landmarks) : portrait(image, face.box, PORTRAIT_SIDE), 'png');
}

export async function explain(task: {
  spot: FaceInOriginal;
  idEmbedding: Float32Array;
  towers: Record<Role, NetworkSpec>;
}): Promise<Explanation> {
  const [image, id, spot] = await Promise.all([
    reopen(task.spot.bytes),
    heatmapsOf(task.towers.id),
    heatmapsOf(task.towers.spot),
  ]);
  return {
    weights: { id: id.weights, spot: spot.weights },
    contributions: await spot.contributions(align(image, task.spot.face.landmarks), task.idEmbedding),
  };
}

export function probe(name: BackendName): Promise<BackendStatus> {
  return openBackend(name).then(
    ({ version, device }) => ({ name, version, device }),
    (error: unknown) => ({ name, problem: messageOf(error) }),
  );
}

export async function convert(files: WeightFiles): Promise<Uint8Array> {
  return writeOnnx(await readGraph(files));
}
