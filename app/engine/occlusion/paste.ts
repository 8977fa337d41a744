import type { Point } from '../../domain/faces/geometry.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import { CROP_LANDMARKS } from '../align.ts';
import { PLAIN_RASTER } from '../raster.ts';
import { DETAIL, EYE_LINE, MIDLINE, TEMPLATE_SIZE, type Template } from './template.ts';

/** A face's own axes: from between the eyes, one step to the next eye and one down to the mouth. */
function axesOf([left, right, , first, second]: readonly Point[]): { origin: Point; across: Point; down: Point } {
  const origin: Point = [(left![0] + right![0]) / 2, (left![1] + right![1]) / 2];
  const down: Point = [(first![0] + second![0]) / 2 - origin[0], (first![1] + second![1]) / 2 - origin[1]];
  return { origin, across: [right![0] - left![0], right![1] - left![1]], down };
}

const FRONTAL = axesOf(CROP_LANDMARKS);

/** In profile the eyes nearly coincide, but an occluder still has a side to show. */
const NARROWEST = 0.65;

/** The occluder wraps around the head, so as the nose turns one way, its edges move this much of that the other way. */
const WRAP = 0.75;

/** Where each point of an image falls in a template laid on one of its faces. */
function placement(landmarks: readonly Point[]): { toCrop: (point: Point) => Point; centre: Point; scale: number } {
  const { origin, across, down } = axesOf(landmarks);
  const scale = Math.hypot(...down) / FRONTAL.down[1];
  const widen = Math.max(1, (NARROWEST * scale * FRONTAL.across[0]) / Math.hypot(...across));
  const determinant = widen * (across[0] * down[1] - across[1] * down[0]);
  const flat = ([x, y]: Point): Point => [
    (((x - origin[0]) * down[1] - (y - origin[1]) * down[0]) / determinant) * FRONTAL.across[0],
    ((widen * (across[0] * (y - origin[1]) - across[1] * (x - origin[0]))) / determinant) * FRONTAL.down[1],
  ];
  const turn = Math.max(-16, Math.min(16, flat(landmarks[2]!)[0]));
  const toCrop = (point: Point): Point => {
    const [x, y] = flat(point);
    return [MIDLINE + x + WRAP * turn * (Math.min(1, (x / 40) ** 2) * 1.4 - 0.4), EYE_LINE + y];
  };
  return { toCrop, centre: landmarks[2]!, scale: Math.max(scale, Math.hypot(...across) / FRONTAL.across[0]) };
}

/** A copy of the image with a template on one face, placed by its landmarks and lit as its surroundings are. */
export function paste(image: Pixels, landmarks: readonly Point[], template: Template, raster = PLAIN_RASTER): Pixels {
  const { toCrop, centre, scale } = placement(landmarks);
  const span = (middle: number, limit: number, reach: number): number[] => {
    const from = Math.max(0, Math.floor(middle - reach * scale));
    return Array.from({ length: Math.min(limit, Math.ceil(middle + reach * scale)) - from }, (_, i) => from + i);
  };

  // The brightest values near the face show the exposure, whatever the tone of the skin.
  let exposure = 0;
  for (const y of span(centre[1], image.height, 50)) {
    for (const x of span(centre[0], image.width, 50))
      exposure = Math.max(exposure, image.data[3 * (y * image.width + x)]!);
  }
  const light = 0.9 * Math.max(exposure, 64);

  // Several samples a pixel keep a small face's occluder from aliasing.
  const steps = Math.min(4, Math.ceil(1 / scale));
  const columns = span(centre[0], image.width, 80);
  const rows = span(centre[1], image.height, 80);
  const points = new Float32Array(2 * steps * steps * columns.length * rows.length);
  let at = 0;
  for (const y of rows) {
    for (const x of columns) {
      for (let i = 0; i < steps * steps; i++) {
        const [u, v] = toCrop([x + ((i % steps) + 0.5) / steps, y + (Math.floor(i / steps) + 0.5) / steps]);
        points[at++] = u * DETAIL;
        points[at++] = v * DETAIL;
      }
    }
  }
  const colours = raster.sample({ ...TEMPLATE_SIZE, data: template }, points, steps * steps);

  const data = new Uint8Array(image.data);
  at = 0;
  for (const y of rows) {
    for (const x of columns) {
      for (let c = 0, out = 3 * (y * image.width + x); c < 3; c++, out++) {
        data[out] = light * colours[at + c]! + (1 - colours[at + 3]!) * data[out]! + 0.5;
      }
      at += 4;
    }
  }
  return { width: image.width, height: image.height, data };
}
