import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { draw, photoOf, photoOfTwo } from '../support/drawn.ts';
import { zipOf } from '../support/media.ts';
import { ALL, desk, PASSWORD } from '../support/team.ts';

async function withCase() {
  const made = desk();
  const { solo, searchedCase } = made;
  return {
    ...made,
    ...(await searchedCase(solo)),
    receipts: (importId) => solo('listReceipts', { importId, ...ALL }),
    members: (galleryId) => solo('listGalleryFaces', { galleryId, ...ALL }),
    async bringBack(importId) {
      await solo('retryImport', { importId });
    },
  };
}

test('an undone import comes back whole with its source gone: marked, corrected, pasted and packed faces too', async () => {
  const { solo, site, api, stills, searchId, face, list, receipts, bringBack } = await withCase();
  const paths = [
    site.put('drive/blank.png', await draw([], { take: 3 }).png().toBuffer()),
    site.put('drive/plain.png', await photoOf(30)),
    site.put('drive/pack.zip', await zipOf({ 'in.png': await photoOf(31) })),
  ];
  const selection = api.select({ paths, images: [{ name: 'pasted.png', bytes: await photoOf(32) }] });
  const importId = await solo('importFiles', { galleryId: stills, files: selection });
  const [blank, plain] = await receipts(importId);
  await solo('markInGallery', { galleryId: stills, detectionId: blank.detectionId, landmarks: face.landmarks });
  const { id: faceId } = (await list()).find((each) => each.face.detectionId === plain.detectionId).face;
  await solo('correctCandidate', {
    searchId,
    faceId,
    detectionId: plain.detectionId,
    landmarks: face.landmarks.map(([x, y]) => [x + 5, y]),
  });
  const shown = async () => [(await list()).map(({ fresh, ...rest }) => rest), await receipts(importId)];
  const before = await shown();
  expect(before[0]).toHaveLength(12);

  rmSync(join(site.folder, 'drive'), { recursive: true });
  await solo('undoImport', { importId });
  expect(await list()).toHaveLength(8);
  const { stdout } = await site.cli('imports', 'list', '--case', 'Case');
  expect([stdout.includes('4 taken back.'), stdout.includes('refused')]).toEqual([true, false]);
  await bringBack(importId);
  expect(await shown()).toEqual(before);
});

test('an ID photo comes back with its pick and its name', async () => {
  const { solo, site, bring, caseId, ids, members, bringBack } = await withCase();
  const importId = await bring(solo, ids, site.put('two.png', await photoOfTwo(30, 31)));
  const main = await solo('firstFaceOf', { importId });
  const other = (await solo('listFacesBeside', { faceId: main.id })).find(({ id }) => id !== main.id);
  await solo('chooseFace', { caseId, insteadOf: main.id, faceId: other.id });
  await solo('nameSubject', { caseId, faceId: other.id, name: 'Subject' });
  const before = await members(ids);
  await solo('undoImport', { importId });
  expect([(await members(ids)).length, await solo('listSubjects', { caseId })]).toEqual([1, []]);
  await bringBack(importId);
  expect(await members(ids)).toEqual(before);
});

test('an undone import leaves its names on no other import of the same bytes', async () => {
  const { solo, site, bring, stills, members, receipts } = await withCase();
  const fileOf = async () => (await members(stills)).at(-1).file;
  const wrong = site.put('wrong.png', await photoOf(30));
  await solo('undoImport', { importId: await bring(solo, stills, wrong) });
  const [right, copy] = ['right.png', 'copy.png'].map((name) => site.put(name, readFileSync(wrong)));
  const importId = await bring(solo, stills, right);
  expect([await receipts(importId), await fileOf()]).toMatchObject([[{ status: 'ok', reason: null }], right]);
  await bring(solo, stills, copy);
  await solo('undoImport', { importId });
  expect(await fileOf()).toBe(copy);
});

test('a legal hold stops an undo', async () => {
  const { solo, caseId, importId, list } = await withCase();
  await solo('setLegalHold', { caseId, held: true });
  await expect(solo('undoImport', { importId })).rejects.toThrow('legal hold');
  expect(await list()).toHaveLength(8);
});

test('an undone roster takes its names off a photo that stays, corrected or not, whatever another case has', async () => {
  const { solo, site, pick, bring, caseId, ids, stills, faceId, members, searchedCase } = await withCase();
  await bring(solo, ids, site.put('30.png', await photoOf(30)));
  site.put('roster.csv', 'name,photo\nSubject,30.png');
  async function roster(galleryId) {
    const importId = await solo('importRoster', { galleryId, file: pick('roster.csv') });
    return importId;
  }
  await roster((await searchedCase(solo, 'Other', 10)).ids);
  const importId = await roster(ids);
  const searchId = await solo('createSearch', { galleryId: stills, probeFaceId: (await members(ids))[1].id });
  await solo('extendSearch', { searchId });
  await solo('correctProbe', { searchId, faceId, landmarks: (await members(ids))[1].landmarks });
  await solo('undoImport', { importId });
  expect([(await members(ids)).length, await solo('listSubjects', { caseId })]).toEqual([2, []]);
});

test('an import that was undone before its case was exported comes back there with its marks', async () => {
  const { solo, site, pick, bring, caseId, stills, face, receipts, bringBack } = await withCase();
  const importId = await bring(solo, stills, site.put('blank.png', await draw([]).png().toBuffer()));
  await solo('markInGallery', {
    galleryId: stills,
    detectionId: (await receipts(importId))[0].detectionId,
    landmarks: face.landmarks,
  });
  await solo('undoImport', { importId });
  await solo('exportCase', { caseId, passphrase: PASSWORD, file: pick('case') });
  await solo('openArchive', { passphrase: PASSWORD, file: pick('case') });
  await bringBack(2 * importId);
  expect(await receipts(2 * importId)).toMatchObject([
    { status: 'ok', faces: 1, reason: 'A face was marked by hand.' },
  ]);
  expect((await solo('listGalleries', { caseId: 2 }))[1].faces).toBe(9);
});
