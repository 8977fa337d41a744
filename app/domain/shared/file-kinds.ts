// What a file is, by its first bytes, and how much of it Likeness takes.
import type { Rejection } from './receipts.ts';

export const MOST = {
  megapixels: 120,
  pictureMegabytes: 250,
  pages: 1000,
  /** What reading a page may take in PDFium or ImageMagick, besides its file and its pixels. */
  pageMegabytes: 256,
  /** For one page in WebAssembly. */
  decodingSeconds: 300,
  videoGigabytes: 200,
  videoMegapixels: 40,
  archiveDepth: 5,
  archiveEntries: 200_000,
  /** Unpacked size over packed size, through all levels. The outermost may unpack to `freelyUnpackedMegabytes` anyway. */
  archiveExpansion: 200,
  freelyUnpackedMegabytes: 100,
  /** Of a CSV file. */
  sheetMegabytes: 40,
  /** Of a workbook, unpacked and without its pictures. */
  sheetXmlMegabytes: 80,
  sheetRows: 100_000,
  sheetColumns: 200,
  sheetCellCharacters: 10_000,
};

export const HEAD_BYTES = 512;

/** Each is matched against the first bytes, read as Latin-1. The first that fits counts. Videos are left to ffmpeg. */
/* oxlint-disable no-control-regex */
const SIGNATURES = [
  ['JPEG', /^\xFF\xD8\xFF/],
  ['PNG', /^\x89PNG/],
  ['WEBP', /^RIFF....WEBP/s],
  ['RAW', /^(....ftypcrx |FUJIFILMCCD-RAW|II(RO|RS|U\0|\*\0....CR|\x1A\0\0\0HEAPCCDR)|MMOR|FOVb|\0MRM)/s],
  ['TIFF', /^(II[*+]\0|MM\0[*+])/],
  ['GIF', /^GIF8[79]a/],
  ['AVIF', /^....ftyp(avif|mif1(....){1,6}?avif)/s],
  ['HEIC', /^....ftyp(hei[cxms]|mif1)/s],
  ['BMP', /^BM.{12}[\f(48@l|]\0\0\0/s],
  ['JP2', /^\0\0\0\fjP {2}/],
  ['J2K', /^\xFF\x4F\xFF\x51/],
  ['JXL', /^(\xFF\n|\0\0\0\fJXL )/],
  ['NIST', /^1\.0*1:\d+\x1D1\.0*2:/],
  ['PNM', /^P[1-6]\s+[#\d]/],
  ['ZIP', /^PK(\x03\x04|\x05\x06|\x07\x08)/],
  ['PDF', /^[^\0]*?%PDF-\d/],
  ['other archive', /^(Rar!|7z\xBC\xAF|\x1F\x8B|BZh|\xFD7zXZ|.{257}ustar)/s],
  ['old Office', /^\xD0\xCF\x11\xE0/],
  ['metafile', /^(\x01\0\0\0.{36} EMF|\xD7\xCD\xC6\x9A|[\x01\x02]\0\t\0\0\x03)/s],
  ['Photoshop', /^8BPS\0[\x01\x02]/],
  ['JPEG XR', /^II\xBC[\0\x01]/],
  ['DICOM', /^.{128}DICM/s],
  ['WSQ', /^\xFF\xA0\xFF/],
  ['sound', /^(ID3[\x02-\x04]\0|fLaC|RIFF....WAVE|#!AMR)/s],
  ['NIST in XML', /^[^\0]*<(\w+:)?NISTBiometricInformationExchangePackage/],
  ['AppleDouble', /^\0\x05\x16\x07/],
  ['empty', /^$/],
  ['text', /^(\xFF\xFE|[^\0-\x08\x0E-\x1A]+$)/],
] as const;
/* oxlint-enable no-control-regex */

export type Format = (typeof SIGNATURES)[number][0];

/** All else that is not known by its signature may be a video. */
export function formatOf(bytes: Uint8Array): Format | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, HEAD_BYTES));
  return SIGNATURES.find(([, signature]) => signature.test(head))?.[0];
}

export const EXPORT_AGAIN =
  'If it is in a recorder’s own format, open it in that recorder’s player and export it again as MP4 or AVI, at full size and without encryption.';

const SAVE_A_COPY = 'Open it in its own program, save a copy as PNG or JPEG, and add that.';

const NO_PICTURE: Partial<Record<Format, string>> = {
  empty: 'The file is empty.',
  text: 'It is text, not a picture or a video. If it is an e-mail or a document, save its pictures, and add those.',
  ZIP: 'It is a ZIP file, which only an import or a search opens.',
  'other archive': 'Of archives, only ZIP is read. Unpack it, and add the folder.',
  'old Office': 'It is an Office document or an e-mail. Save it as a PDF, or save its pictures, and add those.',
  RAW: 'It is a camera’s RAW file. Develop it to JPEG or TIFF, and add that.',
  metafile:
    'It is a Windows metafile (EMF or WMF), as Word makes of a pasted picture. Save the picture as PNG, or the document as a PDF, and add that.',
  Photoshop: `It is a Photoshop file. ${SAVE_A_COPY}`,
  'JPEG XR': `It is a JPEG XR picture. ${SAVE_A_COPY}`,
  DICOM: `It is a medical DICOM file. ${SAVE_A_COPY}`,
  WSQ: 'It is a fingerprint in WSQ, not a photo.',
  sound: 'It is a sound recording, not a picture or a video.',
  'NIST in XML':
    'It is an ANSI/NIST record in XML, and only the traditional encoding is read. Export it in that, or save its photos.',
  AppleDouble: 'It is a macOS resource file, not a picture.',
};

/** Why a file of this format gives no picture, if it does not. */
export function whyNoPicture(format: Format | undefined): Rejection | undefined {
  const reason = format
    ? NO_PICTURE[format]
    : 'It is not an image or a PDF. If it is a picture, save a copy as JPEG or PNG. Only stills can be videos.';
  return reason === undefined ? undefined : { status: 'unreadable', reason };
}

export function tooLarge(what: string, limit: string, advice: string): Rejection {
  return { status: 'refused', reason: `It has ${what}; the limit is ${limit}. ${advice}` };
}

export const SYSTEM_FILE: Rejection = {
  status: 'unreadable',
  reason: 'Windows or macOS made it for its own use. It is no picture, and nothing is missing.',
};

/** By its name alone, so it only explains a file that could not be read. */
export function isSystemFile(path: string): boolean {
  return /(^|[/\\])(\._[^/\\]*|\.DS_Store|(eh)?thumbs\.db|desktop\.ini)$/i.test(path);
}

/** Why a file is not worth copying or sending at all. A ZIP file has limits of its own. */
export function tooLargeToImport({ size, format }: { size: number; format?: Format }): Rejection | undefined {
  if (format === 'ZIP' || size <= MOST.videoGigabytes * 1e9) return undefined;
  return tooLarge(`${Math.ceil(size / 1e6)} MB`, `${MOST.videoGigabytes} GB`, 'Export it in parts.');
}

/** By its ending, since a workbook is a ZIP file and a CSV file is text. */
export function isSheetName(name: string): boolean {
  return /\.(csv|tsv|xlsx)$/i.test(name);
}
