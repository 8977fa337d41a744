// Does a face's repairs. It is all arithmetic of our own, so a stored face gives the same pixels on every machine.
import { regionOf, type Detection } from '../domain/faces/faces.ts';
import type { Box, Point } from '../domain/faces/geometry.ts';
import type { Repairs } from '../domain/faces/repairs.ts';
import { cutOut, type Pixels } from './pixels.ts';
import { Pyramid } from './pyramid.ts';

/** @param top the row of the whole image at which these pixels begin */
function keepEvenLines({ width, height, data }: Pixels, top: number): void {
  if (height < 2) return;
  const stride = 3 * width;
  for (let y = 1 - (top % 2); y < height; y += 2) {
    const above = y > 0 ? -stride : stride;
    const below = y + 1 < height ? stride : -stride;
    for (let at = y * stride; at < (y + 1) * stride; at++) data[at] = (data[at + above]! + data[at + below]! + 1) >> 1;
  }
}

export function withTones(image: Pixels, { gain, offset }: NonNullable<Repairs['tones']>): Pixels {
  const curve = Uint8ClampedArray.from({ length: 256 }, (_, value) => gain * value + offset);
  const data = new Uint8Array(image.data.length);
  for (let at = 0; at < data.length; at++) data[at] = curve[image.data[at]!]!;
  return { ...image, data };
}

/** For each new pixel along a side, the two old ones that it lies between, and how near it is to the second. */
function neighbours(length: number, factor: number): [first: number, second: number, share: number][] {
  return Array.from({ length: Math.round(length * factor) }, (_, at) => {
    const place = Math.min(Math.max((at + 0.5) / factor - 0.5, 0), length - 1);
    return [Math.floor(place), Math.ceil(place), place % 1];
  });
}

function stretched({ width, height, data: from }: Pixels, [across, down]: Point): Pixels {
  const columns = neighbours(width, across);
  const rows = neighbours(height, down);
  const data = new Uint8Array(3 * columns.length * rows.length);
  let out = 0;
  for (const [upper, lower, downwards] of rows) {
    for (const [left, right, rightwards] of columns) {
      for (let channel = 0; channel < 3; channel++) {
        const inRow = (y: number): number =>
          (1 - rightwards) * from[3 * (y * width + left) + channel]! +
          rightwards * from[3 * (y * width + right) + channel]!;
        data[out++] = (1 - downwards) * inRow(upper) + downwards * inRow(lower) + 0.5;
      }
    }
  }
  return { width: columns.length, height: rows.length, data };
}

function moved({ box, landmarks, confidence }: Detection, move: (point: Point) => Point): Detection {
  const [left, top] = move([box[0], box[1]]);
  const [right, bottom] = move([box[0] + box[2], box[1] + box[3]]);
  return { box: [left, top, right - left, bottom - top], landmarks: landmarks.map(move), confidence };
}

export interface Repaired {
  image: Pyramid;
  /** In that image. */
  face: Detection;
  /** From there to the original. */
  back: (face: Detection) => Detection;
}

/** A face's region with its repairs done. A face that has none stays in its whole image. */
export function repaired(image: Pyramid, face: Detection): Repaired {
  if (!face.repairs) return { image, face, back: (found) => found };
  const { oneField, tones, stretch } = face.repairs;
  const region: Box = regionOf({ box: face.box, image });
  const [left, top] = region;
  const [across, down] = stretch ?? [1, 1];
  let pixels = cutOut(image.level(0), region);
  if (oneField) keepEvenLines(pixels, top);
  if (tones) pixels = withTones(pixels, tones);
  if (stretch) pixels = stretched(pixels, stretch);
  return {
    image: new Pyramid(pixels),
    face: moved(face, ([x, y]) => [across * (x - left), down * (y - top)]),
    back: (found) => moved(found, ([x, y]) => [left + x / across, top + y / down]),
  };
}
