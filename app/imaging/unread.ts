// Files that hold more pictures than their decoder gives.
import { formatOf } from '../domain/shared/file-kinds.ts';
import { tagIn } from './tiff.ts';

/** A photo can carry a few more pictures after its own, such as a preview and a depth map. */
const MOST_JPEGS_IN_A_PHOTO = 8;
const START = Buffer.from('ffd8ff', 'hex');
const END = Buffer.from('ffd9', 'hex');
/** Between two frames, a recorder may put padding or a header. */
const MOST_BYTES_BETWEEN_FRAMES = 512;
const MP_ENTRIES = 0xb002;
const MP_ENTRY_BYTES = 16;
const MULTI_FRAME = 2;
/** In the metadata of Adobe's and Google's gain maps, of ISO's, of Apple's maps, and of Google's depth maps. */
const MARKS_OF_MAPS = ['/hdr-gain-map/', 'iso:ts:21496', 'AuxiliaryImageType', 'ns.google.com/photos/'];

function isMotionJpeg(bytes: Buffer): boolean {
  let seen = 1;
  for (let at = 0; seen <= MOST_JPEGS_IN_A_PHOTO && (at = bytes.indexOf(START, at + 1)) >= 0;)
    if (bytes.subarray(Math.max(0, at - MOST_BYTES_BETWEEN_FRAMES), at).includes(END)) seen++;
  return seen > MOST_JPEGS_IN_A_PHOTO;
}

/** An MPO file lists its pictures with their type. One with none is another view, unless it is a gain map or a depth map. */
function hasOtherViews(bytes: Buffer): boolean {
  const at = bytes.indexOf('MPF\0');
  if (at < 0) return false;
  const entries = Buffer.from(tagIn(bytes.subarray(at + 4), 0, MP_ENTRIES));
  const littleEndian = bytes.toString('latin1', at + 4, at + 6) === 'II';
  const types: number[] = [];
  for (let entry = MP_ENTRY_BYTES; entry + MP_ENTRY_BYTES <= entries.length; entry += MP_ENTRY_BYTES)
    types.push(littleEndian ? entries.readUIntLE(entry, 3) : entries.readUIntBE(entry + 1, 3));
  const hasMaps = (): boolean => MARKS_OF_MAPS.some((mark) => bytes.includes(mark));
  return types.some((type) => type >> 16 === MULTI_FRAME) || (types.includes(0) && !hasMaps());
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
  if (format === 'JPEG' && hasOtherViews(bytes))
    return 'It is an MPO file, of which only the first view was read. Save the others as JPEG, and add them.';
  if ((format === 'JPEG' || format === 'HEIC' || format === 'AVIF') && hasClip(bytes))
    return 'It is a motion photo, whose clip was not read. Export the clip as a video, and add that.';
  if (format === 'PNG' && bytes.subarray(0, bytes.indexOf('IDAT')).includes('\0\0\0\bacTL'))
    return 'It is an animated PNG, of which only the first frame was read. Save it as GIF or MP4.';
  if (subImages > 0) return 'If it is a camera’s RAW file, only its preview was read. Develop it to JPEG or TIFF.';
  return undefined;
}
