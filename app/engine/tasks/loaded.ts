// What a worker thread keeps between tasks. Tasks name their networks, which are loaded on first use.
import { workerData } from 'piscina';
import { conditionOf, type Appearance, type Condition } from '../../domain/faces/condition.ts';
import { norm } from '../../domain/faces/embeddings.ts';
import type { Detection } from '../../domain/faces/faces.ts';
import type { Framing, NetworkSpec } from '../../domain/models/models.ts';
import { decode, stillReadable } from '../../imaging/decode.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import { Pyramid } from '../../imaging/pyramid.ts';
import { repaired } from '../../imaging/repair.ts';
import { align } from '../align.ts';
import { loadAppearance } from '../appearance.ts';
import type { Backend } from '../backends/backend.ts';
import { openBackend } from '../backends/index.ts';
import { loadDetector } from '../detect/index.ts';
import { reachHost, Sharing } from '../gpu/sharing.ts';
import { loadHeatmaps } from '../heatmaps/index.ts';
import { legibilityOf } from '../legibility.ts';
import { loadTower, type Reading } from '../tower.ts';

export interface Embedding {
  embedding: Float32Array;
  condition: Condition;
}

/** A long training validates many towers, so the oldest are let go. */
const MOST_KEPT = 6;

/** Absent where no GPU may be used. */
export const sharing = workerData.device === 'cpu' ? undefined : new Sharing(reachHost, workerData.device === 'gpu');

let backend: Promise<Backend> | undefined;
let appraiser: ReturnType<typeof loadAppearance> | undefined;

export function ownBackend(): Promise<Backend> {
  return (backend ??= openBackend(workerData.backend).then((own) => sharing?.beside(own) ?? own));
}

function cached<T>(load: (on: Backend, spec: NetworkSpec) => Promise<T>): (spec: NetworkSpec) => Promise<T> {
  const loaded = new Map<string, Promise<T>>();
  return (spec) => {
    if (!loaded.has(spec.key))
      loaded.set(
        spec.key,
        ownBackend().then((on) => load(on, spec)),
      );
    const network = loaded.get(spec.key)!;
    if (loaded.size > MOST_KEPT) loaded.delete(loaded.keys().next().value!);
    return network;
  };
}

export const detectorOf = cached(loadDetector);
export const towerOf = cached(loadTower);
export const heatmapsOf = cached(loadHeatmaps);

export async function cropOf(original: Pyramid, found: Detection, framing?: Framing): Promise<Pixels> {
  const { image, face } = repaired(original, found);
  return align(image, face, framing, (await ownBackend()).raster);
}

export async function appearanceOf(crop: Pixels): Promise<Appearance> {
  return (await (appraiser ??= ownBackend().then(loadAppearance)))(crop);
}

export async function embedCrop(crop: Pixels, spec: NetworkSpec): Promise<Reading & { appearance: Appearance }> {
  const appearance = await appearanceOf(crop);
  return { appearance, ...(await (await towerOf(spec)).read(crop, appearance)) };
}

/** A crop's embedding with the condition of its face. */
export async function assessCrop(
  crop: Pixels,
  face: Detection,
  spec: NetworkSpec,
): Promise<Embedding & { length: number }> {
  const { appearance, ...reading } = await embedCrop(crop, spec);
  const legibility = spec.checks && (await legibilityOf(await towerOf(spec), crop, reading, spec.checks));
  const condition = { ...conditionOf(face, appearance), ...legibility };
  return { embedding: reading.embedding, condition, length: norm(reading.firstLook) };
}

/** Opens an image that was readable before. */
export async function reopen(bytes: Uint8Array): Promise<Pyramid> {
  return new Pyramid(stillReadable(await decode(bytes)));
}
