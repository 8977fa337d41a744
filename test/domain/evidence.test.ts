import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstGap } from '../../app/domain/imports/coverage.ts';
import { toCombine, Tracker } from '../../app/domain/imports/tracking.ts';
import { offsetText, positionText, spanIn } from '../../app/domain/shared/origin.ts';
import { provenanceIn } from '../../app/domain/shared/provenance.ts';
import { shownIn, timeIn } from '../../app/domain/shared/times.ts';

const offset = (clockOffset) => provenanceIn({ clockOffset }).clockOffset;

test('offsets and places read as people type them, and what could mean two things is refused', () => {
  expect(['', '0', '-90', '+1:02:03', '−5m 30s', '1d2h', '-2 min'].map(offset)).toEqual([
    null,
    0,
    -90,
    3723,
    -330,
    93_600,
    -120,
  ]);
  expect(() => offset('-1:30')).toThrow('hours or minutes');
  for (const typed of ['soon', '1:75:00', '1.5', '--1']) expect(() => offset(typed)).toThrow('whole seconds');
  expect(spanIn({ from: '1:30', to: '1:02:03.5' })).toEqual({ start: 90, end: 3723.5 });
  expect(() => spanIn({ from: '2:00', to: '90' })).toThrow('end after');
  for (const typed of ['31/01/2030', '2030-02-30', '2030-01-31 25:00'])
    expect(() => timeIn(typed)).toThrow('year first');
});

test('what is printed reads back as the same, and an offset can be undone', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: -1e9, max: 1e9 }), (seconds) => {
      expect(offset(offsetText(seconds))).toBe(seconds);
      expect(spanIn({ from: positionText(Math.abs(seconds)) }).start).toBe(Math.abs(seconds));
      expect(shownIn('UTC', shownIn('UTC', '2030-03-31 01:30:00 UTC', seconds), -seconds)).toBe(
        '2030-03-31 01:30:00 UTC',
      );
    }),
  );
});

test('filling the first gap until there is none covers a span exactly once', async () => {
  const span = fc
    .tuple(fc.nat(30), fc.integer({ min: 1, max: 12 }))
    .map(([start, length]) => ({ start, end: start + length }));
  await fc.assert(
    fc.property(fc.array(span), (wanted) => {
      const stretches: any[] = [];
      for (const each of wanted)
        for (
          let gap;
          (gap = firstGap(
            stretches.toSorted((p, q) => p.start - q.start),
            each,
          ));
        )
          stretches.push(gap);
      const holding = (spans, t) => spans.filter(({ start, end }) => start <= t && t < end).length;
      for (let t = 0; t < 45; t++) expect(holding(stretches, t)).toBe(Math.min(1, holding(wanted, t)));
    }),
  );
});

test('however people cross and hide, every sighting is in one track, and no track holds two people', async () => {
  const condition = { covering: 'clear', sharpness: 0.5, eyeDistance: 30, turn: 0 };
  const frame = fc.uniqueArray(fc.record({ person: fc.nat(3), x: fc.nat(300) }), { selector: ({ person }) => person });
  await fc.assert(
    fc.property(fc.array(frame, { maxLength: 30 }), (frames) => {
      const tracker = new Tracker<any>();
      const tracks = frames
        .flatMap((people, i) =>
          tracker.step(
            i / 3,
            people.map(({ person, x }) => ({
              person,
              condition,
              seconds: i / 3,
              box: [x, 0, 50, 50],
              confidence: 0.9,
              embedding: Float32Array.from([0, 1, 2, 3], (axis) => Number(axis === person)),
            })),
          ),
        )
        .concat(tracker.endAll());
      expect(tracks.reduce((sum, { sightings }) => sum + sightings, 0)).toBe(frames.flat().length);
      for (const track of tracks)
        expect(new Set([track.best[0], track.last, ...toCombine(track)].map(({ person }) => person)).size).toBe(1);
    }),
  );
});
