// Places a face's five landmarks again. A detector puts them wrongly under a mask or sunglasses, and a crop that is cut by
// wrong landmarks costs more accuracy than the covering itself.
import { turnOf } from '../../domain/faces/condition.ts';
import type { Detection } from '../../domain/faces/faces.ts';
import { fitSimilarity, invert, transformPoint, type Point, type Similarity } from '../../domain/faces/geometry.ts';
import type { Preprocessing } from '../../domain/models/models.ts';
import { mirrored, type Pixels } from '../../imaging/pixels.ts';
import type { Pyramid } from '../../imaging/pyramid.ts';
import { CROP_LANDMARKS, CROP_SIDE } from '../align.ts';
import type { Backend } from '../backends/backend.ts';
import { loadOwnNetwork } from '../own-networks.ts';
import { pixelTensor } from '../tensor.ts';
import { GREY, withReflection } from './detector.ts';

export const REFINER_INPUT: Preprocessing = { channels: 'rgb', mean: 127.5, deviation: 64 };

/** The network sees a square of this side, which shows the aligned crop with a margin around it. */
export const VIEW_SIDE = 64;
const MARGIN = 16;
const VIEW_SCALE = VIEW_SIDE / (CROP_SIDE + 2 * MARGIN);

/** Where the landmarks of a well-aligned face lie in the view. The network gives each one's offset from there, in pixels. */
export const VIEW_LANDMARKS = CROP_LANDMARKS.map(([x, y]): Point => [
  (x + MARGIN) * VIEW_SCALE,
  (y + MARGIN) * VIEW_SCALE,
]);

/** In degrees. The network was taught on news photos, which have few faces that are turned further. */
const LARGEST_TURN = 50;
/** The second pass sees the face as the first has aligned it. */
const PASSES = 2;

export function isRefinable({ landmarks }: Detection): boolean {
  return turnOf(landmarks) <= LARGEST_TURN;
}

export function viewOf(image: Pyramid, landmarks: readonly Point[]): { view: Pixels; toView: Similarity } {
  const toView = fitSimilarity(landmarks, VIEW_LANDMARKS);
  return { toView, view: image.warp(toView, { width: VIEW_SIDE, height: VIEW_SIDE }, GREY) };
}

export async function loadRefiner(backend: Backend): Promise<(image: Pyramid, face: Detection) => Promise<Detection>> {
  const network = await loadOwnNetwork(backend, 'refiner', REFINER_INPUT);

  async function landmarksIn(view: Pixels): Promise<Point[]> {
    const { data: offsets } = (await network(pixelTensor(view)))[0]!;
    return VIEW_LANDMARKS.map(([x, y], i) => [x + offsets[2 * i]!, y + offsets[2 * i + 1]!]);
  }

  return async (image, face) => {
    if (!isRefinable(face)) return face;
    let { landmarks } = face;
    for (let pass = 0; pass < PASSES; pass++) {
      const { view, toView } = viewOf(image, landmarks);
      const seen = withReflection(await landmarksIn(view), await landmarksIn(mirrored(view)), VIEW_SIDE);
      landmarks = seen.map((point) => transformPoint(invert(toView), point));
    }
    return { ...face, landmarks };
  };
}
