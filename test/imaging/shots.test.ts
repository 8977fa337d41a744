import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Shots, SMALL } from '../../app/imaging/video/shots.ts';
import { noise } from '../support/random.ts';

const PIXELS = SMALL.width * SMALL.height;
const GRAIN = noise('grain', 2 * PIXELS);

/** A patch of its own pattern on a grainy ground. */
function picture(frame, pattern, x = 40, grain = 3) {
  const data = Uint8Array.from({ length: PIXELS }, (_, at) => 100 + grain * GRAIN[((frame * 131) % PIXELS) + at]);
  const blocks = noise(`pattern ${pattern}`, 4);
  for (let y = 0; y < 12; y++)
    for (let column = 0; column < 12; column++)
      data[(30 + y) * SMALL.width + Math.round(x) + column] =
        190 + 60 * blocks[2 * Math.floor(y / 6) + Math.floor(column / 6)];
  return data;
}

/** The numbers of the frames that are searched, at 25 a second. */
function sampled(pictures) {
  const shots = new Shots();
  const numbers = pictures.flatMap((each, i) => {
    const { timed, endsShot } = shots.next(each, 40 * i);
    return [...(endsShot ? [i - 1] : []), ...(timed ? [i] : [])];
  });
  return shots.lacksSample ? [...numbers, pictures.length - 1] : numbers;
}

test('smooth motion is sampled by time alone, however grainy, and where a recorder repeats its frames', async () => {
  await fc.assert(
    fc.property(
      fc.integer({ min: 0, max: 2 }),
      fc.integer({ min: 0, max: 9 }),
      fc.integer({ min: 1, max: 3 }),
      (speed, grain, repeats) => {
        const frames = Array.from({ length: 50 }, (_, i) => picture(i, 0, 5 + speed * Math.floor(i / repeats), grain));
        expect(sampled(frames).length).toBeLessThanOrEqual(7);
      },
    ),
    { numRuns: 20 },
  );
});

test('every picture of a time-lapse is sampled, and no frame twice', async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 20 }), (lengths) => {
      const shown = lengths.flatMap((length, shot) => Array(length).fill(shot));
      const numbers = sampled(shown.map((shot, i) => picture(i, shot, 5 + ((37 * shot) % 100))));
      expect(new Set(numbers.map((i) => shown[i])).size).toBe(lengths.length);
      expect(new Set(numbers).size).toBe(numbers.length);
    }),
    { numRuns: 20 },
  );
});
