import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { extractText } from 'unpdf';
import { expect, test } from 'vitest';
import { receiptFor, withMark } from '../../app/domain/shared/receipts.ts';
import { draw, photoOf } from '../support/drawn.ts';
import { ALL, desk, LEAD, team } from '../support/team.ts';

const moved = ({ landmarks }, by) => landmarks.map(([x, y]) => [x + by, y + by]);
const correction = (searchId, face, by) => ({
  searchId,
  faceId: face.id,
  detectionId: face.detectionId,
  landmarks: moved(face, by),
});
const withoutChanges = (rows) => rows.map(({ change, ...rest }) => rest);

test('a corrected face takes the old one’s place in every search of its case, says so, and can be taken back', async () => {
  const { solo, site, pick, bring, searchedCase } = desk();
  const { caseId, searchId, face, faceId, probe, stills, list } = await searchedCase(solo);
  const elsewhere = await searchedCase(solo, 'Other', 20);
  await bring(solo, elsewhere.stills, face.file);
  const again = await solo('createSearch', { galleryId: stills, probeFaceId: probe.id });
  await solo('extendSearch', { searchId: again });
  const before = await list();
  await expect(solo('correctCandidate', correction(searchId, face, 200))).rejects.toThrow('in the image');
  await expect(
    solo('correctCandidate', {
      ...correction(searchId, face, 0),
      landmarks: face.landmarks.map(([x, y]) => [x - 70, y]),
    }),
  ).rejects.toThrow('not on this face');

  const id = await solo('correctCandidate', correction(searchId, face, 22));
  const { score, rank, change, face: corrected } = await solo('getCandidate', { searchId, faceId });
  expect([corrected.id, corrected.marking.kind, corrected.file, rank > 1]).toEqual([id, 'corrected', face.file, true]);
  expect(change).toEqual({
    role: 'spot',
    scoreBefore: before[0].score,
    rankBefore: 1,
    scoreAfter: score,
    rankAfter: rank,
    takesBack: false,
  });
  await solo('extendSearch', { searchId });
  expect(await solo('listCandidates', { searchId: again, ...ALL })).toEqual(await list());
  expect([(await list()).length, (await solo('listGalleries', { caseId }))[1].faces]).toEqual([8, 8]);
  expect((await elsewhere.list()).filter((each) => each.face.marking)).toEqual([]);

  const { candidates } = await site.json('search', probe.file, 'Case/stills', '--case', 'Case');
  expect([candidates.length, candidates[rank - 1]]).toMatchObject([8, { file: face.file, score, byHand: 'corrected' }]);
  await solo('writeReport', { caseId, showAllFaces: false, file: pick('report.pdf') });
  const { text } = await extractText(new Uint8Array(readFileSync(join(site.folder, 'report.pdf'))), {
    mergePages: true,
  });
  expect(text.replaceAll(/\s+/g, ' ')).toContain(
    `Before: score ${before[0].score.toFixed(3)}, rank 1. After: score ${score.toFixed(3)}, rank ${rank}.`,
  );

  const twice = await solo('correctCandidate', correction(searchId, corrected, -3));
  await expect(solo('takeBackMarking', { caseId, faceId: id })).rejects.toThrow('just changed');
  for (const each of [twice, id]) await solo('takeBackMarking', { caseId, faceId: each });
  await solo('extendSearch', { searchId });
  expect(withoutChanges(await list())).toEqual(withoutChanges(before));
  expect((await list())[0].change).toMatchObject({ takesBack: true, rankBefore: rank, rankAfter: 1 });

  await solo('erase', { target: { kind: 'case', caseId } });
  const left = site
    .open()
    .run((context) => context.read((store) => [faceId, id, twice].filter((each) => store.faces.get(each))));
  expect(left).toEqual([faceId]);
});

test('a corrected lead keeps its judgements, and is once in a blind line-up, where nothing points to it', async () => {
  const { first, second, review, list, searchId, stills, face } = await team();
  await review(first, LEAD);
  const faceId = await first('correctCandidate', correction(searchId, face, 2));
  await second('openReview', { searchId });
  const { items } = await second('getReview', { searchId });
  expect(items.filter((each) => each.face.sha256 === face.sha256)).toMatchObject([
    { face: { id: faceId, marking: null } },
  ]);
  const marked = async (call) =>
    (await call('listGalleryFaces', { galleryId: stills, ...ALL })).filter(({ marking }) => marking).length;
  expect([await marked(first), await marked(second)]).toEqual([1, 0]);
  await review(second, LEAD, { searchId, faceId });
  expect((await list()).filter(({ standing }) => standing?.outcome === 'potential')).toMatchObject([
    { face: { id: faceId }, standing: { peerReviewed: true } },
  ]);
});

test('a roster’s photo keeps its name and its gallery, whether it is corrected as a candidate or as the photo searched with', async () => {
  const { solo, site, pick, searchedCase } = desk();
  const { caseId, stills, faceId } = await searchedCase(solo);
  const { id: galleryId } = await solo('createGallery', { caseId, role: 'id', name: 'Staff' });
  site.put('2.png', await photoOf(2, 4));
  site.put('roster.csv', 'name,ref,photo\nSubject,07,2.png');
  await solo('importRoster', { galleryId, file: pick('roster.csv') });
  const members = () => solo('listGalleryFaces', { galleryId, ...ALL });
  const search = async (input) => {
    const searchId = await solo('createSearch', input);
    await solo('extendSearch', { searchId });
    return searchId;
  };
  const [photo] = await members();
  const id = await solo('correctCandidate', correction(await search({ galleryId, probeFaceId: faceId }), photo, 2));
  expect(await members()).toMatchObject([{ id, subject: 'Subject (07)' }]);

  const searchId = await search({ galleryId: stills, probeFaceId: photo.id });
  const again = await solo('correctProbe', { searchId, faceId, landmarks: moved(photo, -2) });
  const [now] = await members();
  expect(await solo('getSearch', { searchId: again })).toMatchObject({
    subject: 'Subject (07)',
    probes: [{ id: now.id, marking: { kind: 'corrected' } }],
  });
  expect(await solo('getSearch', { searchId })).toMatchObject({ subject: 'Subject (07)', probes: [{ id }] });
  expect((await solo('getCandidate', { searchId: again, faceId })).change).toMatchObject({
    role: 'id',
    rankBefore: 1,
    rankAfter: 1,
  });
  expect((await solo('listGalleries', { caseId })).map(({ faces }) => faces)).toEqual([1, 8, 1]);
});

test('a marked face counts in its receipt and takes its row’s name, and a mark on a known face corrects that', async () => {
  const { solo, site, pick, searchedCase } = desk();
  const { caseId, ids, stills, searchId, face, list } = await searchedCase(solo);
  site.put('blank.png', await draw([]).png().toBuffer());
  site.put('roster.csv', 'name,photo\nSubject,blank.png');
  const importId = await solo('importRoster', { galleryId: ids, file: pick('roster.csv') });
  const receipts = () => solo('listReceipts', { importId, ...ALL });
  const [before] = await receipts();
  await solo('markInGallery', { galleryId: ids, detectionId: before.detectionId, landmarks: face.landmarks });
  expect(await receipts()).toMatchObject([{ status: 'ok', faces: 1, reason: 'Row 2: A face was marked by hand.' }]);
  const [, marked] = await solo('listGalleryFaces', { galleryId: ids, ...ALL });
  expect(marked).toMatchObject({ subject: 'Subject', marking: { kind: 'marked' } });
  await solo('takeBackMarking', { caseId, faceId: marked.id });
  expect([await receipts(), (await solo('listGalleries', { caseId }))[0].faces]).toEqual([[before], 1]);

  await solo('markInGallery', { galleryId: stills, detectionId: face.detectionId, landmarks: moved(face, 1) });
  expect((await list()).map((each) => each.face.marking?.kind ?? '').join('')).toBe('corrected');
  const faceId = await solo('correctCandidate', {
    searchId,
    faceId: null,
    detectionId: face.detectionId,
    landmarks: face.landmarks.map(([x, y]) => [x - 70, y]),
  });
  expect([(await list()).length, (await solo('getCandidate', { searchId, faceId })).change.rankBefore]).toEqual([
    9,
    null,
  ]);
  await solo('judge', { searchId, faceId, ...LEAD });
  await expect(solo('takeBackMarking', { caseId, faceId })).rejects.toThrow('has been judged');
});

test('marks that are taken back leave a receipt as it was', async () => {
  const findings = fc.record({
    faces: fc.nat(2),
    caveat: fc.constantFrom(null, 'It is cut off.'),
    note: fc.constantFrom(undefined, 'A note.'),
  });
  await fc.assert(
    fc.property(findings, fc.integer({ min: 1, max: 3 }), (found, marks) => {
      const step = (change) => (receipt) => withMark(receipt, change, found.caveat !== null);
      const marked = Array.from({ length: marks }).reduce(step(1), receiptFor('a', found));
      expect(marked).toMatchObject({ status: 'ok', faces: found.faces + marks });
      expect(Array.from({ length: marks }).reduce(step(-1), marked)).toEqual(receiptFor('a', found));
    }),
  );
});
