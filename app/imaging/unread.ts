// Files that hold more pictures than their decoder gives.
import { formatOf } from '../domain/formats.ts';

/** A photo can carry a few more pictures after its own, such as a preview and a depth map. */
const MOST_JPEGS_IN_A_PHOTO = 8;
const END_AND_START = Buffer.from('ffd9ffd8', 'hex');

function isMotionJpeg(bytes: Buffer): boolean {
  let at = 0;
  for (let seen = 0; seen < MOST_JPEGS_IN_A_PHOTO && at >= 0; seen++) at = bytes.indexOf(END_AND_START, at + 1);
  return at >= 0;
}

/** A motion photo ends with a whole MP4 file, whose first box is a short one of the type `ftyp`. */
function hasClip(bytes: Buffer): boolean {
  for (let at = 4; (at = bytes.indexOf('ftyp', at + 4)) >= 0;) if (bytes.readUInt32BE(at - 4) < 256) return true;
  return false;
}

/** @param subImages how many a TIFF has under its page */
export function unreadPartOf({ buffer, byteOffset, length }: Uint8Array, subImages = 0): string | undefined {
  const bytes = Buffer.from(buffer, byteOffset, length);
  const format = formatOf(bytes);
  if (format === 'JPEG' && isMotionJpeg(bytes))
    return 'It is a bare Motion JPEG stream, of which only the first frame was read. Export it as AVI or MP4.';
  if ((format === 'JPEG' || format === 'HEIC' || format === 'AVIF') && hasClip(bytes))
    return 'It is a motion photo, whose clip was not read. Export the clip as a video, and add that.';
  if (format === 'PNG' && bytes.subarray(0, bytes.indexOf('IDAT')).includes('\0\0\0\bacTL'))
    return 'It is an animated PNG, of which only the first frame was read. Save it as GIF or MP4.';
  if (subImages > 0) return 'If it is a camera’s RAW file, only its preview was read. Develop it to JPEG or TIFF.';
  return undefined;
}
