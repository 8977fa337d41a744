// ID documents, formats and videos, with real weights and real faces.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { decode } from '../../app/imaging/decode.ts';
import { searchFiles } from '../../app/services/imports/search-files.ts';
import { openCase } from '../support/imports.ts';
import { converted, pdfOf } from '../support/media.ts';
import { DATA, has } from '../support/real.ts';
import { realSite } from '../support/site.ts';

const neutral = (person) => join(DATA, `london/neutral_front/${person}_03.jpg`);
const smiling = (person) => join(DATA, `london/smiling_front/${person}_08.jpg`);
const blank = (width, height) => sharp({ create: { width, height, channels: 3, background: '#f4f0e6' } });

/** An A4 page at 200 dpi, with a card in its corner. The ghost portrait is nearer the middle than the real one. */
async function page(person, turn = 0) {
  const photo = (side) => sharp(neutral(person)).resize(side);
  const layers = [
    { input: await photo(300).toBuffer(), left: 40, top: 60 },
    { input: await photo(190).greyscale().linear(0.6, 90).toBuffer(), left: 460, top: 420 },
  ];
  return sharp(await blank(1654, 2339).composite(layers).jpeg({ quality: 95 }).toBuffer())
    .rotate(turn)
    .jpeg({ quality: 90 })
    .toBuffer();
}

describe.runIf(has.data && has.ffmpeg)('real evidence', () => {
  test('one face scores as from a clean JPEG however it is saved, and whichever way it lies', async () => {
    const { site, run } = openCase(realSite());
    const path = smiling('001');
    const image = () => sharp(smiling('001'));
    const jpeg = await image().jpeg({ quality: 90 }).toBuffer();
    const still = async (turn) =>
      sharp(
        await blank(1280, 720)
          .composite([{ input: await image().resize(300).toBuffer() }])
          .png()
          .toBuffer(),
      )
        .rotate(turn)
        .jpeg({ quality: 95 })
        .toBuffer();
    const saved = {
      clean: jpeg,
      progressive: image().jpeg({ progressive: true }).toBuffer(),
      cmyk: image().toColourspace('cmyk').jpeg({ quality: 95 }).toBuffer(),
      'cut off': jpeg.subarray(0, jpeg.length * 0.9),
      '16-bit PNG': image().toColourspace('rgb16').png().toBuffer(),
      transparent: image().extend({ left: 99, background: '#0000' }).png().toBuffer(),
      tiff: image().toColourspace('rgb16').tiff({ compression: 'lzw' }).toBuffer(),
      webp: image().webp({ quality: 90 }).toBuffer(),
      avif: image().avif({ effort: 0, quality: 70 }).toBuffer(),
      gif: image().gif({ effort: 1 }).toBuffer(),
      bmp: converted(path, '', 'a.bmp'),
      jp2: converted(path, '-c:v jpeg2000 -pix_fmt rgb24', 'a.jp2'),
      ppm: converted(path, '-pix_fmt rgb24', 'a.ppm'),
      pgm: converted(path, '', 'a.pgm'),
      pdf: pdfOf([jpeg], { rotate: 90 }),
      exif: sharp(await image().rotate(270).png().toBuffer())
        .withMetadata({ orientation: 6 })
        .jpeg()
        .toBuffer(),
      ...Object.fromEntries([90, 180, 270].map((turn) => [`turned ${turn}`, still(turn)])),
    };
    const stills = await Promise.all(Object.entries(saved).map(async ([name, bytes]) => site.put(name, await bytes)));
    const { candidates } = await run(searchFiles, {
      photo: neutral('001'),
      stills: { paths: stills },
      caseName: 'Case',
      top: 99,
    });
    const { score } = candidates.find(({ file }) => file === stills[0])!;
    expect(candidates.map(({ file }) => file).toSorted()).toEqual(stills.toSorted());
    // Grey has lost the colours, and the turned stills some size.
    const apart = candidates.filter(
      (each) => Math.abs(each.score - score) > (/pgm|turned/.test(each.file) ? 0.1 : 0.05),
    );
    expect(apart).toEqual([]);
  });

  test('each image of a HEIC is a page, in its own colours', async () => {
    const bytes = readFileSync(join(DATA, 'formats/libheif/example.heic'));
    const [river, palace]: any[] = await Promise.all([0, 1].map((number) => decode(bytes, number)));
    expect(river).toMatchObject({ width: 1280, height: 854, pages: 2, caveat: null });
    const at = ({ data }, x, y) => [0, 1, 2].map((channel) => data[3 * (1280 * y + x) + channel]);
    const [red, green, blue] = at(river, 1100, 30);
    expect([red < green, green < blue, at(palace, 1100, 30).join() === [red, green, blue].join()]).toEqual([
      true,
      true,
      false,
    ]);
  });

  test('every page of a scan gives its portrait, not its ghost, whichever way it lies', async () => {
    const { site, run, ids, bring, faces } = openCase(realSite());
    const people = ['002', '003', '004', '005'];
    const pages = await Promise.all(people.map((person, i) => page(person, 90 * i)));
    const empty = await blank(400, 600).jpeg().toBuffer();
    const tiff = await sharp([neutral('006'), neutral('007')], { join: { animated: true } })
      .tiff()
      .toBuffer();
    const scan = site.put('scan.pdf', await pdfOf([empty, ...pages], { dpi: 200 }));
    expect(await bring([scan, site.put('two.tif', tiff)], { galleryId: ids })).toMatchObject([
      { status: 'ok', reason: expect.stringMatching(/^For searching, \d faces were turned upright\. [^.]*\.$/) },
      { status: 'ok', faces: 2, reason: null },
    ]);
    expect(faces(ids).map((face) => [face.page, face.undecided, Math.max(...face.box.slice(2)) > 105])).toEqual(
      [2, 3, 4, 5, 1, 2].map((number) => [number, false, true]),
    );

    const { candidates } = await run(searchFiles, {
      photo: smiling('004'),
      stills: { paths: [scan] },
      caseName: 'Case',
      top: 1,
    });
    expect(candidates).toMatchObject([{ file: scan, page: 4, standsOut: true }]);
    const { pairs, conditions } = await site.json('compare', scan, smiling('002'));
    expect([pairs[0].score > 0.6, Math.round(conditions[0].eyeDistance / 8)]).toEqual([
      true,
      Math.round(faces(ids)[0].condition.eyeDistance / 8),
    ]);
  });

  test('each real clip gives one track, which a frame of the other clip finds', async () => {
    const { site, run } = openCase(realSite());
    const stills = [join(DATA, 'video/book.mkv'), ...['001', '002', '003'].map(smiling), join(DATA, 'video/walk.mp4')];
    const photo = site.put('frame.png', await converted(stills[4], '-ss 1.5 -frames:v 1', 'a.png'));
    const { candidates } = await run(searchFiles, { photo, stills: { paths: stills }, caseName: 'Case', top: 9 });
    expect(candidates.map(({ track, standsOut }) => [(track?.sightings ?? 0) >= 9, standsOut])).toEqual(
      [true, true, false, false, false].map((is) => [is, is]),
    );
  });
});
