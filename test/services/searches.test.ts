import { expect, test } from 'vitest';
import { createCase } from '../../app/services/cases/cases.ts';
import { chooseFace, listFacesBeside, listGalleries } from '../../app/services/cases/galleries.ts';
import { searchFiles } from '../../app/services/imports/search-files.ts';
import { explainCandidate, getCandidate, getSearch, listCandidates } from '../../app/services/search/results.ts';
import { createSearch, extendSearch } from '../../app/services/search/scoring.ts';
import { photoOf, photoOfTwo } from '../support/drawn.ts';
import { seededSite } from '../support/site.ts';

const ALL = { offset: 0, limit: 500 };

async function setUp() {
  const site = seededSite();
  const stills = await Promise.all(
    [0, 1, 2, 3].map(async (person) => site.put(`${person}.png`, await photoOf(person, 1))),
  );
  const request = { photo: site.put('id.png', await photoOf(2)), stills, caseName: 'Case', top: 100 };
  const { run } = site.open();
  return { site, run, request, ...(await run(searchFiles, request)) };
}

test('another model embeds stored faces afresh, and leaves the earlier search as it was', async () => {
  const { site, request, search, candidates } = await setUp();
  const { run } = site.open({ model: 'open' });
  const second = await run(searchFiles, request);
  const fresh = await seededSite().open({ model: 'open' }).run(searchFiles, request);
  expect(second.candidates).toEqual(fresh.candidates);
  expect(second.candidates[0].score).not.toBe(candidates[0].score);

  expect(run(getSearch, search.id)).toEqual(search);
  const [top] = run(listCandidates, search.id, ALL);
  const { cells, bias } = (await run(explainCandidate, search.id, top.face.id)).contributions;
  expect(cells.reduce((sum, cell) => sum + cell, bias)).toBeCloseTo(candidates[0].score, 4);
});

test('a spot against the ID photos gives a pair the same score, and the same explanation', async () => {
  const { run, search, probe: idFace } = await setUp();
  const spot = run(listCandidates, search.id, ALL)[2];
  expect(run(getCandidate, search.id, spot.face.id)).toEqual(spot);

  const reverse = await run(createSearch, {
    galleryId: run(listGalleries, 1)[0].id,
    importId: null,
    probeFaceId: spot.face.id,
  });
  expect(await run(extendSearch, reverse)).toBe(0);
  expect(run(listCandidates, reverse, ALL)).toMatchObject([{ score: spot.score, face: { id: idFace.id } }]);
  expect(await run(explainCandidate, reverse, idFace.id)).toEqual(await run(explainCandidate, search.id, spot.face.id));
});

test('a search of ID photos marks a face that nobody picked, and follows the pick', async () => {
  const { site, run, request, search } = await setUp();
  const { probe: idFace } = await run(searchFiles, { ...request, photo: site.put('two.png', await photoOfTwo(7, 8)) });
  const id = await run(createSearch, {
    galleryId: 1,
    importId: null,
    probeFaceId: run(listCandidates, search.id, ALL)[0].face.id,
  });
  const second = async () => (await run(extendSearch, id), run(listCandidates, id, ALL).slice(1));
  expect(await second()).toMatchObject([{ face: { id: idFace.id, undecided: true } }]);
  const [other] = run(listFacesBeside, idFace.id);
  run(chooseFace, 1, idFace.id, other.id);
  expect(await second()).toMatchObject([{ face: { id: other.id, undecided: false } }]);
});

test("one case's face cannot be searched in another case", async () => {
  const { run, probe: idFace } = await setUp();
  const [, stills] = run(listGalleries, run(createCase, 'Other').id);
  await expect(run(createSearch, { galleryId: stills.id, importId: null, probeFaceId: idFace.id })).rejects.toThrow(
    'in this case',
  );
  expect(() => run(createCase, ' Other\t')).toThrow('already a case named Other');
});
