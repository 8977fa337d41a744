// What the pixels of a face say that it needs.
import { boxAround, centreOf, frameOf, intersection, type Box } from '../../domain/faces/geometry.ts';
import type { Repairs } from '../../domain/faces/repairs.ts';
import { quantile } from '../../domain/statistics/baselines.ts';
import type { Pixels } from '../../imaging/pixels.ts';

/** The middle of a face's box, by this share of its sides, holds no background. */
const INNER = 0.6;
const SAMPLES_A_SIDE = 48;

/** A face whose tones span fewer grey levels than `narrow` is given those from `dark` to `light`. */
const TONES = { narrow: 45, dark: 35, light: 205, largestGain: 20 };
/** A frame is dark if this share of it lies under `narrow`. Under `black` there is nothing to bring out. */
const DARK_FRAME = { share: 0.95, black: 3 };
/**
 * A line usually differs less from its neighbours than from the lines beyond them. In a combed face it differs more, by
 * this factor, and by at least so many grey levels.
 */
const COMBED = { factor: 1.25, levels: 2 };

/** The places of the green values on an even grid. */
function placesIn({ width }: Pixels, [left, top, across, down]: Box): number[] {
  const along = (start: number, length: number): number[] => {
    const samples = Math.min(SAMPLES_A_SIDE, Math.floor(length));
    return Array.from({ length: samples }, (_, i) => Math.floor(start + (i * length) / samples));
  };
  const columns = along(left, across);
  return along(top, down).flatMap((y) => columns.map((x) => 3 * (y * width + x) + 1));
}

function sortedGreys({ data }: Pixels, places: number[]): Float32Array {
  return new Float32Array(places.map((at) => (data[at - 1]! + 2 * data[at]! + data[at + 1]!) / 4)).toSorted();
}

function gainFor(span: number): number {
  return Number(Math.min(TONES.largestGain, (TONES.light - TONES.dark) / span).toFixed(1));
}

/** For finding the faces in a frame that is dark all over. */
export function tonesForFrame(image: Pixels): Repairs['tones'] {
  const lightest = quantile(sortedGreys(image, placesIn(image, frameOf(image))), DARK_FRAME.share);
  return lightest >= DARK_FRAME.black && lightest < TONES.narrow ? { gain: gainFor(lightest), offset: 0 } : undefined;
}

function tonesFor(image: Pixels, places: number[]): Repairs['tones'] {
  const greys = sortedGreys(image, places);
  const darkest = quantile(greys, 0.02);
  const lightest = quantile(greys, 0.98);
  // A pale face with little contrast is small or blurred, and no darkness hides anything in it.
  if (lightest - darkest >= TONES.narrow || lightest > (TONES.dark + TONES.light) / 2) return undefined;
  const gain = gainFor(lightest - darkest);
  return { gain, offset: Math.round(TONES.dark - gain * darkest) };
}

function isCombed({ width, data }: Pixels, places: number[], gain: number): boolean {
  const bend = (lines: number): number => {
    const step = 3 * width * lines;
    return places.reduce((sum, at) => sum + Math.abs(data[at]! - (data[at - step]! + data[at + step]!) / 2), 0);
  };
  return bend(1) > Math.max(COMBED.factor * bend(2), (COMBED.levels * places.length) / gain);
}

/** For a face that is dark, backlit or combed. */
export function repairsOfPixels(image: Pixels, box: Box): Repairs | undefined {
  const inner = boxAround(centreOf(box), INNER * box[2], INNER * box[3]);
  const places = placesIn(image, intersection(inner, [0, 2, image.width, image.height - 4]));
  if (places.length === 0) return undefined;
  const tones = tonesFor(image, places);
  const oneField = isCombed(image, places, tones?.gain ?? 1);
  return tones || oneField ? { ...(oneField && { oneField }), ...(tones && { tones }) } : undefined;
}
