import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { decode } from '../../app/imaging/decode.ts';
import { draw, drawPixels } from '../support/drawn.ts';

const faces = [{ person: 1, x: 10, y: 20 }];
const clean = drawPixels(faces);
const image = () => draw(faces);

function difference({ data }: any) {
  return data.reduce((sum, value, i) => sum + Math.abs(value - clean.data[i]), 0) / data.length;
}

test.each([
  ['JPEG', image().jpeg({ quality: 95 })],
  ['progressive JPEG', image().jpeg({ quality: 95, progressive: true })],
  ['PNG', image().png()],
  ['16-bit PNG', image().toColourspace('rgb16').png()],
  ['palette PNG', image().png({ palette: true })],
  ['PNG with alpha', image().ensureAlpha().png()],
  ['PNG in Display P3', image().withIccProfile('p3').png()],
  ['WebP', image().webp({ lossless: true })],
  ['TIFF', image().tiff({ compression: 'lzw' })],
  ['16-bit TIFF', image().toColourspace('rgb16').tiff({ compression: 'deflate' })],
])('%s gives the clean pixels', async (_, saved) => {
  const pixels = await decode(await saved.toBuffer());
  expect(pixels).toMatchObject({ width: clean.width, height: clean.height, caveat: null });
  expect(difference(pixels)).toBeLessThan(2);
});

test.each(['b-w', 'grey16', 'cmyk'])(
  'the colour space %s gives three channels of about the right tone',
  async (space) => {
    const { data }: any = await decode(await image().toColourspace(space).tiff({ compression: 'none' }).toBuffer());
    expect(data).toHaveLength(clean.data.length);
    for (const value of data.subarray(0, 3)) expect(Math.abs(value - clean.data[0])).toBeLessThan(12);
  },
);

// For each EXIF orientation, how the upright picture is stored: mirrored or not, then turned clockwise.
const STORED = {
  1: [false, 0],
  2: [true, 0],
  3: [false, 180],
  4: [true, 180],
  5: [true, 270],
  6: [false, 270],
  7: [true, 90],
  8: [false, 90],
};

test.each(Object.entries(STORED))(
  'EXIF orientation %s comes out upright',
  async (orientation, [mirrored, angle]: any) => {
    const turned = sharp(await image().flop(mirrored).png().toBuffer()).rotate(angle);
    const tagged = sharp(await turned.toBuffer()).withMetadata({ orientation: Number(orientation) });
    for (const format of ['jpeg', 'png', 'webp', 'tiff'] as const) {
      const pixels = await decode(await tagged.clone().toFormat(format, { quality: 95 }).toBuffer());
      expect(pixels).toMatchObject({ width: clean.width });
      expect(difference(pixels)).toBeLessThan(3);
    }
  },
);

test('what is not a whole image of a listed format is named as such', async () => {
  const jpeg = await image().jpeg().toBuffer();
  const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
  const reasons = await Promise.all(
    [Buffer.alloc(0), Buffer.from('text'), svg, jpeg.subarray(0, jpeg.length >> 1)].map(decode),
  );
  expect(reasons).toEqual(
    ['empty', 'not a JPEG', 'not a JPEG', 'damaged or cut off'].map((cause) => ({
      status: 'unreadable',
      reason: expect.stringContaining(cause),
    })),
  );
});

test('of the formats that this sharp reads from bytes, all but the four are refused', async () => {
  const readable = Object.values(sharp.format).filter(({ input }) => input.buffer);
  expect(readable.map(({ id }) => id)).toEqual(['jpeg', 'png', 'webp', 'tiff', 'gif', 'svg', 'heif', 'raw']);
  for (const other of [image().gif(), image().avif()])
    expect(await decode(await other.toBuffer())).toMatchObject({ status: 'unreadable' });
});

test('a worker that starts does not disturb the decoding in another', async () => {
  const bytes = await image().png().toBuffer();
  const statuses = new Set();
  const workers = Array.from({ length: 4 }, () => new Worker(new URL('../../app/imaging/decode.ts', import.meta.url)));
  const ended = Promise.all(workers.map((worker) => once(worker, 'exit'))).then(() => true);
  while (!(await Promise.race([ended, decode(bytes).then((result) => void statuses.add('data' in result))]))) continue;
  expect(statuses).toEqual(new Set([true]));
});

test('damage in the middle of an image is said, and the rest is still read', async () => {
  const jpeg = await image().jpeg({ quality: 95 }).toBuffer();
  const holed = Buffer.concat([jpeg.subarray(0, -600), jpeg.subarray(-200)]);
  expect(await decode(holed)).toMatchObject({ width: clean.width, caveat: expect.stringContaining('may be damaged') });
});

test('too many pixels are refused from the header alone', async () => {
  const jpeg = await image().jpeg().toBuffer();
  jpeg.writeUInt32BE((30_000 << 16) | 40_000, jpeg.indexOf(Buffer.of(0xff, 0xc0)) + 5);
  expect(await decode(jpeg)).toEqual({
    status: 'refused',
    reason: 'It has 40000×30000 pixels; the limit is 120 million.',
  });
});
