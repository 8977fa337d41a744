import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { QUALITY_GROUPS } from '../../app/domain/faces/condition.ts';
import { scoreOf, unit } from '../../app/domain/faces/embeddings.ts';
import { outcomeText } from '../../app/domain/search/outcome-wording.ts';
import { calibrate, carriedOver } from '../../app/domain/statistics/calibration.ts';
import {
  byQualityGroup,
  errorRatesOf,
  probeCalibrationOf,
  rarestRate,
  ratingAmong,
  ratingOf,
} from '../../app/domain/statistics/error-rates.ts';
import { rangeText, rateText } from '../../app/domain/statistics/wording.ts';
import { calibrationSet, crowd } from '../support/made-up-people.ts';
import { noise } from '../support/random.ts';

const measured = calibrationSet(300);
const calibration = { towers: { id: '', spot: '' }, ...calibrate(measured) };
const probeCalibration = probeCalibrationOf(calibration, { group: 'clear' }, 'spot');

function ratesOf(faces, by = probeCalibration): any[] {
  const rating = ratingAmong(faces, by);
  return faces.map((face) => errorRatesOf(face.score, face.group, rating, by));
}

function errorRates(scores, crowds = scores.map(() => 'clear')) {
  return ratesOf(scores.map((score, i) => ({ score, group: crowds[i] })));
}

function leadsAmong(id, spots, by = probeCalibration) {
  const faces = spots.map(({ embedding }) => ({ embedding, score: scoreOf(id.embedding, embedding), group: 'clear' }));
  return ratesOf(faces, by).filter(({ standsOut }) => standsOut).length;
}

const FIRST_RULE = probeCalibrationOf(calibration, { group: 'clear' }, 'spot', 1);

/** Other photos of one person. */
function photosOf({ embedding }, count, stray = 0.06) {
  return Array.from({ length: count }, (_, i) => {
    const change = noise(`photo ${i}`, 128);
    return { embedding: unit(embedding.map((value, at) => value + 1.7 * stray * change[at])) };
  });
}

function scoresOf({ embedding }, spots) {
  return spots.map((spot) => scoreOf(embedding, spot.embedding));
}

const shareUnder = (rates, limit) =>
  rates.filter(({ falseMatchRate }) => falseMatchRate <= limit).length / rates.length;

test.each([0, 0.4])('a stated 1%% holds among other strangers, with kinship %d', (kinship) => {
  const spots = crowd('other spot', 1000, kinship);
  const rates = crowd('other id', 100, kinship).flatMap((id) => errorRates(scoresOf(id, spots)));
  expect(shareUnder(rates, 0.01)).toBeGreaterThan(0.006);
  expect(shareUnder(rates, 0.01)).toBeLessThan(0.014);
});

test('masked strangers who all score higher get their own rates, and leave the clear ones theirs', () => {
  const spots = [...crowd('clear', 700), ...crowd('masked', 300, 0.6)];
  const crowds = spots.map((_, i) => (i < 700 ? 'clear' : 'mask'));
  const rows = crowd('id', 150, 0.4).map((id) => errorRates(scoresOf(id, spots), crowds));
  for (const part of [rows.flatMap((row) => row.slice(0, 700)), rows.flatMap((row) => row.slice(700))]) {
    expect(shareUnder(part, 0.01)).toBeGreaterThan(0.003);
    expect(shareUnder(part, 0.01)).toBeLessThan(0.02);
  }
});

test('one masked face learns the population from the clear ones around it', () => {
  const [id] = crowd('kin id', 1, 0.6);
  const rateAmong = (others) =>
    errorRates([0.4, ...scoresOf(id, others)], ['mask', ...others.map(() => 'clear')])[0].falseMatchRate;
  expect(rateAmong(crowd('kin', 500, 0.6)) / rateAmong(crowd('strangers', 500))).toBeGreaterThan(100);
});

test('within a crowd a higher score never gets a higher rate, and standing out means under 0.05 chance hits', async () => {
  const face = fc.tuple(fc.float({ min: -1, max: 1, noNaN: true }), fc.constantFrom(...QUALITY_GROUPS));
  await fc.assert(
    fc.property(fc.array(face, { minLength: 1, maxLength: 200, size: 'max' }), (faces) => {
      const ranked = faces.toSorted((p, q) => q[0] - p[0]);
      const all = errorRates(
        ranked.map(([score]) => score),
        ranked.map(([, each]) => each),
      );
      for (const name of QUALITY_GROUPS) {
        const own = all.filter((_, i) => ranked[i][1] === name);
        const rates = own.map(({ falseMatchRate }) => falseMatchRate);
        expect(rates).toEqual(rates.toSorted((p, q) => p - q));
        expect(rates.every((each) => each > 0 && each <= 1)).toBe(true);
        expect(own.map(({ standsOut }) => standsOut)).toEqual(
          own.map(({ chanceHits }) => name !== 'unsuitable' && chanceHits < 0.05),
        );
      }
    }),
  );
});

test('nobody stands out against an unsuitable photo', () => {
  const [{ standsOut, falseMatchRate }] = ratesOf(
    [{ score: 0.99, group: 'clear' }],
    probeCalibrationOf(calibration, { group: 'unsuitable' }, 'spot'),
  );
  expect([standsOut, falseMatchRate! < 1e-4]).toEqual([false, true]);
});

test('a person who fills most of the stills still stands out in each', () => {
  const scores = [...Array(150).fill(0.7), ...scoresOf(crowd('a', 1)[0], crowd('b', 50))];
  expect(errorRates(scores).filter(({ standsOut }) => standsOut)).toHaveLength(150);
});

test('a minority that resembles the ID photo makes the rates more cautious', () => {
  const [id] = crowd('kin id', 1, 0.4);
  const majority = scoresOf(id, crowd('majority', 900));
  const rateAmong = (others) => errorRates([0.4, ...majority, ...scoresOf(id, others)])[0].falseMatchRate;
  expect(rateAmong(crowd('minority', 100, 0.5)) / rateAmong(crowd('minority', 100))).toBeGreaterThan(3);
});

test('many frames of one stranger do not make another stand out', () => {
  const frames = Array.from({ length: 500 }, (_, i) => -0.1 + 0.01 * Math.sin(i));
  expect(errorRates([0.2, ...frames])[0].standsOut).toBe(false);
});

test('few faces get a range whose cautious end is the stated rate, and many get none', () => {
  const [few] = errorRates([0.25, 0, 0.1]);
  expect(few.falseMatchRange[1]).toBe(few.falseMatchRate);
  expect(few.falseMatchRange[0]).toBeLessThan(few.falseMatchRate);
  expect(errorRates(scoresOf(crowd('a', 1)[0], crowd('b', 100)))[0].falseMatchRange).toBeNull();
});

test('a small minority that resembles the photo gives fewer false leads than under the first rule', () => {
  const spots = [...crowd('majority', 1000), ...crowd('minority', 40, 0.6)];
  const ids = crowd('kin id', 600, 0.6);
  const [before, now] = [FIRST_RULE, probeCalibration].map(
    (by) => ids.filter((id) => leadsAmong(id, spots, by) > 0).length / ids.length,
  );
  expect(now).toBeLessThan(0.8 * before);
  expect(now).toBeLessThanOrEqual(0.075);
});

test.each([0.7, 0.8])('look-alikes about the ceiling are not chained into one person, with kinship %d', (kinship) => {
  const spots = [...crowd('majority', 1000), ...crowd('minority', 40, kinship)];
  const misled = crowd('kin id', 100, kinship).filter((id) => leadsAmong(id, spots) > 0);
  expect(misled.length).toBeLessThanOrEqual(7);
});

test('a person stands out however often they appear, and never makes a stranger do so', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 5, max: 600 }), (times, strangers) => {
      const [id] = crowd('sought', 1);
      expect(leadsAmong(id, [...photosOf(id, times), ...crowd('others', strangers)])).toBe(times);
    }),
    { numRuns: 15 },
  );
});

test('strangers who all score above the ceiling do not pass for one person, but frames of one person do', () => {
  const [id, ...alike] = crowd('one defect', 40, 1.1);
  expect(Math.min(...scoresOf(id, alike))).toBeGreaterThan(probeCalibration.tables.clear.ceiling);
  expect([leadsAmong(id, alike, FIRST_RULE) > 30, leadsAmong(id, alike)]).toEqual([true, 0]);
  expect(leadsAmong(id, photosOf(photosOf(id, 1)[0], 40, 0.03))).toBe(40);
});

test('a lead must pass what the ID photo scores against itself upside down', () => {
  const [id] = crowd('sought', 1);
  const spots = [...photosOf(id, 1, 0.1), ...crowd('others', 100)];
  const own = scoreOf(id.embedding, spots[0].embedding);
  const leads = (upsideDown) =>
    leadsAmong(id, spots, probeCalibrationOf(calibration, { group: 'clear', upsideDown }, 'spot'));
  expect([leads(0.1), leads(own - 0.1)]).toEqual([1, 0]);
});

test('the bar and the miss rate grow with the search, and only the first rule has a largest one', () => {
  const scores = { ...byQualityGroup([]), mask: Float32Array.from({ length: 5000 }, (_, i) => 0.12 * Math.sin(i)) };
  const among = (faces, by = probeCalibration) =>
    ratingOf(scores, [], by, { clear: 0, mask: faces, sunglasses: 0, poor: 0, unsuitable: 0 }).mask;
  const most = (100 * 0.05) / rarestRate(calibration);
  expect(among(200).missRate).toBeLessThan(among(20_000).missRate);
  expect(among(0.9 * most).threshold).toBeCloseTo(among(0.9 * most, FIRST_RULE).threshold, 6);
  expect(among(1.1 * most, FIRST_RULE)).toMatchObject({ threshold: null, missRate: 1 });
  expect(among(1e6).threshold).toBeGreaterThan(among(most).threshold);
  expect(among(1e9).threshold).toBeGreaterThan(among(1e6).threshold);
});

test('a calibration carried over to a model whose strangers score higher moves with them', () => {
  const { tables } = carriedOver(calibration, calibrationSet(40), calibrationSet(40, { kinship: 0.5 }));
  const before = calibration.tables.clear.clear;
  const after = tables.clear.clear;
  expect(after.typical.median - before.typical.median).toBeGreaterThan(0.08);
  expect(after.ceiling).toBeGreaterThan(before.ceiling);
  expect(carriedOver(calibration, measured, measured).tables.mask.poor).toEqual(calibration.tables.mask.poor);
});

test('wording', () => {
  expect([0.9, 0.012, 0.0000812, 1e-6, 1e-8, null].map((each) => rateText(each, 1e-6))).toEqual([
    'over 1 in 2',
    '1 in 83',
    '1 in 12,000',
    'under 1 in 1,000,000',
    'under 1 in 1,000,000',
    'not known',
  ]);
  expect(rangeText({ falseMatchRate: 0.01, falseMatchRange: [0.001, 0.01] }, 1e-6)).toBe('1 in 100 to 1 in 1,000');
  const outcome = {
    faces: 60,
    standingOut: 0,
    rarestRate: 1e-6,
    unsuitable: 2,
    missRanges: { clear: [0.04, 0.7], mask: [0.31, 0.995] },
    barred: null,
    rule: 2,
    validation: null,
  };
  expect(outcomeText(outcome).detail).toMatch(
    /excludes nobody.*4% to 70% of clear faces and 31% to over 99% of masked faces.*2 faces are too poor/,
  );
  expect(outcomeText({ ...outcome, missRanges: { mask: [0.31, null] } }).detail).toMatch(
    /31% of masked.*can be nearly all/,
  );
  expect(outcomeText({ ...outcome, rule: 1 }).detail).toContain('an earlier rule');
  expect(outcomeText({ ...outcome, barred: 'size' }).detail).toContain('however high a score');
});
