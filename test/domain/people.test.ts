import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scoreOf, unit } from '../../app/domain/faces/embeddings.ts';
import { companionsOf, firstRound, nextRound } from '../../app/domain/people/grouping.ts';
import { rankRoster } from '../../app/domain/search/roster-ranking.ts';
import { neighboursOf } from '../../app/engine/neighbours.ts';
import { noise } from '../support/random.ts';

const SIZE = 128;
function around(person, take) {
  const change = noise(`take ${take}`, SIZE);
  return unit(Float32Array.from(noise(`${person}`, SIZE), (value, i) => value + 0.4 * change[i]));
}

async function grouped(faces, known = faces.map(() => 0)) {
  const embeddings = Float32Array.from(faces.flatMap(({ person }, i) => [...around(person, i)]));
  const spots = {
    size: SIZE,
    embeddings,
    kinds: new Uint8Array(faces.length),
    companions: companionsOf(faces),
    byHand: new Uint8Array(faces.length),
  };
  const thresholds = Array.from({ length: 4 }, () => [0.6, 0.6, 0.6, 0.6]);
  let round = firstRound({ spots, people: Int32Array.from(known) });
  for (let to; round.settled < (to = round.means.length / SIZE);) {
    const neighbours = [await neighboursOf({ vectors: round.means, size: SIZE, from: round.settled, to, least: 0.6 })];
    round = nextRound({ spots, owners: round.owners, neighbours, thresholds });
  }
  return [...round.owners];
}

const track = fc
  .record({ person: fc.nat(5), source: fc.constantFrom('a', 'b', 'c'), firstFrame: fc.nat(60), length: fc.nat(8) })
  .map((each) => ({ ...each, lastFrame: each.firstFrame + each.length }));

test('no group mixes people, or holds two faces of one frame', () =>
  fc.assert(
    fc.asyncProperty(fc.array(track, { minLength: 1, maxLength: 40, size: 'max' }), async (faces) => {
      const owners = await grouped(faces);
      const wrong = faces.filter((p, i) =>
        faces.some(
          (q, j) =>
            i !== j &&
            owners[i] === owners[j] &&
            (p.person !== q.person ||
              (p.source === q.source && p.firstFrame <= q.lastFrame && q.firstFrame <= p.lastFrame)),
        ),
      );
      expect(wrong).toEqual([]);
    }),
    { numRuns: 30 },
  ));

test('each person is one group, however many faces they have, and whether those came at once or in two parts', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.nat(3), { minLength: 2, maxLength: 80, size: 'max' }), async (people) => {
      const faces = people.map((person, i) => ({ person, source: String(i), firstFrame: 0, lastFrame: 0 }));
      const early = await grouped(faces.slice(0, faces.length >> 1));
      for (const owners of [
        await grouped(faces),
        await grouped(
          faces,
          faces.map((_, i) => (early[i] ?? -1) + 1),
        ),
      ])
        expect(owners.map((owner) => owners.indexOf(owner))).toEqual(people.map((person) => people.indexOf(person)));
    }),
    { numRuns: 15 },
  ));

test('a roster’s ranking is that of each entry’s best photo, to any depth', () => {
  const photos = Array.from({ length: 700 }, (_, id) => ({
    id,
    entry: id % 450,
    embedding: around(id % 600, id % 600),
  }));
  const blocks = [photos.slice(0, 300), [], photos.slice(300)].map((some) => ({
    photos: Uint32Array.from(some, ({ id }) => id),
    entries: Uint32Array.from(some, ({ entry }) => entry),
    groups: new Uint8Array(some.length),
    vectors: Float32Array.from(some.flatMap(({ embedding }) => [...embedding])),
  }));
  const probe = around(7, 'another');
  for (const entries of [undefined, new Set([3, 7, 449])]) {
    const best = photos
      .filter(({ entry }) => entries?.has(entry) ?? true)
      .map((each) => ({ ...each, score: scoreOf(probe, each.embedding) }))
      .toSorted((p, q) => q.score - p.score);
    const wanted = best.filter((each) => each === best.find(({ entry }) => entry === each.entry));
    expect(Array.from(rankRoster(blocks, probe, entries).ranked(), ({ photoId, score }) => [photoId, score])).toEqual(
      wanted.map(({ id, score }) => [id, score]),
    );
  }
});
