import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { PROTOCOLS } from '../../app/formats/datasets/protocols.ts';
import { DATA, has, ROOT } from '../support/real.ts';
import { realSite } from '../support/site.ts';

const person = (file) => basename(file).slice(0, 3);

describe.runIf(has.data)('the default model', () => {
  test('reaches 99.25% on LFW', { timeout: 900_000 }, async () => {
    const result = await realSite().json('evaluate', '--protocol', 'lfw', join(DATA, 'lfw'));
    console.log('LFW:', result.accuracy, result.standardError, result.tarAtFar);
    expect(result).toMatchObject({ model: 'sface-2021-adapted-8bit', pairs: 6000 });
    expect(result.accuracy).toBeGreaterThanOrEqual(0.9925);
    expect(result.tarAtFar['0.001']).toBeGreaterThan(0.98);
  });

  test('ranks the smiling photo first for all 102 London ID photos, and rates strangers honestly', async () => {
    const { pairs } = await realSite().json(
      'compare',
      join(DATA, 'london/neutral_front'),
      join(DATA, 'london/smiling_front'),
    );
    const firsts = [...Map.groupBy<string, any>(pairs, ({ id }) => id).values()].map(
      (row) => row.toSorted((p, q) => q.score - p.score)[0],
    );
    expect(firsts.filter(({ id, spot }) => person(id) === person(spot))).toHaveLength(102);
    const strangers = pairs.filter(({ id, spot }) => person(id) !== person(spot));
    expect(strangers.filter(({ falseMatchRate }) => falseMatchRate <= 0.001).length / strangers.length).toBeLessThan(
      0.002,
    );
  });

  test("measures MFR2's real masks, by its pairs and by every unmasked photo against every masked one", async () => {
    const evaluate = (protocol) => realSite().json('evaluate', '--protocol', protocol, join(DATA, 'mfr2'));
    const listed = await evaluate('mfr2');
    const crossed = await evaluate('mfr2-masked');
    expect([listed.pairs, Object.keys(listed.tarAtFar), crossed.pairs]).toEqual([848, ['0.01'], 98 * 171]);
    expect(listed.accuracy).toBeGreaterThan(0.9);
    const stock = await realSite().json('--model', 'y1', 'evaluate', '--protocol', 'mfr2-masked', join(DATA, 'mfr2'));
    expect(crossed).toMatchObject({ model: 'sface-2021-adapted-8bit', trainedOn: 0 });
    expect(crossed.tarAtFar['0.001']).toBeGreaterThanOrEqual(0.95);
    expect((1 - crossed.tarAtFar['0.001']) / (1 - stock.tarAtFar['0.001'])).toBeLessThan(0.75);
  });

  test("tells MFR2's real masks from bare faces, and flags what is too poor to compare", async () => {
    const { json, put } = realSite();
    const { id, spot } = await PROTOCOLS['mfr2-masked'](join(DATA, 'mfr2'));
    const { conditions } = await json('compare', id[0].file, join(DATA, 'mfr2'));
    const seen = (photos, covering) =>
      photos.filter(({ file }) => conditions.find((each) => each.file === file)?.covering === covering).length /
      photos.length;
    expect(Math.min(seen(id, 'clear'), seen(spot, 'mask'))).toBeGreaterThan(0.9);

    const portrait = join(DATA, 'london/neutral_front/001_03.jpg');
    put('stills/sharp.png', await sharp(portrait).resize(300).png().toBuffer());
    put('stills/blurred.png', await sharp(portrait).blur(20).png().toBuffer());
    const { candidates, unsuitable } = await json('search', portrait, 'stills');
    expect([unsuitable, candidates]).toMatchObject([
      1,
      [{ standsOut: true }, { standsOut: false, unsuitable: true, score: expect.any(Number) }],
    ]);
    expect((await json('search', portrait, 'stills', '--suitable')).candidates).toEqual(candidates.slice(0, 1));
  });

  test('has a calibration of its own, made with its very towers', async () => {
    const { calibration, towers } = await realSite()
      .open()
      .run(({ models }) => models.model());
    expect(calibration.towers).toEqual({ id: towers.id.key, spot: towers.spot.key });
    expect(calibration.data.people).toBeGreaterThanOrEqual(200);
  });

  // On y1, which takes a third of SFace's time through the same code.
  test('stands beside y1, whose calibration is what calibrating gives on people that it was not trained on', async () => {
    const { file } = await realSite().json(
      '--model',
      'y1-adapted-8bit',
      'calibrate',
      join(DATA, 'lfw'),
      '--exclude',
      join(DATA, 'mfr2'),
    );
    const [made, shipped] = [file, join(ROOT, 'models/calibrations/y1-adapted-8bit.json')].map((path) =>
      JSON.parse(readFileSync(path, 'utf8')),
    );
    expect([made.towers, made.data.people]).toEqual([shipped.towers, shipped.data.people]);
    const tablesOf = ({ tables, footage }) =>
      [tables, footage].flatMap(Object.values).flatMap((row) => Object.values<any>(row));
    // Every table reaches the same rates, down to its rarest.
    const rates = (calibration) => tablesOf(calibration).map(({ tail }) => tail.map(([, rate]) => rate));
    expect(rates(made)).toEqual(rates(shipped));
    // Another processor rounds differently, which can move a face across a detector's threshold.
    const numbers = (calibration) =>
      tablesOf(calibration).flatMap(({ ceiling, typical, cautious, tail }) => [
        ceiling,
        ...Object.values<number>(typical),
        ...Object.values<number>(cautious),
        ...tail.slice(1).map(([score]) => score),
      ]);
    expect(numbers(made)).toEqual(numbers(shipped).map((value) => expect.closeTo(value, value > 1 ? 1 : 2)));
  });
});
