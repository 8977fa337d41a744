import type { Sharp } from 'sharp';
import { messageOf } from '../domain/errors.ts';
import type { Rejection } from '../domain/receipts.ts';
import type { Pixels } from './pixels.ts';
import { sharp } from './sharp.ts';

const MAX_MEGAPIXELS = 120;
const FORMATS = 'JPEG, PNG, WebP or TIFF';

// Evidence is untrusted, so only these parsers ever see it. SVG, for one, can name other files.
sharp.block({ operation: ['VipsForeignLoad'] });
sharp.unblock({ operation: ['Jpeg', 'Png', 'Webp', 'Tiff'].map((format) => `VipsForeignLoad${format}Buffer`) });

/** The image upright, in 8-bit sRGB, on white where it is transparent. */
export function upright(bytes: Uint8Array): Sharp {
  return sharp(bytes, { autoOrient: true, failOn: 'truncated', limitInputPixels: false })
    .flatten({ background: 'white' })
    .toColourspace('srgb');
}

export async function decode(bytes: Uint8Array): Promise<(Pixels & { pages: number }) | Rejection> {
  if (bytes.length === 0) return { status: 'unreadable', reason: 'The file is empty.' };
  try {
    const image = upright(bytes);
    const { width, height, pages = 1 } = await image.metadata();
    if (width * height > MAX_MEGAPIXELS * 1e6) {
      return { status: 'refused', reason: `It has ${width}×${height} pixels; the limit is ${MAX_MEGAPIXELS} million.` };
    }
    const { data, info } = await image.raw({ depth: 'uchar' }).toUint8Array();
    return { width: info.width, height: info.height, data, pages };
  } catch (error) {
    const detail = messageOf(error).split('\n')[0];
    const reason = detail?.includes('unsupported image format')
      ? `It is not a ${FORMATS} image. If it is a picture, save a copy in one of these formats.`
      : `The image is damaged or cut off; copy it from its source again. (${detail})`;
    return { status: 'unreadable', reason };
  }
}
