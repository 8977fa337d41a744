// What a worker thread keeps between tasks. Tasks name their networks, which are loaded on first use.
import { workerData } from 'piscina';
import type { Appearance } from '../../domain/condition.ts';
import type { Detection } from '../../domain/faces.ts';
import type { Framing, NetworkSpec } from '../../domain/models.ts';
import { decode, stillReadable } from '../../imaging/decode.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import { Pyramid } from '../../imaging/pyramid.ts';
import { align } from '../align.ts';
import { loadAppearance } from '../appearance.ts';
import type { Backend } from '../backends/backend.ts';
import { openBackend } from '../backends/index.ts';
import { loadDetector } from '../detect/index.ts';
import { reachHost, Sharing } from '../gpu/sharing.ts';
import { loadHeatmaps } from '../heatmaps/index.ts';
import { loadTower } from '../tower.ts';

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

export async function cropOf(image: Pyramid, face: Detection, framing?: Framing): Promise<Pixels> {
  return align(image, face, framing, (await ownBackend()).raster);
}

export async function appearanceOf(crop: Pixels): Promise<Appearance> {
  return (await (appraiser ??= ownBackend().then(loadAppearance)))(crop);
}

export async function embedCrop(
  crop: Pixels,
  tower: NetworkSpec,
): Promise<{ embedding: Float32Array; appearance: Appearance }> {
  const appearance = await appearanceOf(crop);
  return { appearance, embedding: await (await towerOf(tower))(crop, appearance) };
}

/** Opens an image that was readable before. */
export async function reopen(bytes: Uint8Array): Promise<Pyramid> {
  return new Pyramid(stillReadable(await decode(bytes)));
}
