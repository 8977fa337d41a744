import * as fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { decode } from '../../app/imaging/decode.ts';
import { facePhotosIn } from '../../app/imaging/nist.ts';
import { draw, drawPixels, photoOf } from '../support/drawn.ts';
import { photo, tagged, transaction } from '../support/nist.ts';

const FINGERPRINT: [number, Buffer] = [4, Buffer.from('0000000c1c1d1e1f31302e39', 'hex')];

test('each photo of a face in an ANSI/NIST record is a page, past its other records', async () => {
  const record = transaction(
    [2, tagged(2, { 2: '00' })],
    FINGERPRINT,
    photo('TATTOO', await photoOf(9)),
    photo('FACE', await photoOf(1)),
    photo('FACE', await draw([], { width: 100 }).jpeg().toBuffer()),
    photo('FACE', Buffer.alloc(300, 90)),
  );
  const [first, second, third]: any[] = await Promise.all([0, 1, 2].map((page) => decode(record, page)));
  expect(Buffer.from(first.data).equals(drawPixels([{ person: 1 }]).data)).toBe(true);
  expect([first.pages, second.width, third.reason]).toEqual([3, 100, expect.stringContaining('not in JPEG')]);
  expect(await decode(transaction(FINGERPRINT))).toMatchObject({
    reason: expect.stringContaining('no photo of a face'),
  });
});

test('a record that is cut off anywhere says so, and keeps the photos before the cut', async () => {
  const first = photo('FACE', await photoOf(1));
  const record = transaction(first, FINGERPRINT, first);
  await fc.assert(
    fc.property(fc.integer({ min: 30, max: record.length - 1 }), (length) => {
      const photos = facePhotosIn(record.subarray(0, length));
      expect(photos.at(-1)).toMatchObject({ reason: expect.stringContaining('cut off') });
      expect(photos.length).toBe(length >= record.length - first[1].length - 12 ? 2 : 1);
    }),
  );
});

test('JPEG XL gives its pixels', async () => {
  await import('../../app/imaging/magick.ts');
  const { ImageMagick, MagickFormat } = await import('@imagemagick/magick-wasm');
  const jxl = ImageMagick.read(await photoOf(1), (image) => {
    image.quality = 100;
    return image.write(MagickFormat.Jxl, (data) => data.slice());
  });
  const { data }: any = await decode(jxl);
  expect(
    Buffer.from(data).equals(
      await sharp(await photoOf(1))
        .raw()
        .toBuffer(),
    ),
  ).toBe(true);
});

test.each([
  ['Windows metafile', `\x01\0\0\0${'\0'.repeat(36)} EMF`],
  ['Windows metafile', '\xD7\xCD\xC6\x9A'],
  ['RAW', '\0\0\0\x18ftypcrx '],
  ['RAW', 'II*\0\x10\0\0\0CR\x02\0'],
  ['RAW', 'FUJIFILMCCD-RAW 0201'],
  ['RAW', 'IIU\0'],
  ['Photoshop', '8BPS\0\x01'],
  ['DICOM', `${'\0'.repeat(128)}DICM`],
  ['fingerprint', '\xFF\xA0\xFF\xA8'],
  ['sound', 'RIFF\0\0\0\0WAVEfmt '],
  ['XML', '<?xml version="1.0"?><itl:NISTBiometricInformationExchangePackage>'],
])('what stays unread is named: %s', async (name, head) => {
  const bytes = Buffer.from(head.padEnd(600, '\0'), 'latin1');
  expect(await decode(bytes)).toMatchObject({ status: 'unreadable', reason: expect.stringContaining(name) });
});
