import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { decode, decodeInProportion, preview } from '../../app/imaging/decode.ts';
import { draw, drawPixels } from '../support/drawn.ts';
import { converted, pdfOf, tiffOf } from '../support/media.ts';
import { has } from '../support/real.ts';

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
  ['AVIF', image().avif({ quality: 90, effort: 0 })],
  ['GIF', image().gif()],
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

test.runIf(has.ffmpeg).each([
  ['BMP', '', 'a.bmp'],
  ['BMP with alpha', '-pix_fmt bgra', 'a.bmp'],
  ['BMP whose fourth channel is zero', '-vf format=rgba,lutrgb=a=0 -pix_fmt bgra', 'a.bmp'],
  ['PPM', '', 'a.ppm'],
  ['TIFF in YCbCr', '-pix_fmt yuv444p', 'a.tif'],
  ['16-bit PPM', '-pix_fmt rgb48be', 'a.ppm'],
  ['JPEG 2000', '-c:v jpeg2000 -pred dwt53', 'a.jp2'],
  // The full range, which a newer ffmpeg would narrow again if it knew.
  [
    'JPEG 2000 in YCbCr',
    '-vf scale=out_range=full,format=yuv444p,setparams=range=tv -c:v jpeg2000 -pred dwt53',
    'a.jp2',
  ],
  ['a bare JPEG 2000 code stream, as in a passport chip,', '-c:v jpeg2000 -pred dwt53 -format j2k', 'a.j2k'],
])('%s gives the clean pixels', async (_, options, name) => {
  expect(difference(await decode(await converted(await image().png().toBuffer(), options, name)))).toBeLessThan(1);
});

test.runIf(has.ffmpeg).each(['a.jpg', 'a.png'])('%s, saved from a squeezed video, has square pixels', async (name) => {
  const saved = await converted(await image().png().toBuffer(), '-vf scale=iw/2:ih -q 2', name);
  const pixels = await decodeInProportion(saved);
  expect(pixels).toMatchObject({
    width: clean.width,
    height: clean.height,
    caveat: expect.stringContaining('stretched'),
  });
  expect(difference(pixels)).toBeLessThan(4);
  // Faces that are stored on the file itself must go on finding their pixels.
  expect(await sharp(await preview(saved)).metadata()).toMatchObject({ width: clean.width / 2, height: clean.height });
});

test.each([1, 6])(
  'a fax at half the resolution downwards, with orientation %s, has square pixels',
  async (orientation) => {
    const fax = sharp(await image().png().toBuffer()).resize(100, 50);
    const saved = await fax.withMetadata({ orientation }).tiff({ xres: 8, yres: 4 }).toBuffer();
    expect(await decodeInProportion(saved)).toMatchObject({ width: 100, height: 100 });
  },
);

test.each([72, 200, 600])('a PDF scanned at %s dpi gives the pixels of each scan', async (dpi) => {
  const jpegs = await Promise.all([draw([]), image()].map((each) => each.jpeg({ quality: 95 }).toBuffer()));
  const pixels = await decode(await pdfOf(jpegs, { dpi }), 1);
  expect(pixels).toMatchObject({ width: clean.width, height: clean.height, pages: 2 });
  expect(difference(pixels)).toBeLessThan(2);
});

test('what is not an image is named as such', async () => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>';
  const heads = [
    '',
    'BMW dealers',
    svg,
    '7z\xBC\xAF\x27\x1C',
    '\0\x01\x02',
    '\xFF\xD8\xFF\xE0',
    '%PDF-1.7\n',
    'P6 9 9 255\n',
  ];
  expect(await Promise.all(heads.map((head) => decode(Buffer.from(head, 'latin1'))))).toEqual(
    ['empty', 'text', 'text', 'Unpack it', 'not an image', 'damaged', 'damaged', 'damaged'].map((cause) => ({
      status: 'unreadable',
      reason: expect.stringContaining(cause),
    })),
  );
});

test('a PDF shows the photo in a form field, and says when its scan is damaged', async () => {
  const jpeg = await image().jpeg({ quality: 95 }).toBuffer();
  expect(difference(await decode(await pdfOf([jpeg], { inField: true })))).toBeLessThan(2);
  expect(await decode(await pdfOf([Buffer.from(jpeg).fill(0, jpeg.length - 600)]))).toMatchObject({
    caveat: expect.stringContaining('damaged'),
  });
});

test.each([
  ['/Rotate 0', '/Annots [<< /Subtype /FileAttachment /Rect [0 0 1 1] >>]', 'attached to it'],
  ['/Type /Catalog', '/Type /Catalog /AcroForm << /XFA [] >> /NeedsRendering true', 'XFA form'],
  [/DCTDecode(.*\nstream\n)..../, 'JPXDecode$1\xFF\x4F\xFF\x51', 'damaged'],
])('a PDF with %s changed to %j says what was not read', async (from, to, caveat) => {
  const pdf = (await pdfOf([await image().jpeg().toBuffer()])).toString('latin1');
  expect(await decode(Buffer.from(pdf.replace(from, to), 'latin1'))).toMatchObject({
    caveat: expect.stringContaining(caveat),
  });
});

test('a strip of a photo in a PDF is drawn at its own resolution', async () => {
  const strip = await draw([]).resize(300, 8).jpeg().toBuffer();
  expect(await decode(await pdfOf([strip]))).toMatchObject({ width: 300, height: 8 });
});

test.runIf(has.ffmpeg)('an animated PNG does not pass for a still', async () => {
  const animated = await converted(await image().png().toBuffer(), '-vf loop=2:1', 'a.apng');
  expect(await decode(animated)).toMatchObject({ caveat: expect.stringContaining('only the first frame') });
});

test.each([
  ['20020002', '', expect.stringContaining('only the first view')],
  ['00000000', '', expect.stringContaining('only the first view')],
  ['00000000', 'http://ns.adobe.com/hdr-gain-map/1.0/', null],
  ['00010002', '', null],
])('an MPO file whose second picture has the attributes %s %s', async (attributes, mark, caveat) => {
  const jpeg = await image().jpeg().toBuffer();
  const entries = ['00030000', attributes].map((each) => each.padEnd(32, '0')).join('');
  const index = Buffer.from(`ffe200404d5046004d4d002a000000080001b0020007000000200000001a00000000${entries}`, 'hex');
  expect(
    await decode(Buffer.concat([jpeg.subarray(0, 2), index, jpeg.subarray(2), jpeg, Buffer.from(mark)])),
  ).toMatchObject({ caveat });
});

test.each([0, 7])('a Motion JPEG stream padded by %s bytes does not pass for a photo', async (padding) => {
  const jpeg = Buffer.concat([await image().jpeg().toBuffer(), Buffer.alloc(padding)]);
  const caveats = await Promise.all(
    [2, 9].map(async (frames) => ((await decode(Buffer.concat(Array(frames).fill(jpeg)))) as any).caveat),
  );
  expect(caveats).toEqual([null, expect.stringContaining('Motion JPEG')]);
});

test.each(['jpeg', 'avif'] as const)('a motion photo in %s says that its clip was not read', async (format) => {
  const photo = await image()
    .toFormat(format, { effort: 0 })
    .withExif({ IFD0: { Software: 'ftypmp42' } })
    .toBuffer();
  const motion = Buffer.concat([photo, Buffer.from('\0\0\0\x18mpvd\0\0\0\x10ftypmp42\0\0\0\0')]);
  expect([await decode(photo), await decode(motion)]).toMatchObject([
    { caveat: null },
    { caveat: expect.stringContaining('motion photo') },
  ]);
});

test('a JPEG with its end cut off gives what it has, and says so', async () => {
  const jpeg = await image().jpeg({ quality: 95 }).toBuffer();
  const { data, caveat }: any = await decode(jpeg.subarray(0, -100));
  expect(caveat).toContain('cut off');
  expect(difference({ data: data.subarray(0, data.length * 0.6) })).toBeLessThan(2);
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
  expect(await decode(holed)).toMatchObject({ width: clean.width, caveat: expect.stringContaining('is damaged') });
});

test('too many pixels or pages are refused from the header alone', async () => {
  const jpeg = await image().jpeg().toBuffer();
  jpeg.writeUInt32BE((30_000 << 16) | 40_000, jpeg.indexOf(Buffer.of(0xff, 0xc0)) + 5);
  const small = await image().jpeg().toBuffer();
  const files = [
    jpeg,
    Buffer.concat([Buffer.from('P4 20000 20000\n'), Buffer.alloc(50e6)]),
    await pdfOf([small], { claim: 50_000 }),
    await pdfOf(Array(1001).fill(small)),
  ];
  expect(await Promise.all(files.map((bytes) => decode(bytes)))).toMatchObject(
    ['40000×30000 pixels; the limit is 120 million', '20000×20000 pixels', '50000×50000 pixels', '1001 pages'].map(
      (cause) => ({
        status: 'refused',
        reason: expect.stringContaining(cause),
      }),
    ),
  );
});

const BITS = 258;
const COMPRESSION = 259;
const PHOTOMETRIC = 262;
const SAMPLES = 277;
const EXTRA = 338;
const FORMAT = 339;

test.each([
  ['transparency', [200, 120, 80, 0], { [PHOTOMETRIC]: [2], [EXTRA]: [2] }, [255, 255, 255]],
  ['an infrared channel', [200, 120, 80, 0], { [PHOTOMETRIC]: [2], [EXTRA]: [0] }, [200, 120, 80]],
  ['two extra channels', [200, 120, 80, 255, 0], { [PHOTOMETRIC]: [2], [EXTRA]: [2, 0] }, [200, 120, 80]],
  ['grey and a saved selection', [90, 0], { [PHOTOMETRIC]: [1], [EXTRA]: [0] }, [90, 90, 90]],
  ['8-bit Lab', [128, 0, 0], { [PHOTOMETRIC]: [8] }, [119, 119, 119]],
])('a TIFF with %s gives its colour', async (_, samples, tags, colour) => {
  const { data, caveat }: any = await decode(
    tiffOf(Uint8Array.from(samples), { ...tags, [SAMPLES]: [samples.length] }),
  );
  expect([[...data], caveat]).toEqual([colour, null]);
});

test("a BigTIFF's extra channel is not transparency, on any page", async () => {
  const pages = { width: 1, height: 2, pageHeight: 1, channels: 4 } as const;
  const big = await sharp(Buffer.of(9, 9, 9, 0, 200, 120, 80, 0), { raw: pages })
    .tiff({ bigtiff: true, compression: 'none' })
    .toBuffer();
  big[big.lastIndexOf(Buffer.from('520103000100000000000000', 'hex')) + 12] = 0;
  expect(await Promise.all([0, 1].map(async (page) => [...((await decode(big, page)) as any).data]))).toEqual([
    [255, 255, 255],
    [200, 120, 80],
  ]);
});

test.each([10, 12, 14, 16])('%s bits that are saved in 16 keep their tone', async (bits) => {
  const value = 192 << (bits - 8);
  const files = [
    tiffOf(Uint16Array.of(value), { [BITS]: [16], [PHOTOMETRIC]: [1] }),
    Buffer.concat([Buffer.from('P5 1 1 65535\n'), Buffer.of(value >> 8, 0)]),
  ];
  for (const file of files) expect(Math.abs(((await decode(file)) as any).data[0] - 192)).toBeLessThan(2);
});

test('a TIFF that is compressed in a rare way is not called damaged', async () => {
  expect(await decode(tiffOf(Uint8Array.of(0, 0), { [COMPRESSION]: [34_925], [PHOTOMETRIC]: [1] }))).toEqual({
    status: 'unreadable',
    reason: expect.stringContaining('saved in a rare way'),
  });
});

test('a TIFF whose tones are cut off, or whose one strip is too large, says so', async () => {
  const floats = tiffOf(Float32Array.of(0.5), { [BITS]: [32], [PHOTOMETRIC]: [1], [FORMAT]: [3] });
  expect(await decode(floats)).toMatchObject({ caveat: expect.stringContaining('no fixed range') });
  const strip = deflateSync(Buffer.alloc(8000 * 7000), { level: 0 });
  expect(await decode(tiffOf(strip, { 256: [8000], 257: [7000], [COMPRESSION]: [8], [PHOTOMETRIC]: [1] }))).toEqual({
    status: 'refused',
    reason: expect.stringContaining('Save a copy'),
  });
});

test('an Ultra HDR photo is read as the JPEG that it also is', async () => {
  expect(await decode(await image().withGainMap().jpeg().toBuffer())).toMatchObject({
    width: clean.width,
    caveat: null,
  });
});
