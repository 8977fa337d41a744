// Files as other programs save them: PDFs, ZIP files, videos, and images in the formats that sharp does not write.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import sharp from 'sharp';
import { drawPixels } from './drawn.ts';
import { put, scratch } from './files.ts';

/** @param options ffmpeg's, parted by spaces; the output is a file of that name */
export async function converted(input, options, name, before = '') {
  const folder = scratch();
  const words = (text) => text.split(' ').filter(Boolean);
  const path = typeof input === 'string' ? input : put(folder, 'input', input);
  await promisify(execFile)('ffmpeg', [
    '-v',
    'error',
    ...words(before),
    '-i',
    path,
    ...words(options),
    join(folder, name),
  ]);
  return readFileSync(join(folder, name));
}

export const RATE = 12;

/** A video of drawn faces, 320×160. `facesAt` gives those in view at each second. */
export function filmed(seconds, facesAt, options = '-pix_fmt yuv420p -crf 12 -g 12', name = 'film.mp4') {
  const frames = Array.from({ length: seconds * RATE }, (_, i) => drawPixels(facesAt(i / RATE), { width: 320 }).data);
  return converted(Buffer.concat(frames), options, name, `-f rawvideo -pix_fmt rgb24 -s 320x160 -r ${RATE}`);
}

/** Wraps an H.264 stream that has delimiters and no B-frames as a Dahua recorder does. */
export function asDav(h264: Buffer, timeOf: (frame: number) => Date) {
  const units = h264.toString('latin1').split(/(?=\0\0\0\x01\t)/); // oxlint-disable-line no-control-regex
  return Buffer.concat(
    units.map((unit, i) => {
      const at = timeOf(i);
      const frame = Buffer.alloc(40 + unit.length);
      const fields = [[at.getUTCFullYear() - 2000, 26], [at.getUTCMonth() + 1, 22], [at.getUTCDate(), 17], [at.getUTCHours(), 12], [at.getUTCMinutes(), 6], [at.getUTCSeconds(), 0]]; // prettier-ignore
      frame.write('DHAV');
      frame[4] = unit.includes('\0\0\x01\x67') ? 0xfd : 0xfc;
      frame.writeUInt32LE(i, 8);
      frame.writeUInt32LE(frame.length, 12);
      frame.writeUInt32LE(
        fields.reduce((sum, [value, shift]) => sum + value * 2 ** shift, 0),
        16,
      );
      frame.writeUInt16LE(at.getTime() % 65_536, 20);
      frame.set([8, 0, 0x80, 0, 320 / 8, 160 / 8, 0x81, 0, 8, RATE], 22);
      frame.write(`${unit}dhav`, 32, 'latin1');
      frame.writeUInt32LE(frame.length, frame.length - 4);
      return frame;
    }),
  );
}

const stream = (head, data) => `<< ${head} /Length ${data.length} >>\nstream\n${data}\nendstream`;

/** One JPEG a page, as a scanner writes it. */
export async function pdfOf(
  jpegs: Buffer[],
  { dpi = 300, rotate = 0, claim = undefined as any, inField = false } = {},
) {
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${jpegs.length} /Kids [${jpegs.map((_, i) => `${3 + 3 * i} 0 R`).join(' ')}] >>`,
  ];
  const sizes = new Map(
    await Promise.all([...new Set(jpegs)].map(async (jpeg) => [jpeg, await sharp(jpeg).metadata()] as const)),
  );
  for (const jpeg of jpegs) {
    const { width, height } = sizes.get(jpeg)!;
    const own = objects.length + 1;
    const across = (72 * width) / dpi;
    const down = (72 * height) / dpi;
    const field = `/Annots [<< /Subtype /Widget /FT /Btn /F 4 /Rect [0 0 ${across} ${down}] /AP << /N ${own + 1} 0 R >> >>]`;
    objects.push(
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 ${across} ${down}] /Rotate ${rotate} ${inField ? field : `/Contents ${own + 1} 0 R`} /Resources << /XObject << /I ${own + 2} 0 R >> >> >>`,
      stream(
        inField ? `/Subtype /Form /BBox [0 0 ${across} ${down}] /Resources << /XObject << /I ${own + 2} 0 R >> >>` : '',
        `${across} 0 0 ${down} 0 0 cm /I Do`,
      ),
      stream(
        `/Subtype /Image /Width ${(own === 3 && claim) || width} /Height ${(own === 3 && claim) || height} /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /DCTDecode`,
        jpeg.toString('latin1'),
      ),
    );
  }
  return pdfWith(objects);
}

/** A few kilobytes in which each form draws the next twice, two million in all. They begin in the page or in a pattern. */
export function nestedPdf(within: 'page' | 'pattern' = 'page') {
  const box = '/BBox [0 0 595 842]';
  const drawing = (object) => `/Resources << /XObject << /X ${object} 0 R >> /Pattern << /P 5 0 R >> >>`;
  const forms = Array.from({ length: 21 }, (_, i) =>
    stream(`/Subtype /Form ${box} ${i < 20 ? drawing(7 + i) : ''}`, i < 20 ? '/X Do /X Do' : '0 0 1 1 re f '.repeat(9)),
  );
  return pdfWith([
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Count 1 /Kids [3 0 R] >>',
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R ${drawing(6)} >>`,
    stream('', within === 'page' ? '/X Do' : '/Pattern cs /P scn 0 0 595 842 re f'),
    stream(`/PatternType 1 /PaintType 1 /TilingType 1 ${box} /XStep 595 /YStep 842 ${drawing(6)}`, '/X Do'),
    ...forms,
  ]);
}

function pdfWith(objects: string[]) {
  let body = '%PDF-1.4\n';
  let table = '';
  for (const [i, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${i + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  return Buffer.from(
    `${body}xref\n0 ${size}\n0000000000 65535 f \n${table}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF`,
    'latin1',
  );
}

/** A TIFF of one strip, with tags that sharp cannot write. Each has one or two 16-bit values. */
export function tiffOf(samples, tags: Record<number, number[]>) {
  const strip = Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength);
  const head = Buffer.from('II*\0....');
  const entries = Object.entries({ 256: [1], 257: [1], 258: [8], 273: [8], 279: [strip.length], ...tags });
  const directory = Buffer.alloc(6 + 12 * entries.length);
  directory.writeUInt16LE(entries.length);
  entries.forEach(([tag, [first, second]], i) => {
    directory.writeUInt32LE(Number(tag) + ((first > 0xffff ? 4 : 3) << 16), 2 + 12 * i);
    directory.writeUInt32LE(second === undefined ? 1 : 2, 6 + 12 * i);
    directory.writeUInt32LE(first + ((second ?? 0) << 16), 10 + 12 * i);
  });
  head.writeUInt32LE(8 + strip.length, 4);
  return Buffer.concat([head, strip, directory]);
}

export async function zipOf(files: Record<string, any>, options = {}) {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const [name, bytes] of Object.entries(files))
    await zip.add(name, new Uint8ArrayReader(new Uint8Array(Buffer.from(bytes))), options);
  return Buffer.from(await zip.close());
}
