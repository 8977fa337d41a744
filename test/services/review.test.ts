import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { OUTCOMES, standingOf } from '../../app/domain/review/judgements.ts';
import { openWorkspace } from '../../app/store/workspace.ts';
import { draw, photoOf } from '../support/drawn.ts';
import { desk, LEAD, NO_LEAD, team } from '../support/team.ts';

const PAGE = { offset: 0, limit: 9 };

test('a first review hides each score until that face is judged, and judgements are superseded', async () => {
  const { first, investigator, searchId, faceId } = await team();
  await first('openReview', { searchId });
  const own = async () => (await first('getReview', { searchId })).items.filter(({ revealed }) => revealed);
  expect(JSON.stringify(await first('getReview', { searchId }))).not.toMatch(/score|rank/);
  await expect(first('judge', { searchId, faceId, ...LEAD, features: {} })).rejects.toThrow('at least one feature');
  await first('judge', { searchId, faceId, ...NO_LEAD });
  await first('judge', { searchId, faceId, ...LEAD });
  expect(await own()).toMatchObject([
    { revealed: { rank: 1, standing: { outcome: 'potential', peerReviewed: false } } },
  ]);
  expect(await investigator('listJudgements', { searchId, faceId })).toMatchObject([
    { outcome: 'none', superseded: true, sawList: false },
    { outcome: 'potential', superseded: false, createdBy: 'first' },
  ]);
});

test('a second reviewer gets the lead among others, and no call gives them a score or a judgement first', async () => {
  const { first, second, admin, investigator, review, standing, pick, caseId, searchId, faceId, stills, probe, ids } =
    await team();
  await review(first, LEAD);
  expect([await first('listQueue'), await second('listQueue')]).toMatchObject([[], [{ searchId }]]);
  const again = await investigator('createSearch', { galleryId: stills, probeFaceId: probe.id });
  const reverse = await investigator('createSearch', { galleryId: ids, probeFaceId: faceId });
  const sealed = () => ({ file: pick('out.xlsx'), passphrase: 'long enough to pass' });
  async function expectWithheld() {
    for (const [method, input] of [
      ...[searchId, again, reverse].map((id) => ['listCandidates', { searchId: id, ...PAGE }]),
      ...['getCandidate', 'explainCandidate', 'listJudgements', 'listGroup'].map((name) => [
        name,
        { searchId, faceId },
      ]),
      ['countCandidates', { searchId, filter: { standingOut: true } }],
      ['exportList', { searchId, file: pick('out.csv') }],
      ['exportPackage', { searchId, ...sealed() }],
      ['exportCase', { caseId, ...sealed() }],
      ['writeReport', { caseId, file: pick('out.pdf'), showAllFaces: false }],
    ])
      await expect(second(method, input)).rejects.toThrow('withheld');
  }
  await expectWithheld();
  await expect(second('judge', { searchId, faceId, ...LEAD })).rejects.toThrow('Open the review first');

  await second('openReview', { searchId });
  const { blind, items } = await second('getReview', { searchId });
  expect([blind, items.length]).toEqual([true, 5]);
  await second('judge', { searchId, faceId, ...LEAD });
  await expectWithheld();
  expect(JSON.stringify(await second('getReview', { searchId }))).not.toMatch(/score|rank|"first"/);
  await review(second, LEAD);
  expect(await standing()).toEqual({ outcome: 'potential', peerReviewed: true, disagreement: false, awaits: null });
  expect(await second('listCandidates', { searchId, ...PAGE })).toHaveLength(8);

  await second('offerPair', { searchId, faceId });
  expect(await admin('summarisePairs')).toMatchObject({ offers: 1, same: 0 });
  await admin('labelPair', { idFace: probe.id, spotFace: faceId, label: 'same' });
  expect(await admin('summarisePairs')).toMatchObject({ offers: 0, same: 1 });
});

test('a disagreement goes to a third, and giving in afterwards is no second opinion', async () => {
  const { first, second, third, review, standing, searchId, faceId } = await team();
  await review(first, LEAD);
  await expect(first('offerPair', { searchId, faceId })).rejects.toThrow('peer reviewed');
  await review(second, NO_LEAD);
  expect(await standing()).toMatchObject({ peerReviewed: false, disagreement: true, awaits: 'third' });
  await second('judge', { searchId, faceId, ...LEAD });
  expect(await standing()).toMatchObject({ peerReviewed: false, awaits: 'second' });
  await review(third, LEAD);
  expect(await standing()).toMatchObject({ peerReviewed: true, outcome: 'potential' });
});

test('neither a draft, a correction nor another search lets a reviewer vote with the others in sight', async () => {
  const { first, second, third, investigator, review, standing, pick, caseId, searchId, face, faceId, stills, probe } =
    await team();
  await review(first, LEAD);
  const again = await investigator('createSearch', { galleryId: stills, probeFaceId: probe.id });
  await investigator('extendSearch', { searchId: again });
  await expect(third('writeReport', { caseId, file: pick('out.pdf'), showAllFaces: false })).rejects.toThrow(
    'withheld',
  );
  expect(await second('openReview', { searchId: again })).toBe(searchId);
  await second('judge', { searchId, faceId, ...LEAD });
  await second('judge', { searchId, faceId, ...NO_LEAD });
  await review(second, NO_LEAD);

  const corrected = await second('correctCandidate', {
    searchId,
    faceId,
    detectionId: face.detectionId,
    landmarks: face.landmarks,
  });
  await second('judge', { searchId, faceId: corrected, ...LEAD });
  expect(await standing()).toMatchObject({ peerReviewed: false });
  expect(await third('listQueue')).toHaveLength(1);
});

test('whoever chooses to see the list can no longer review it blind', async () => {
  const { first, second, review, standing, searchId, faceId } = await team();
  await review(first, LEAD);
  await second('revealList', { searchId });
  expect(await second('listQueue')).toEqual([]);
  await second('judge', { searchId, faceId, ...LEAD });
  expect(await standing()).toMatchObject({ peerReviewed: false, awaits: 'second' });
  expect((await second('listJudgements', { searchId, faceId }))[1]).toMatchObject({
    sawList: true,
    independent: false,
  });
});

test('a name in other letter case is the same reviewer, and no second opinion', async () => {
  const { solo, accounts, searchedCase } = desk();
  const { searchId, faceId } = await searchedCase(solo);
  await solo('judge', { searchId, faceId, ...LEAD });
  const name = (await solo('whoAmI')).actor.name.toUpperCase();
  const again = (await accounts({ [name]: ['analyst'] })).calls[name];
  await again('judge', { searchId, faceId, ...LEAD, notes: 'Again' });
  expect((await again('getCandidate', { searchId, faceId })).standing).toMatchObject({ peerReviewed: false });
  expect(await again('listJudgements', { searchId, faceId })).toMatchObject([
    { superseded: true },
    { superseded: false },
  ]);
});

test('a lead is peer reviewed only by two people who judged it so independently', async () => {
  const judgement = fc.record({
    createdBy: fc.constantFrom('a', 'b', 'c', 'd'),
    outcome: fc.constantFrom(...OUTCOMES),
    independent: fc.boolean(),
  });
  await fc.assert(
    fc.property(fc.array(judgement, { minLength: 1 }), (made) => {
      const all: any = made.map((each, i) => ({
        ...each,
        superseded: made.slice(i + 1).some(({ createdBy }) => createdBy === each.createdBy),
      }));
      const { outcome, peerReviewed } = standingOf(all)!;
      const backers = new Set(
        all.filter((each) => each.independent && each.outcome === 'potential').map(({ createdBy }) => createdBy),
      );
      expect(outcome === 'potential' && peerReviewed && backers.size < 2).toBe(false);
    }),
    { numRuns: 1000 },
  );
});

test('frames of one person share a row with their times, but never two faces of one still', async () => {
  const { solo, site, bring, searchedCase } = desk();
  const { stills, searchId, list, caseId } = await searchedCase(solo);
  const taken = (take, time) =>
    draw([{ person: 40 }], { take })
      .withExif({ IFD2: { DateTimeOriginal: `2026:03:01 ${time}` } })
      .png()
      .toBuffer();
  site.put('more/b.png', await taken(2, '09:00:05'));
  site.put('more/a.png', await taken(3, '09:00:09'));
  site.put(
    'more/twins.png',
    await draw([{ person: 50 }, { person: 50, x: 300 }], { width: 512 })
      .png()
      .toBuffer(),
  );
  await bring(solo, stills, 'more');

  const rows = async (name) => (await list({ grouped: true })).filter(({ face }) => name.test(face.file));
  const [burst] = await rows(/more.[ab]/);
  expect([burst, ...(await rows(/twins/))]).toMatchObject([
    { others: 1, fresh: true, times: ['2026-03-01 09:00:05', '2026-03-01 09:00:09'] },
    { others: 0 },
    { others: 0 },
  ]);
  const [{ face }] = await solo('listGroup', { searchId, faceId: burst.face.id });
  await solo('splitGroup', { searchId, faceId: face.id });
  await solo('extendSearch', { searchId });
  expect(await rows(/more.[ab]/)).toHaveLength(2);
  expect((await list({ grouped: true })).map(({ rank }) => rank)).toEqual((await list()).map(({ rank }) => rank));

  expect(await list({ fresh: true })).toHaveLength(4);
  await solo('markSeen', { searchId });
  expect([await list({ fresh: true }), (await solo('listSearches', { caseId }))[0].faces]).toEqual([[], 12]);
  const byTime = await solo('listGalleryFaces', { galleryId: stills, byTime: true, offset: 0, limit: 3 });
  expect(byTime.map(({ takenAt }) => takenAt)).toEqual(['2026-03-01 09:00:05', '2026-03-01 09:00:09', null]);

  site.put('late.png', await taken(4, '09:30:07'));
  const importId = await bring(solo, stills, 'late.png');
  const seconds = async () =>
    (await solo('listGalleryFaces', { galleryId: stills, byTime: true, offset: 0, limit: 4 })).map(({ takenAt }) =>
      takenAt?.slice(-2),
    );
  expect(await seconds()).toEqual(['05', '09', '07', undefined]);
  await solo('setProvenance', { importId, provenance: { clockOffset: '-1800' } });
  expect(await seconds()).toEqual(['05', '07', '09', undefined]);
});

test('faces are not flagged as new in the search that was open as they came, however soon the import ends', async () => {
  const { solo, site, pick, searchedCase } = desk();
  const { stills, searchId, list } = await searchedCase(solo);
  const selection = pick(site.put('late.png', await photoOf(2, 5)));
  await solo('importFiles', { galleryId: stills, files: selection, watched: searchId });
  expect([(await list()).length, await list({ fresh: true })]).toEqual([9, []]);
});

test("a subject's photos are searched together, and the heatmap still sums to the score", async () => {
  const { solo, site, bring, searchedCase } = desk();
  const { caseId, ids, stills, probe, faceId, list } = await searchedCase(solo);
  const other = await solo('firstFaceOf', {
    importId: await bring(solo, ids, site.put('other.png', await photoOf(2, 7))),
  });
  await solo('nameSubject', { caseId, faceId: probe.id, name: 'Subject 1', photos: [other.id] });
  const searchId = await solo('createSearch', { galleryId: stills, probeFaceId: other.id });
  await solo('extendSearch', { searchId });
  expect(await solo('getSearch', { searchId })).toMatchObject({
    subject: 'Subject 1',
    probes: [{ id: other.id }, { id: probe.id }],
  });
  const { score, rank } = await solo('getCandidate', { searchId, faceId });
  expect([rank, score === (await list())[0].score]).toEqual([1, false]);
  const { cells, bias } = (await solo('explainCandidate', { searchId, faceId })).contributions;
  expect(cells.reduce((sum, cell) => sum + cell, bias)).toBeCloseTo(score, 4);
});

test('a review that was begun stays with a name in other letter case', async () => {
  const { solo, site, accounts, searchedCase } = desk();
  const { searchId } = await searchedCase(solo);
  await solo('openReview', { searchId });
  const { items } = await solo('getReview', { searchId });
  const name = (await solo('whoAmI')).actor.name.toUpperCase();
  const again = (await accounts({ [name]: ['analyst'] })).calls[name];
  expect((await again('getReview', { searchId })).items).toEqual(items);
  for (const { face } of items) await again('judge', { searchId, faceId: face.id, ...NO_LEAD });
  const { database, store } = openWorkspace(site.workspace);
  const given = store.assignments.list(searchId, name);
  database.close();
  expect(given.map(({ judged }) => judged)).toEqual(items.map(() => 1));
});

test('a camera and an exhibit are found in other letter case, in any alphabet', async () => {
  const { solo, site, pick, searchedCase } = desk();
  const { searchId, stills, list } = await searchedCase(solo);
  const selection = pick(site.put('south.png', await photoOf(30)));
  const details = { camera: 'TÜR SÜD', exhibit: 'Д-7' };
  await solo('importFiles', { galleryId: stills, files: selection, details });
  await solo('extendSearch', { searchId });
  const filters = [{ camera: 'Tür Süd' }, { exhibit: 'д-7' }, { camera: 'Tur Sud' }];
  expect(await Promise.all(filters.map(async (filter) => (await list(filter)).length))).toEqual([1, 1, 0]);
});

test('a judgement that is changed once its score was shown is no independent one, and a repeated one is none at all', async () => {
  const { first, second, third, investigator, review, standing, searchId, faceId } = await team();
  await review(first, NO_LEAD);
  await Promise.all([LEAD, LEAD].map((opinion) => first('judge', { searchId, faceId, ...opinion })));
  expect(await investigator('listJudgements', { searchId, faceId })).toMatchObject([
    { independent: true },
    { independent: false },
  ]);
  await review(second, LEAD);
  expect(await standing()).toMatchObject({ peerReviewed: false, awaits: 'second' });
  await review(third, LEAD);
  expect(await standing()).toMatchObject({ peerReviewed: true, outcome: 'potential' });
});
