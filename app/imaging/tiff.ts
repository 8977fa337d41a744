// What libvips does not tell of a TIFF, or of the TIFF directory inside another file.
const BIG = 43;
const RATIONAL = 5;
/** The bytes in a value, by type: BYTE, ASCII, SHORT, LONG, RATIONAL, UNDEFINED, IFD, LONG8 and IFD8. */
const SIZES: Partial<Record<number, number>> = { 1: 1, 2: 1, 3: 2, 4: 4, [RATIONAL]: 8, 7: 1, 13: 4, 16: 8, 18: 8 };
const EXIF_DIRECTORY = 34_665;
const MOST_VALUES = 256;
const EXTRA_SAMPLES = 338;
const UNSPECIFIED = 0;
const COMPRESSION = 259;
const JPEG = 7;
const PHOTOMETRIC = 262;
const YCBCR = 6;
const SUBSAMPLING = 530;

/**
 * A tag's first values on one page. None where it is absent or cut off.
 * @param first where the directory of page 0 lies, if not where the header says
 */
export function tagIn({ buffer, byteOffset, length }: Uint8Array, page: number, tag: number, first?: number): number[] {
  const view = new DataView(buffer, byteOffset, length);
  function read(at: number, size: number): number {
    if (at + size > length) return NaN;
    const little = view.getUint8(0) === 0x49;
    if (size === 8) return Number(view.getBigUint64(at, little));
    return size === 4 ? view.getUint32(at, little) : size === 2 ? view.getUint16(at, little) : view.getUint8(at);
  }
  const [word, counter, entry] = read(2, 2) === BIG ? [8, 8, 20] : [4, 2, 12];
  const endOf = (directory: number): number => Math.min(directory + counter + entry * read(directory, counter), length);
  let directory = first ?? read(word, word);
  for (let passed = 0; passed < page; passed++) directory = read(endOf(directory), word);
  for (let at = directory + counter; at + entry <= endOf(directory); at += entry) {
    if (read(at, 2) !== tag) continue;
    const type = read(at + 2, 2);
    const count = read(at + 4, word);
    const field = at + 4 + word;
    const size = SIZES[type] ?? 0;
    const start = size * count > word ? read(field, word) : field;
    return Array.from({ length: size && Math.min(count, MOST_VALUES) }, (_, i) => start + size * i)
      .filter((place) => place + size <= length)
      .map((place) => (type === RATIONAL ? read(place, 4) / read(place + 4, 4) : read(place, size)));
  }
  return [];
}

/** The text of a tag in a page's EXIF directory, or in the page's own, where TIFF/EP has it. Empty if there is none. */
export function exifTextIn(bytes: Uint8Array, page: number, tag: number): string {
  const inExif = tagIn(bytes, page, EXIF_DIRECTORY)
    .slice(0, 1)
    .flatMap((directory) => tagIn(bytes, 0, tag, directory));
  return String.fromCharCode(...(inExif.length > 0 ? inExif : tagIn(bytes, page, tag))).split('\0')[0]!;
}

/**
 * Whether a page has channels besides its colours and one of transparency, such as a scanner's infrared or a saved
 * selection. libvips takes them all for transparency.
 */
export function hasOtherChannels(bytes: Uint8Array, page: number): boolean {
  const extra = tagIn(bytes, page, EXTRA_SAMPLES);
  return extra.length > 1 || extra[0] === UNSPECIFIED;
}

/** libvips takes YCbCr for RGB, unless it is subsampled or in JPEG. */
export function isPlainYCbCr(bytes: Uint8Array, page: number): boolean {
  const value = (tag: number): string => tagIn(bytes, page, tag).join();
  return value(PHOTOMETRIC) === `${YCBCR}` && value(COMPRESSION) !== `${JPEG}` && value(SUBSAMPLING) === '1,1';
}
