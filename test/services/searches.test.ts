import { expect, test } from 'vitest';
import { createCase } from '../../app/services/cases/cases.ts';
import { chooseFace, listFacesBeside } from '../../app/services/cases/faces.ts';
import { listGalleries } from '../../app/services/cases/galleries.ts';
import { searchFiles } from '../../app/services/imports/search-files.ts';
import { explainCandidate, getCandidate, getSearch, listCandidates } from '../../app/services/search/results.ts';
import { extendSearch } from '../../app/services/search/scoring.ts';
import { createSearch } from '../../app/services/search/start.ts';
import { photoOf, photoOfTwo } from '../support/drawn.ts';
import { seededSite } from '../support/site.ts';

const ALL = { offset: 0, limit: 500 };

async function setUp() {
  const site = seededSite();
  const stills = await Promise.all(
    [0, 1, 2, 3].map(async (person) => site.put(`${person}.png`, await photoOf(person, 1))),
  );
  const request = {
    photo: site.put('id.png', await photoOf(2)),
    stills: { paths: stills },
    caseName: 'Case',
    top: 100,
  };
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

  expect(run(getSearch, { searchId: search.id })).toEqual(search);
  const [top] = await run(listCandidates, { searchId: search.id, ...ALL });
  const { cells, bias } = (await run(explainCandidate, { searchId: search.id, faceId: top.face.id })).contributions;
  expect(cells.reduce((sum, cell) => sum + cell, bias)).toBeCloseTo(candidates[0].score, 4);
});

test('a spot against the ID photos gives a pair the same score, and the same explanation', async () => {
  const { run, search, probe: idFace } = await setUp();
  const spot = (await run(listCandidates, { searchId: search.id, ...ALL }))[2];
  expect(await run(getCandidate, { searchId: search.id, faceId: spot.face.id })).toEqual(spot);

  const reverse = await run(createSearch, {
    galleryId: run(listGalleries, { caseId: 1 })[0].id,

    probeFaceId: spot.face.id,
  });
  await run(extendSearch, { searchId: reverse });
  expect(run(getSearch, { searchId: reverse }).unscored).toBe(0);
  expect(await run(listCandidates, { searchId: reverse, ...ALL })).toMatchObject([
    { score: spot.score, face: { id: idFace.id } },
  ]);
  expect(await run(explainCandidate, { searchId: reverse, faceId: idFace.id })).toEqual(
    await run(explainCandidate, { searchId: search.id, faceId: spot.face.id }),
  );
});

test('a search of ID photos marks a face that nobody picked, and follows the pick', async () => {
  const { site, run, request, search } = await setUp();
  const { probe: idFace } = await run(searchFiles, { ...request, photo: site.put('two.png', await photoOfTwo(7, 8)) });
  const id = await run(createSearch, {
    galleryId: 1,

    probeFaceId: (await run(listCandidates, { searchId: search.id, ...ALL }))[0].face.id,
  });
  const second = async () => (
    await run(extendSearch, { searchId: id }),
    (await run(listCandidates, { searchId: id, ...ALL })).slice(1)
  );
  expect(await second()).toMatchObject([{ face: { id: idFace.id, undecided: true } }]);
  const [other] = run(listFacesBeside, { faceId: idFace.id });
  run(chooseFace, { caseId: 1, insteadOf: idFace.id, faceId: other.id });
  expect(await second()).toMatchObject([{ face: { id: other.id, undecided: false } }]);
});

test("one case's face cannot be searched in another case", async () => {
  const { run, probe: idFace } = await setUp();
  const [, stills] = run(listGalleries, { caseId: run(createCase, { name: 'Other' }).id });
  await expect(run(createSearch, { galleryId: stills.id, probeFaceId: idFace.id })).rejects.toThrow('in this case');
  expect(() => run(createCase, { name: ' Other\t' })).toThrow('already a case named Other');
});
