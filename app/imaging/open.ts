// Chooses a file's decoder, and checks its header against the limits.
import type { Metadata, Sharp, SharpOptions } from 'sharp';
import type { Size } from '../domain/faces/geometry.ts';
import { formatOf, MOST, tooLarge, whyNoPicture } from '../domain/shared/file-kinds.ts';
import { isRejection, type Rejection } from '../domain/shared/receipts.ts';
import { squaredSize } from './aspect.ts';
import { damageIn, rejectionFor } from './failures.ts';
import { facePhotosIn } from './nist.ts';
import { sharp } from './sharp.ts';
import { hasOtherChannels, isPlainYCbCr } from './tiff.ts';
import { unreadPartOf } from './unread.ts';

// Evidence is untrusted, so libvips's other parsers never see it. SVG, for one, can name other files. They are named,
// since the setting is shared: blocking all and unblocking some would fail the images of a worker that is already running.
const OTHER_LOADERS = ['Csv', 'Jp2k', 'Matrix', 'Openslide', 'Pdf', 'Svg', 'Uhdr', 'Vips'];
sharp.block({ operation: OTHER_LOADERS.map((loader) => `VipsForeignLoad${loader}`) });

const BY_MAGICK = ['HEIC', 'BMP', 'JP2', 'J2K', 'JXL', 'PNM'] as const;

/** With `pages`, the file's other pages may still be readable. */
export type Unopened = Rejection & { pages?: number };

/** One page of a file, within the limits and ready to be read. */
export interface Opened {
  /** How many the file has, counting an animation's frames. */
  pages: number;
  /** Set if the page is drawn, and so has no pixels of its own in the file. */
  drawn?: true;
  exif?: Uint8Array;
  caveat?: string;
  /** Its size with square pixels, if its own are not. */
  squared?: Size;
  /** The image upright, in 8-bit sRGB, on white where it is transparent. */
  image(failOn?: SharpOptions['failOn']): Sharp | Promise<Sharp>;
}

function upright(bytes: Uint8Array, options: SharpOptions): Sharp {
  return sharp(bytes, { autoOrient: true, limitInputPixels: false, ...options, failOn: options.failOn ?? 'none' })
    .flatten({ background: 'white' })
    .toColourspace('srgb');
}

const headers = new WeakMap<Uint8Array, { page: number; header: Promise<Metadata> }>();

/** Asked for to learn whether a task must wait its turn, and again to open the image, but read once. */
export function headerOf(bytes: Uint8Array, page: number): Promise<Metadata> {
  if (headers.get(bytes)?.page !== page)
    headers.set(bytes, { page, header: Promise.try(() => upright(bytes, { page }).metadata()) });
  return headers.get(bytes)!.header;
}

function pastLimits({ width, height }: Size, pages: number): Unopened | undefined {
  if (pages > MOST.pages) return tooLarge(`${pages} pages or frames`, `${MOST.pages}`, 'Save it in parts.');
  if (width * height <= MOST.megapixels * 1e6) return undefined;
  return { ...tooLarge(`${width}×${height} pixels`, `${MOST.megapixels} million`, 'Save it in parts.'), pages };
}

function withOwnChannels(image: Sharp, { format, space, depth }: Metadata, bytes: Uint8Array, page: number): Sharp {
  // libvips packs 8-bit Lab into four bytes. sharp takes the last for transparency, and removeAlpha never returns on it.
  if (space === 'lab' && depth === 'uchar') return image.flatten(false);
  return format === 'tiff' && hasOtherChannels(bytes, page) ? image.flatten(false).removeAlpha() : image;
}

/** Cameras save 10, 12 or 14 bits in 16 without scaling them, which looks black. */
async function brightened(image: Sharp, hasSixteenBits: boolean): Promise<Sharp> {
  if (!hasSixteenBits) return image;
  const { data } = await image.clone().raw({ depth: 'uchar' }).toUint8Array();
  const spare = [6, 4, 2].find((bits) => data.every((value) => value < 256 >> bits));
  return spare ? image.linear(2 ** spare) : image;
}

/** libvips scales 8 and 16 bits, and floats in colour. All else it cuts off. */
function doubtAboutTones({ space, depth }: Metadata): string | undefined {
  return ['uchar', 'ushort'].includes(depth) || ['scrgb', 'lab', 'labs'].includes(space)
    ? undefined
    : 'Its tones have no fixed range, so it may have been read as black or white. Save a copy with 8 or 16 bits.';
}

/** PDFium draws a damaged scan without a word. */
async function damageInScan(scan: Uint8Array): Promise<string | undefined> {
  if (formatOf(scan) !== 'JPEG') return undefined;
  return upright(scan, { failOn: 'warning' })
    .resize(16)
    .raw()
    .toUint8Array()
    .then(() => undefined, damageIn);
}

const ATTACHED = 'The files attached to it were not read. Save them, and add them.';
const XFA = 'It is an XFA form, whose fields were not read. Print it to a PDF in Adobe Reader, and add that.';

async function openPdf(bytes: Uint8Array, index: number): Promise<Opened | Unopened> {
  const { withPdf } = await import('./pdf.ts');
  const opened = await withPdf(bytes, index, ({ pages, attached, dynamic, page }) => {
    const refusal = pastLimits(page?.largest ?? { width: 0, height: 0 }, pages);
    if (refusal || !page) return refusal ?? { ...rejectionFor('PDFium cannot open the page'), pages };
    const scan = page.scan();
    const lost = ['JP2', 'J2K'].includes(formatOf(scan) ?? '') && !page.decodes();
    return { pages, unread: dynamic ? XFA : attached ? ATTACHED : undefined, scan, lost, ...page.draw() };
  });
  if (opened === 'locked')
    return {
      status: 'refused',
      reason: 'It needs a password. Open it with that, and save or print a copy without one.',
    };
  if (opened === 'too intricate')
    return {
      status: 'refused',
      reason: `A page of it is too intricate to draw: it takes over ${MOST.pageMegabytes} MB besides its pictures. Ask its source for the pictures themselves.`,
    };
  if (isRejection(opened)) return opened;
  const { pages, unread, scan, lost, rgba, ...size } = opened;
  const caveat = lost ? damageIn('PDFium cannot decode its scan') : ((await damageInScan(scan)) ?? unread);
  return { pages, caveat, drawn: true, image: () => upright(rgba, { raw: { ...size, channels: 4 } }) };
}

/** Each photo of a face is a page. */
async function openNist(bytes: Uint8Array, page: number): Promise<Opened | Unopened> {
  const photos = facePhotosIn(bytes);
  const photo = photos[page]!;
  const pages = photos.length;
  const opened = isRejection(photo) ? photo : await openImage(photo).catch(rejectionFor);
  return pastLimits({ width: 0, height: 0 }, pages) ?? { ...opened, pages, drawn: true };
}

/** The file's format, if it is one that only ImageMagick reads rightly. */
export function formatForMagick(bytes: Uint8Array, page: number): (typeof BY_MAGICK)[number] | 'TIFF' | undefined {
  const format = formatOf(bytes);
  return format === 'TIFF' && isPlainYCbCr(bytes, page) ? format : BY_MAGICK.find((each) => each === format);
}

export async function openImage(bytes: Uint8Array, page = 0): Promise<Opened | Unopened> {
  const format = formatOf(bytes);
  const rejection = whyNoPicture(format);
  if (rejection) return rejection;
  if (format === 'PDF') return openPdf(bytes, page);
  if (format === 'NIST') return openNist(bytes, page);

  const other = formatForMagick(bytes, page);
  if (other) {
    const { asTiff, sizesIn } = await import('./magick.ts');
    const sizes = sizesIn(bytes, other);
    const refusal = pastLimits(sizes[page]!, sizes.length);
    if (refusal) return refusal;
    const { tiff, exif, depth } = asTiff(bytes, other, page, sizes);
    return {
      pages: sizes.length,
      exif,
      caveat: unreadPartOf(bytes),
      image: (failOn) => brightened(upright(tiff, { failOn }), depth === 16),
    };
  }

  const header = await headerOf(bytes, page);
  const { pages = 1, exif, subifds } = header;
  const caveat = unreadPartOf(bytes, subifds) ?? doubtAboutTones(header);
  const squared = squaredSize(bytes, header, page);
  const image: Opened['image'] = (failOn) =>
    brightened(withOwnChannels(upright(bytes, { page, failOn }), header, bytes, page), header.depth === 'ushort');
  return pastLimits(squared ?? header, pages) ?? { pages, exif, caveat, squared, image };
}

/** For an image that was readable before. */
export function stillReadable<T extends object>(outcome: T | Unopened): T {
  if (isRejection(outcome)) throw new Error(`An image can no longer be read. ${outcome.reason}`);
  return outcome;
}
