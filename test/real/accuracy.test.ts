import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DATA, has, ROOT } from '../support/real.ts';
import { realSite } from '../support/site.ts';

const person = (file) => basename(file).slice(0, 3);

describe.runIf(has.data)('y1 with the default detector', () => {
  test('reaches 99.25% on LFW', async () => {
    const result = await realSite().json('evaluate', '--protocol', 'lfw', join(DATA, 'lfw'));
    expect(result).toMatchObject({ model: 'y1', pairs: 6000 });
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
    const [listed, crossed] = [await evaluate('mfr2'), await evaluate('mfr2-masked')];
    expect([listed.pairs, Object.keys(listed.tarAtFar), crossed.pairs]).toEqual([848, ['0.01'], 98 * 171]);
    expect(listed.accuracy).toBeGreaterThan(0.9);
    expect(crossed.tarAtFar['0.001']).toBeGreaterThan(0.7);
  });

  test('has the calibration that calibrating gives', async () => {
    const { file } = await realSite().json('calibrate', join(DATA, 'lfw'), '--exclude', join(DATA, 'mfr2'));
    const [made, shipped] = [file, join(ROOT, 'models/calibrations/y1.json')].map((path) =>
      JSON.parse(readFileSync(path, 'utf8')),
    );
    expect([made.towers, made.data.people]).toEqual([shipped.towers, shipped.data.people]);
    // Another processor rounds differently, which can move a face across a detector's threshold.
    const numbers = ({ ceiling, cautious, mildest, tail }) =>
      [ceiling, cautious, mildest, tail]
        .flat(2)
        .flatMap((each) => (typeof each === 'number' ? each : Object.values<number>(each)));
    expect(numbers(made)).toEqual(numbers(shipped).map((value) => expect.closeTo(value, value > 1 ? 1 : 2)));
  });
});
