// What libvips does not tell of a TIFF.
const [CLASSIC, EXTRA_SAMPLES, UNSPECIFIED, ENTRY_BYTES] = [42, 338, 0, 12];

/**
 * Whether a page has channels besides its colours and one of transparency, such as a scanner's infrared or a saved
 * selection. libvips takes them all for transparency. Of a BigTIFF, it is not known.
 */
export function hasOtherChannels({ buffer, byteOffset, length }: Uint8Array, page: number): boolean {
  const view = new DataView(buffer, byteOffset, length);
  const little = view.getUint8(0) === 0x49;
  const [short, long] = [(at: number) => view.getUint16(at, little), (at: number) => view.getUint32(at, little)];
  const endOf = (directory: number): number => Math.min(directory + 2 + ENTRY_BYTES * short(directory), length);
  if (short(2) !== CLASSIC) return false;
  let directory = long(4);
  for (let passed = 0; passed < page; passed++) directory = long(endOf(directory));
  for (let at = directory + 2; at + ENTRY_BYTES <= endOf(directory); at += ENTRY_BYTES)
    if (short(at) === EXTRA_SAMPLES) return long(at + 4) > 1 || short(at + 8) === UNSPECIFIED;
  return false;
}
