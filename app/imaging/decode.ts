import readExif from 'exif-reader';
import type { Sharp } from 'sharp';
import { messageOf } from '../domain/errors.ts';
import type { Rejection } from '../domain/receipts.ts';
import type { Pixels } from './pixels.ts';
import { sharp } from './sharp.ts';

export const MAX_MEGAPIXELS = 120;
const FORMATS = 'JPEG, PNG, WebP or TIFF';

// Evidence is untrusted, so libvips's other parsers never see it. SVG, for one, can name other files. They are named,
// since the setting is shared: blocking all and unblocking four would fail the images of a worker that is already running.
const OTHER_LOADERS = ['Csv', 'Heif', 'Jp2k', 'Matrix', 'Nsgif', 'Openslide', 'Pdf', 'Svg', 'Uhdr', 'Vips'];
sharp.block({ operation: OTHER_LOADERS.map((loader) => `VipsForeignLoad${loader}`) });

/** The image upright, in 8-bit sRGB, on white where it is transparent. */
export function upright(bytes: Uint8Array, failOn: 'warning' | 'truncated' = 'truncated'): Sharp {
  return sharp(bytes, { autoOrient: true, failOn, limitInputPixels: false })
    .flatten({ background: 'white' })
    .toColourspace('srgb');
}

/** From the header alone; 0 for what is not an image. */
export function megapixelsOf(bytes: Uint8Array): Promise<number> {
  return Promise.try(() => upright(bytes).metadata()).then(
    ({ width, height }) => (width * height) / 1e6,
    () => 0,
  );
}

function rejectionFor(error: unknown): Rejection {
  const detail = messageOf(error).split('\n')[0]!;
  if (detail.includes('out of memory')) {
    return { status: 'refused', reason: 'There is not enough memory to read it. Save a copy as a JPEG, or in parts.' };
  }
  const reason = detail.includes('unsupported image format')
    ? `It is not a ${FORMATS} image. If it is a picture, save a copy in one of these formats.`
    : `The image is damaged or cut off; copy it from its source again. (${detail})`;
  return { status: 'unreadable', reason };
}

/** When the camera says that it took the picture. Its clock has no time zone. */
function takenAtIn(exif: Uint8Array | undefined): string | null {
  try {
    const taken = exif && readExif(Buffer.from(exif)).Photo?.DateTimeOriginal;
    // A camera whose clock was never set writes zeros.
    return taken && taken.getUTCFullYear() > 1900 ? taken.toISOString().slice(0, 19).replace('T', ' ') : null;
  } catch {
    return null;
  }
}

/** @returns with the pixels, what of the file they may leave out */
export async function decode(
  bytes: Uint8Array,
): Promise<(Pixels & Record<'caveat' | 'takenAt', string | null>) | Rejection> {
  if (bytes.length === 0) return { status: 'unreadable', reason: 'The file is empty.' };
  try {
    const { width, height, pages = 1, exif } = await upright(bytes).metadata();
    if (width * height > MAX_MEGAPIXELS * 1e6) {
      return { status: 'refused', reason: `It has ${width}×${height} pixels; the limit is ${MAX_MEGAPIXELS} million.` };
    }
    const caveats = pages > 1 ? [`Only the first of its ${pages} pages or frames was looked at.`] : [];
    const read = (failOn?: 'warning') => upright(bytes, failOn).raw({ depth: 'uchar' }).toUint8Array();
    // A damaged image may still show the face that matters, so it is searched, and its receipt says so.
    const { data, info } = await read('warning').catch((error: unknown) => {
      caveats.push(`It may be damaged, and faces in it lost. (${messageOf(error).split('\n')[0]})`);
      return read();
    });
    return {
      width: info.width,
      height: info.height,
      data,
      caveat: caveats.join(' ') || null,
      takenAt: takenAtIn(exif),
    };
  } catch (error) {
    return rejectionFor(error);
  }
}
