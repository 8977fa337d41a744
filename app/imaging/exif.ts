// When the camera says that it took a picture.
import { formatOf } from '../domain/shared/file-kinds.ts';
import { statedTime, storedTime } from './stated-time.ts';
import { exifTextIn } from './tiff.ts';

const DATE_TIME_ORIGINAL = 0x9003;
const OFFSET_TIME_ORIGINAL = 0x9011;
/** EXIF data is a TIFF directory, in most formats behind this. */
const PREFIX = 'Exif\0\0';
/** Names the box of a JPEG 2000 file that holds it. */
const JP2_BOX = 'JpgTiffExif->JP2';
const PNG_SIGNATURE_BYTES = 8;
/** A chunk's length, type and checksum. */
const PNG_CHUNK_BYTES = 12;

/** A PNG may keep its EXIF data after its pixels, where libvips does not look. */
function exifChunkIn(png: Buffer): Uint8Array | undefined {
  for (let at = PNG_SIGNATURE_BYTES; at + PNG_CHUNK_BYTES <= png.length; at += PNG_CHUNK_BYTES + png.readUInt32BE(at))
    if (png.toString('latin1', at + 4, at + 8) === 'eXIf') return png.subarray(at + 8);
  return undefined;
}

function exifBoxIn(jp2: Buffer): Uint8Array | undefined {
  const at = jp2.indexOf(JP2_BOX);
  return at < 0 ? undefined : jp2.subarray(at + JP2_BOX.length);
}

function timeIn(exif: Uint8Array | undefined, page = 0): string | null {
  if (!exif) return null;
  const tiff = String.fromCharCode(...exif.subarray(0, PREFIX.length)) === PREFIX ? exif.subarray(PREFIX.length) : exif;
  const time = statedTime(exifTextIn(tiff, page, DATE_TIME_ORIGINAL) + exifTextIn(tiff, page, OFFSET_TIME_ORIGINAL));
  return time && storedTime(time);
}

/** @param exif what the file's decoder found */
export function takenAtIn(bytes: Uint8Array, page: number, exif: Uint8Array | undefined): string | null {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const format = formatOf(file);
  if (format === 'TIFF') return timeIn(file, page);
  if (format === 'PNG') return timeIn(exif ?? exifChunkIn(file));
  return timeIn(format === 'JP2' ? exifBoxIn(file) : exif);
}
