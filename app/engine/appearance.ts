// What an aligned crop shows, whichever recogniser is in use.
import type { Appearance, Covering } from '../domain/faces/condition.ts';
import type { Preprocessing } from '../domain/models/models.ts';
import type { Pixels } from '../imaging/pixels.ts';
import type { Backend } from './backends/backend.ts';
import { loadOwnNetwork } from './own-networks.ts';
import { pixelTensor } from './tensor.ts';

/** Of the network that gives a logit for a mask and one for sunglasses. */
export const COVERING_INPUT: Preprocessing = { channels: 'rgb', mean: 127.5, deviation: 64 };

/** The part of a crop that holds the face and no background. */
const FACE = { left: 28, right: 84, top: 36, bottom: 100 };
const BLUR_PIXELS = 9;
/** Two grey levels a pixel. With less, the steps of 8-bit rounding would pass for detail. */
const LEAST_CONTRAST = 2 * (FACE.right - FACE.left) * (FACE.bottom - FACE.top);

/** After Crété-Roffet et al., 2007: a blurred picture loses little when it is blurred again. The worse direction counts. */
function sharpnessOf({ width, data }: Pixels): number {
  const along = (step: number): number => {
    let contrast = 0;
    let lost = 0;
    for (let y = FACE.top; y < FACE.bottom; y++) {
      for (let at = 3 * (y * width + FACE.left) + 1, end = 3 * (y * width + FACE.right); at < end; at += 3) {
        const reach = step * (BLUR_PIXELS >> 1);
        const before = Math.abs(data[at]! - data[at - step]!);
        contrast += before;
        lost += Math.max(0, before - Math.abs(data[at + reach]! - data[at - reach - step]!) / BLUR_PIXELS);
      }
    }
    return lost / Math.max(contrast, LEAST_CONTRAST);
  };
  return Math.min(along(3), along(3 * width));
}

/** Both at once make a face unsuitable, so that takes a logit that leaves little doubt. */
const SURE = 3;

function coveringOf(mask: number, sunglasses: number): Covering {
  if (Math.min(mask, sunglasses) > SURE) return 'both';
  if (Math.max(mask, sunglasses) <= 0) return 'clear';
  return mask > sunglasses ? 'mask' : 'sunglasses';
}

export async function loadAppearance(backend: Backend): Promise<(crop: Pixels) => Promise<Appearance>> {
  const network = await loadOwnNetwork(backend, 'covering', COVERING_INPUT);
  return async (crop) => {
    const [mask = 0, sunglasses = 0] = (await network(pixelTensor(crop)))[0]!.data;
    return { covering: coveringOf(mask, sunglasses), sharpness: sharpnessOf(crop) };
  };
}
