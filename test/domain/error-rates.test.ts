import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { calibrate } from '../../app/domain/calibration.ts';
import { scoreOf, unit } from '../../app/domain/embeddings.ts';
import { baselineOf, meaningOf, rarestRate } from '../../app/domain/error-rates.ts';
import { outcomeText, rateText } from '../../app/domain/wording.ts';
import { noise } from '../support/random.ts';

const shared = noise('shared', 128);

/** Strangers, who with some `kinship` all look somewhat alike. */
function crowd(name, size, kinship = 0) {
  return Array.from({ length: size }, (_, i) => ({
    person: `${name} ${i}`,
    embedding: unit(noise(`${name} ${i}`, 128).map((value, at) => value + kinship * shared[at])),
  }));
}

const calibration = { towers: { id: '', spot: '' }, ...calibrate(crowd('id', 600), crowd('spot', 2000)) };

function meanings(scores) {
  const baseline = baselineOf(Float32Array.from(scores), calibration);
  return scores.map((score) => meaningOf(score, scores.length, baseline, calibration));
}

function scoresOf({ embedding }, spots) {
  return spots.map((spot) => scoreOf(embedding, spot.embedding));
}

test.each([0, 0.4])('a stated 1%% holds among other strangers, with kinship %d', (kinship) => {
  const spots = crowd('other spot', 1000, kinship);
  const rates = crowd('other id', 100, kinship).flatMap((id) => meanings(scoresOf(id, spots)));
  const observed = rates.filter(({ falseMatchRate }) => falseMatchRate <= 0.01).length / rates.length;
  expect(observed).toBeGreaterThan(0.006);
  expect(observed).toBeLessThan(0.014);
});

test('a higher score never gets a higher rate, and no rate is rarer than the calibration can show', async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.float({ min: -1, max: 1, noNaN: true }), { minLength: 1, maxLength: 200, size: 'max' }),
      (scores) => {
        const rates = meanings(scores.toSorted((p, q) => q - p)).map(({ falseMatchRate }) => falseMatchRate);
        expect(rates).toEqual(rates.toSorted((p, q) => p - q));
        expect(rates[0]).toBeGreaterThanOrEqual(rarestRate(calibration));
        expect(rates.at(-1)).toBeLessThanOrEqual(1);
      },
    ),
  );
});

test('a person who fills most of the stills still stands out in each', () => {
  const scores = [...Array(150).fill(0.7), ...scoresOf(crowd('a', 1)[0], crowd('b', 50))];
  expect(meanings(scores).filter(({ standsOut }) => standsOut)).toHaveLength(150);
});

test('a minority that resembles the ID photo makes the rates more cautious', () => {
  const [id] = crowd('kin id', 1, 0.4);
  const majority = scoresOf(id, crowd('majority', 900));
  const rateAmong = (others) => meanings([0.4, ...majority, ...scoresOf(id, others)])[0].falseMatchRate;
  expect(rateAmong(crowd('minority', 100, 0.5)) / rateAmong(crowd('minority', 100))).toBeGreaterThan(10);
});

test('many frames of one stranger do not make another stand out', () => {
  const frames = Array.from(noise('frames', 500), (value) => -0.1 + 0.01 * value);
  expect(meanings([0.2, ...frames])[0].standsOut).toBe(false);
});

test('with no calibration nothing is claimed', () => {
  expect(meaningOf(0.99, 10, null, null)).toEqual({ falseMatchRate: null, chanceHits: null, standsOut: false });
});

test('wording', () => {
  expect([0.9, 0.012, 0.0000812, 1e-6, null].map((rate) => rateText(rate, 1e-6))).toEqual([
    'over 1 in 2',
    '1 in 83',
    '1 in 12,000',
    'under 1 in 1,000,000',
    'not known',
  ]);
  expect(outcomeText({ faces: 60_000, standingOut: 0, rarestRate: 1e-6 }).detail).toContain('however high a score');
});
