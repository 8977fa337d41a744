import { readFile } from 'node:fs/promises';
import type { Occluder } from '../../domain/faces/occlusion.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import { sharp } from '../../imaging/sharp.ts';
import { DETAIL, EYE_LINE, MIDLINE, TEMPLATE_SIZE, type Template } from './template.ts';

/** Where the visible part of a user's picture goes, in the crop's pixels. Sunglasses keep their proportions. */
const PLACES = {
  sunglasses: { width: 82, height: 44, middle: EYE_LINE + 2, fit: 'contain' },
  mask: { width: 80, height: 58, middle: 89, fit: 'fill' },
} as const;

const CLEAR = { r: 0, g: 0, b: 0, alpha: 0 };

async function place(path: string, occluder: Occluder): Promise<Template> {
  const picture = sharp(await readFile(path), { autoOrient: true });
  if ((await picture.stats()).isOpaque) throw new Error('it has no transparent background');
  const { width, height, middle, fit } = PLACES[occluder];
  const left = DETAIL * (MIDLINE - width / 2);
  const top = Math.round(DETAIL * (middle - height / 2));
  const { data } = await picture
    .trim({ background: CLEAR, threshold: 1 })
    .resize(DETAIL * width, DETAIL * height, { fit, background: CLEAR })
    .extend({ left, right: left, top, bottom: TEMPLATE_SIZE.height - top - DETAIL * height, background: CLEAR })
    .toColourspace('srgb')
    .raw({ depth: 'uchar' })
    .toUint8Array();
  return Float32Array.from(data, (value, at) => (value / 255) * (at % 4 === 3 ? 1 : data[at | 3]! / 255));
}

/** A user's transparent PNG of an occluder seen from the front. Its margins and size do not matter. */
export function readOwnTemplate(path: string, occluder: Occluder): Promise<Template> {
  return place(path, occluder).catch((error: unknown) => {
    throw new Error(`The template ${path} cannot be used: ${messageOf(error)}.`, { cause: error });
  });
}
