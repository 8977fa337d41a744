import { hash } from 'node:crypto';
import * as fc from 'fast-check';
import { basename, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { qualityGroupOf } from '../../app/domain/faces/condition.ts';
import { Database } from '../../app/store/shared/database.ts';
import { draw } from '../support/drawn.ts';
import { scoreOf, unit } from '../../app/domain/faces/embeddings.ts';
import { contenders, encoded, floorFor } from '../../app/domain/search/codes.ts';
import { estimate } from '../../app/engine/estimate.ts';
import { CodeCache } from '../../app/services/search/codes.ts';
import { probeOf } from '../../app/services/search/scoring.ts';
import { addCrowd } from '../../bench/scale/crowd.ts';
import { noise } from '../support/random.ts';
import { desk, NO_LEAD } from '../support/team.ts';

test('an estimate is within its margin of the score, so the best faces are always among the contenders', async () => {
  const shapes = fc.record({
    seed: fc.nat(),
    size: fc.constantFrom(32, 128, 512),
    count: fc.integer({ min: 1, max: 60 }),
    power: fc.constantFrom(0, 1, 9),
  });
  await fc.assert(
    fc.asyncProperty(shapes, async ({ seed, size, count, power }) => {
      // From all values equally large to one that dwarfs the rest.
      const vector = (name) =>
        unit(Float32Array.from(noise(`${seed} ${name}`, size), (value) => Math.sign(value) * Math.abs(value) ** power));
      const members = Array.from({ length: count }, (_, i) => ({
        position: i,
        faceId: i,
        group: 'clear' as const,
        embedding: vector(i),
      }));
      const estimates = await estimate([encoded(members.slice(3), encoded(members.slice(0, 3)))], count, vector(0));
      const scores = members.map(({ embedding }) => scoreOf(vector(0), embedding));
      expect(
        Math.max(...scores.map((score, i) => Math.abs(score - estimates.blocks[0].scores[i]))),
      ).toBeLessThanOrEqual(estimates.roughMargin);
      const floor = floorFor(estimates, 5);
      const kept = contenders(estimates, floor).filter(({ faceId, least }) => scores[faceId] >= Math.max(floor, least));
      expect(kept.map(({ faceId }) => scores[faceId])).toEqual(scores.filter((score) => score >= floor));
      expect(kept.length).toBeGreaterThanOrEqual(Math.min(5, count));
    }),
    { numRuns: 40 },
  );
});

test('a large search lists exactly the top of the whole ranking as its gallery grows, is looked into and loses a file', async () => {
  const { site, solo, searchedCase } = desk();
  const { caseId, stills, probe, searchId, list } = await searchedCase(solo);
  const { run } = site.open();
  const grow = async (faces) => {
    await run(addCrowd, stills, probe.id, faces);
    await solo('extendSearch', { searchId });
    expect((await solo('getSearch', { searchId })).unscored).toBe(0);
  };
  async function listed() {
    const { faces, unlisted } = await solo('getSearch', { searchId });
    await run(async (context) => {
      const model = await context.models.model();
      const search = context.read((store) => store.searches.get(searchId));
      const embedding = await probeOf(context, search, model);
      const [all, rows] = context.read(
        (store) =>
          [
            store.codeBlocks.members(stills, model.towers.spot.key, 0, 1e9),
            store.scores.ranked(searchId, { offset: 0, limit: -1 }),
          ] as const,
      );
      const whole = all
        .map((each) => [each.faceId, scoreOf(embedding, each.embedding)])
        .toSorted((p, q) => q[1] - p[1] || p[0] - q[0]);
      expect([faces, rows.map(({ faceId, score }) => [faceId, score]).join()]).toEqual([
        whole.length,
        whole.slice(0, faces - unlisted).join(),
      ]);
    });
    return faces - unlisted;
  }

  await grow(6000);
  expect(await listed()).toBe(6008);
  const [{ face: judged }] = await solo('listCandidates', { searchId, offset: 2400, limit: 1 });
  await solo('judge', { searchId, faceId: judged.id, ...NO_LEAD });
  await grow(6000);
  // The judged face keeps its row, though it has sunk below the usual depth.
  expect(await listed()).toBeGreaterThan(4500);
  await grow(5000);
  expect(await listed()).toBeLessThan(8000);
  expect((await solo('getCandidate', { searchId, faceId: judged.id })).standing).toMatchObject({ outcome: 'none' });

  // A corrected face takes the other's position, whether it rises into the list or sinks below it.
  const [{ face: top }] = await list();
  const landmarks = top.landmarks.map(([x, y]) => [x + 22, y + 22]);
  const corrected = await solo('correctCandidate', {
    searchId,
    faceId: top.id,
    detectionId: top.detectionId,
    landmarks,
  });
  await listed();
  expect((await solo('getCandidate', { searchId, faceId: corrected })).rank).toBeGreaterThan(1);
  await solo('takeBackMarking', { caseId, faceId: corrected });
  await listed();
  expect((await list())[0].face.id).toBe(top.id);

  await solo('erase', { target: { kind: 'file', caseId, sha256: (await list())[20].face.sha256 } });
  await solo('listMore', { searchId, rows: 15_000 });
  expect(await listed()).toBeGreaterThanOrEqual(15_000);
  await solo('listMore', { searchId, rows: 1e6 });
  expect(await listed()).toBe(17_004);

  const { candidates } = await site.json(
    'rank',
    'Case/Case id.png',
    '--case',
    'Case',
    '--top',
    '5000',
    '--covering',
    'mask',
  );
  expect(candidates.length).toBeGreaterThanOrEqual(3399);
});

test('codes that were stored in part, and taken up by other processes, are those of the embeddings', async () => {
  const { site, solo, searchedCase } = desk();
  const { stills, probe } = await searchedCase(solo);
  const digest = ({ faces, steps, codes }) => [faces, steps, codes].map((part) => hash('sha1', part));
  await site.open().run(async (context) => {
    const tower = (await context.models.model()).towers.spot.key;
    const storedThrough = () =>
      context.read((store) => [0, 1].map((i) => store.codeBlocks.get(stills, tower, i)?.through));
    await addCrowd(context, stills, probe.id, 17_000);
    await new CodeCache().of(context, stills, tower);
    expect(storedThrough()).toEqual([16_384, undefined]);
    await addCrowd(context, stills, probe.id, 50_000);
    const made = await new CodeCache().of(context, stills, tower);
    expect([made.through, storedThrough()]).toEqual([67_008, [65_536, undefined]]);

    const wanted = [0, 65_536].map((from) =>
      digest(encoded(context.read((store) => store.codeBlocks.members(stills, tower, from, from + 65_536)) as any)),
    );
    for (const { blocks } of [made, await new CodeCache().of(context, stills, tower)])
      expect(blocks.map(digest)).toEqual(wanted);
  });
});

test('several galleries stay in memory, and a face that leaves or is replaced has only its own codes made again', async () => {
  const { site, solo, searchedCase } = desk();
  const [one, other] = [await searchedCase(solo), await searchedCase(solo, 'Other')];
  await site.open().run(async (context) => {
    const tower = (await context.models.model()).towers.spot.key;
    const codesOf = async ({ stills }) => (await context.codes.of(context, stills, tower)).blocks;
    await addCrowd(context, one.stills, one.probe.id, 66_000);
    const before = await codesOf(one);
    await codesOf(other);
    expect((await codesOf(one))[0]).toBe(before[0]);

    const { faces } = before[1];
    context.write(({ galleries }) => {
      galleries.removeMembers(one.stills, [faces[0], faces[7], faces[8]]);
      galleries.replaceMember(one.stills, faces[20], faces[8]);
    });
    const read = context.read((store) => vi.spyOn(store.codeBlocks, 'members'));
    const after = await codesOf(one);
    expect(read.mock.results.flatMap(({ value }) => value)).toHaveLength(2);
    expect(after[0]).toBe(before[0]);
    const { rounding, ...wanted } = encoded(
      context
        .read((store) => store.codeBlocks.members(one.stills, tower, 65_536, 1e9))
        .map((each) => ({ ...each, group: qualityGroupOf(each) })),
    );
    for (const blocks of [after, (await new CodeCache().of(context, one.stills, tower)).blocks]) {
      for (const [part, values] of Object.entries(wanted)) expect([...blocks[1][part]]).toEqual([...values]);
      expect(blocks[1].rounding).toBeGreaterThanOrEqual(rounding);
    }
  });
});

test('the order by time holds past 33.5 million positions', async () => {
  const { site, solo, bring } = desk();
  const { id: galleryId } = await solo('openOrCreateGallery', { caseName: 'Case', role: 'spot' });
  async function add(person, second) {
    const exif = { IFD2: { DateTimeOriginal: `2030:01:31 14:05:0${second}` } };
    await bring(solo, galleryId, site.put(`${second}.jpg`, await draw([{ person }]).withExif(exif).jpeg().toBuffer()));
  }
  await add(1, 2);
  using database = new Database(join(site.workspace, 'likeness.sqlite'));
  database.run('UPDATE galleries SET joined = ?', 2 ** 25 + 5);
  await add(2, 3);
  await add(3, 1);
  const faces = await solo('listGalleryFaces', { galleryId, byTime: true, offset: 0, limit: 9 });
  expect(faces.map(({ file }) => basename(file))).toEqual(['1.jpg', '2.jpg', '3.jpg']);
});
