import readExif from 'exif-reader';
import type { Metadata, Sharp, SharpOptions } from 'sharp';
import { messageOf } from '../domain/errors.ts';
import { formatOf, MOST, tooLarge, whyNoPicture } from '../domain/formats.ts';
import type { Size } from '../domain/geometry.ts';
import { clockText } from '../domain/origin.ts';
import { isRejection, type Rejection } from '../domain/receipts.ts';
import type { Pixels } from './pixels.ts';
import { sharp } from './sharp.ts';

// Evidence is untrusted, so libvips's other parsers never see it. SVG, for one, can name other files. They are named,
// since the setting is shared: blocking all and unblocking some would fail the images of a worker that is already running.
const OTHER_LOADERS = ['Csv', 'Jp2k', 'Matrix', 'Openslide', 'Pdf', 'Svg', 'Uhdr', 'Vips'];
sharp.block({ operation: OTHER_LOADERS.map((loader) => `VipsForeignLoad${loader}`) });

const BY_MAGICK = ['HEIC', 'BMP', 'JP2', 'J2K', 'PNM'] as const;

/** One page of a file, within the limits and ready to be read. */
interface Opened {
  /** How many the file has, counting an animation's frames. */
  pages: number;
  /** Set if the page is drawn, and so has no pixels of its own in the file. */
  drawn?: true;
  exif?: Uint8Array;
  /** The image upright, in 8-bit sRGB, on white where it is transparent. */
  image(failOn?: SharpOptions['failOn']): Sharp;
}

function upright(bytes: Uint8Array, options: SharpOptions): Sharp {
  return sharp(bytes, { autoOrient: true, limitInputPixels: false, ...options, failOn: options.failOn ?? 'none' })
    .flatten({ background: 'white' })
    .toColourspace('srgb');
}

const headers = new WeakMap<Uint8Array, { page: number; header: Promise<Metadata> }>();

/** Asked for to learn whether a task must wait its turn, and again to open the image, but read once. */
function headerOf(bytes: Uint8Array, page: number): Promise<Metadata> {
  if (headers.get(bytes)?.page !== page)
    headers.set(bytes, { page, header: Promise.try(() => upright(bytes, { page }).metadata()) });
  return headers.get(bytes)!.header;
}

function pastLimits({ width, height }: Size, pages: number): Rejection | undefined {
  if (pages > MOST.pages) return tooLarge(`${pages} pages or frames`, `${MOST.pages}`, 'Save it in parts.');
  if (width * height <= MOST.megapixels * 1e6) return undefined;
  return tooLarge(`${width}×${height} pixels`, `${MOST.megapixels} million`, 'Save it in parts.');
}

async function openPdf(bytes: Uint8Array, page: number): Promise<Opened | Rejection> {
  const { withPdfPage } = await import('./pdf.ts');
  const opened = withPdfPage(bytes, page, ({ pages, largest, draw }): Opened | Rejection => {
    const refusal = pastLimits(largest, pages);
    if (refusal) return refusal;
    const { rgba, ...size } = draw();
    return { pages, drawn: true, image: () => upright(rgba, { raw: { ...size, channels: 4 } }) };
  });
  return opened === 'locked'
    ? { status: 'refused', reason: 'It needs a password. Open it with that, and save or print a copy without one.' }
    : opened;
}

export async function openImage(bytes: Uint8Array, page = 0): Promise<Opened | Rejection> {
  const format = formatOf(bytes);
  const rejection = whyNoPicture(format);
  if (rejection) return rejection;
  if (format === 'PDF') return openPdf(bytes, page);

  const other = BY_MAGICK.find((each) => each === format);
  if (other) {
    const { asTiff, sizesIn } = await import('./magick.ts');
    const sizes = sizesIn(bytes, other);
    const refusal = pastLimits(sizes[page]!, sizes.length);
    if (refusal) return refusal;
    const { tiff, exif } = asTiff(bytes, other, page);
    return { pages: sizes.length, exif, image: (failOn) => upright(tiff, { failOn }) };
  }

  const { pages = 1, exif, ...size } = await headerOf(bytes, page);
  return pastLimits(size, pages) ?? { pages, exif, image: (failOn) => upright(bytes, { page, failOn }) };
}

/** From the header alone; 0 for what libvips does not read, since the other readers hold their thread anyway. */
export function megapixelsOf(bytes: Uint8Array, page = 0): Promise<number> {
  return headerOf(bytes, page).then(
    ({ width, height }) => (width * height) / 1e6,
    () => 0,
  );
}

function rejectionFor(error: unknown): Rejection {
  const detail = messageOf(error).split('\n')[0]!;
  return detail.includes('out of memory')
    ? { status: 'refused', reason: 'There is not enough memory to read it. Save a copy as a JPEG, or in parts.' }
    : { status: 'unreadable', reason: `It is damaged or cut off; copy it from its source again. (${detail})` };
}

/** When the camera says that it took the picture. Its clock has no time zone. */
function takenAtIn(exif: Uint8Array | undefined): string | null {
  try {
    const taken = exif && readExif(Buffer.from(exif)).Photo?.DateTimeOriginal;
    // A camera whose clock was never set writes zeros.
    return taken && taken.getUTCFullYear() > 1900 ? clockText(taken.getTime()) : null;
  } catch {
    return null;
  }
}

const MOTION_JPEG = 'It is a bare Motion JPEG stream, of which only the first frame was read. Export it as AVI or MP4.';
/** A photo can carry a few more pictures after its own, such as a preview and a depth map. */
const MOST_JPEGS_IN_A_PHOTO = 8;

function isMotionJpeg(bytes: Uint8Array): boolean {
  if (formatOf(bytes) !== 'JPEG') return false;
  const [all, endAndStart] = [
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
    Buffer.from('ffd9ffd8', 'hex'),
  ];
  let at = 0;
  for (let seen = 0; seen < MOST_JPEGS_IN_A_PHOTO && at >= 0; seen++) at = all.indexOf(endAndStart, at + 1);
  return at >= 0;
}

export interface Decoded extends Pixels, Pick<Opened, 'pages' | 'drawn'> {
  /** What of the page the pixels may leave out. */
  caveat: string | null;
  takenAt: string | null;
}

/** @param page from 0 */
export async function decode(bytes: Uint8Array, page = 0): Promise<Decoded | Rejection> {
  try {
    const opened = await openImage(bytes, page);
    if (isRejection(opened)) return opened;
    const { pages, drawn, exif } = opened;
    let caveat = isMotionJpeg(bytes) ? MOTION_JPEG : null;
    const read = (failOn?: 'warning') => opened.image(failOn).raw({ depth: 'uchar' }).toUint8Array();
    // A damaged image may still show the face that matters, so it is searched, and its receipt says so.
    const { data, info } = await read('warning').catch((error: unknown) => {
      caveat = `It is damaged or cut off, and faces may be lost; copy it from its source again. (${messageOf(error).split('\n')[0]})`;
      return read();
    });
    return { width: info.width, height: info.height, data, pages, drawn, caveat, takenAt: takenAtIn(exif) };
  } catch (error) {
    return rejectionFor(error);
  }
}

/** For an image that was readable before. */
export function stillReadable<T extends object>(outcome: T | Rejection): T {
  if (isRejection(outcome)) throw new Error(`An image can no longer be read. ${outcome.reason}`);
  return outcome;
}
