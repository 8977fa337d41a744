import { hash, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { createImport } from '../../app/services/imports/create.ts';
import { planRetraining } from '../../app/services/training/retraining/plan.ts';
import { draw, photoOf, photoOfTwo, putPeople } from '../support/drawn.ts';
import { zipOf } from '../support/media.ts';
import { has } from '../support/real.ts';
import { ALL, desk, LEAD, PASSWORD as passphrase } from '../support/team.ts';
import { traces } from '../support/traces.ts';

function bytesOf({ site }, { id, sha256, file }) {
  return site.open().run((context) =>
    context.read((store) => ({
      name: file,
      sha256,
      original: readFileSync(file),
      embedding: Buffer.from(store.faces.embedding(id, store.searches.list(1)[0].model.towers.spot).buffer),
    })),
  );
}

test('an erased file, subject and case leave no byte or name in the workspace, but what another case holds stays', async () => {
  const made = desk();
  const { solo, site, bring, searchedCase } = made;
  const { caseId, searchId, face, faceId, probe, list, stills } = await searchedCase(solo, 'Secret');
  const kept = await searchedCase(solo, 'Other', 20);
  const [, { face: shared }, { face: last }] = await list();
  await bring(solo, kept.stills, site.put('copy.png', readFileSync(shared.file)));
  await solo('nameSubject', { caseId, faceId: probe.id, name: 'Subject Nineteen' });
  await solo('judge', { searchId, faceId, ...LEAD, notes: 'A note on the lead' });
  await solo('labelPair', { idFace: probe.id, spotFace: faceId, label: 'same' });
  // Only a large still has a stored thumbnail.
  const large = await draw([{ person: 40 }], { width: 1200, height: 900 })
    .png()
    .toBuffer();
  await bring(solo, stills, site.put('large.png', large));
  const { id, sha256 } = (await list()).find((each) => each.face.image.width === 1200).face;
  const thumbnail = (await made.api.picture(undefined, id, 'thumbnail')).subarray(-900, -700);
  expect(traces(site, { thumbnail })).toEqual(['thumbnail']);
  await solo('erase', { target: { kind: 'file', caseId, sha256 } });
  expect(traces(site, { thumbnail })).toEqual([]);

  const ofFile = { ...bytesOf(made, face), note: 'A note on the lead' };
  const ofSubject = { ...bytesOf(made, probe), subject: 'Subject Nineteen' };
  const ofCase = { ...bytesOf(made, last), case: 'Secret', orphan: 'left by a killed import' };
  site.put(`home/workspace/originals/ab/${'ab'.repeat(32)}.tmp`, ofCase.orphan);
  site.put(`home/workspace/staging/999999999 ${randomUUID()}/copy`, ofFile.original);
  site.put(`home/workspace/inbox/${randomUUID()}`, ofFile.original);
  const usersOwn = ['staging/2024 plans/a.txt', 'inbox/letter.txt', 'originals/01/photo.jpg'].map((name) =>
    site.put(`home/workspace/${name}`, 'mine'),
  );
  for (const each of [ofFile, ofSubject, ofCase]) expect(traces(site, each)).toEqual(Object.keys(each));

  await solo('setLegalHold', { caseId, held: true });
  await expect(solo('erase', { target: { kind: 'file', caseId, sha256: face.sha256 } })).rejects.toThrow('legal hold');
  await solo('setLegalHold', { caseId, held: false });
  expect(await solo('erase', { target: { kind: 'file', caseId, sha256: face.sha256 } })).toEqual({
    files: 1,
    receipts: 1,
    searches: 0,
    judgements: 1,
    pairs: 1,
    trainingPhotos: 1,
    heldElsewhere: 0,
    models: [],
    cancelled: [],
  });
  expect(traces(site, ofFile)).toEqual([]);
  expect([(await solo('getSearch', { searchId })).faces, (await solo('summarisePairs')).same]).toEqual([7, 0]);

  expect(await solo('erase', { target: { kind: 'subject', caseId, subjectId: 1 } })).toMatchObject({
    files: 1,
    searches: 1,
  });
  expect(traces(site, ofSubject)).toEqual([]);
  expect(await site.json('case', 'erase', 'Secret', '--yes')).toMatchObject({ files: 7, heldElsewhere: 1 });
  expect(traces(site, { ...ofCase, shared: readFileSync(shared.file) })).toEqual(['shared']);
  expect(await kept.list()).toHaveLength(9);
  expect(usersOwn.map((path) => String(readFileSync(path)))).toEqual(['mine', 'mine', 'mine']);
  expect((await solo('verifyAudit')).fault).toBeNull();
});

test.runIf(has.tensorflow)('it names the models that were trained on what it erases', async () => {
  const { solo, site, bring, pick, searchedCase } = desk();
  await putPeople(site, 12);
  const { caseId, stills } = await searchedCase(solo);
  await bring(solo, stills, 'people');
  await solo('addPairs', { source: pick('people') });
  await solo('runRetraining', { retrainingId: await site.open().run(planRetraining, 'quick') });
  await site.open().run(planRetraining, 'quick');
  expect(await solo('erase', { target: { kind: 'case', caseId } })).toMatchObject({
    models: ['retrained-1'],
    cancelled: ['retrained-2'],
  });
  expect((await solo('listRetrainings')).map(({ state }) => state)).toEqual(['cancelled', 'done']);
  expect(traces(site, { photo: hash('sha256', await photoOf(3, 2)) })).toEqual([]);
});

test('what would go is named and counted first, and nothing stands for the whole case but its own name', async () => {
  const { solo, site, searchedCase } = desk();
  const { caseId, searchId, face, faceId } = await searchedCase(solo);
  await solo('judge', { searchId, faceId, ...LEAD });
  const target = { kind: 'file', caseId, sha256: face.sha256 };
  const { what, confirmation, alsoSubjects, ...counts } = await solo('planErasure', { target });
  expect([what, confirmation, alsoSubjects]).toEqual([
    `the file “${face.file}” from the case “Case”`,
    'Case still 2.png',
    [],
  ]);
  await expect(solo('erase', { target: { kind: 'file', caseId } })).rejects.toThrow('not valid');
  await expect(solo('erase', { target: { caseId } })).rejects.toThrow('not valid');
  for (const option of ['--file', '--subject'])
    expect((await site.cli('case', 'erase', 'Case', option, '', '--yes')).status).toBe(1);

  const asked = await site.cli('case', 'erase', 'Case');
  expect([asked.status, asked.stderr]).toEqual([
    2,
    expect.stringContaining('the whole case “Case” for good: 9 files, 9 receipts, 1 search and 1 judgement.'),
  ]);
  expect(await solo('erase', { target })).toEqual(counts);
});

test('a shared file takes only the pairs of the case that it is erased from, and spares a retraining that keeps it', async () => {
  const { solo, site, bring, pick, searchedCase } = desk();
  const own = await searchedCase(solo, 'Secret');
  const held = await searchedCase(solo, 'Held', 20);
  await bring(solo, held.stills, site.put('copy.png', readFileSync(own.face.file)));
  for (const { probe } of [own, held])
    await solo('labelPair', { idFace: probe.id, spotFace: own.faceId, label: 'same' });
  await putPeople(site, 12, () => 2);
  await solo('addPairs', { source: pick('people') });
  const retrainingId = await site.open().run(planRetraining, 'quick');
  await solo('setLegalHold', { caseId: held.caseId, held: true });
  const { same } = await solo('summarisePairs');

  const target = { kind: 'file', caseId: own.caseId, sha256: own.face.sha256 };
  expect(await solo('erase', { target })).toMatchObject({
    pairs: 1,
    trainingPhotos: 0,
    heldElsewhere: 1,
    cancelled: [],
  });
  expect([(await solo('summarisePairs')).same, (await solo('listRetrainings'))[0].state]).toEqual([same - 1, 'paused']);
  expect(traces(site, { name: own.face.file })).toEqual([]);
  await expect(solo('erase', { target: { kind: 'training', photos: 'all' } })).rejects.toThrow(
    'Held is under a legal hold',
  );

  const asked = await site.cli('pairs', 'erase', 'people/3');
  expect(asked.stderr).toMatch(
    /2 training photos and 1 training pair\..* That cancels the unfinished retraining of retrained-1\./,
  );
  await site.json('pairs', 'erase', 'people/3', '--yes');
  expect(traces(site, { name: 'people/3/', photo: await photoOf(3, 2), other: 'people/4/' })).toEqual(['other']);
  expect((await solo('listAudit', ALL))[0]).toMatchObject({
    action: 'retraining-cancelled',
    ids: JSON.stringify({ retraining: retrainingId }),
  });
});

test('a photo that `pairs add` could not use is not kept', async () => {
  const { solo, site, pick } = desk();
  await putPeople(site, 2);
  const blank = await draw([]).png().toBuffer();
  site.put('people/0/blank.png', blank);
  await solo('addPairs', { source: pick('people') });
  expect(traces(site, { blank, used: await photoOf(1, 1) })).toEqual(['used']);
});

test('roster rows with no photo or no face, and the names of unreadable files, can be erased', async () => {
  const { solo, site, pick, bring, searchedCase } = desk();
  const { caseId, ids, stills } = await searchedCase(solo);
  const blank = await draw([]).png().toBuffer();
  site.put('blank.png', blank);
  site.put('roster.csv', 'name,photo\nMissing Subject,gone.png\nFaceless Subject,blank.png');
  await solo('importRoster', { galleryId: ids, file: pick('roster.csv') });
  await bring(solo, stills, site.put('telling name.txt', 'text'));
  const wanted = {
    missing: 'Missing Subject',
    path: 'gone.png',
    faceless: 'Faceless Subject',
    blank,
    unread: 'telling name',
  };
  expect(traces(site, wanted)).toEqual(Object.keys(wanted));
  const listed = async (of, text) =>
    (await solo('listHoldings', { wanted: { of, caseId }, text })).first.map(({ target }) => target.kind);
  expect([await listed('subjects', ''), await listed('files', 'TELLING')]).toEqual([['rows', 'rows'], ['path']]);

  for (const what of [
    ['--subject', 'Missing Subject'],
    ['--subject', 'Faceless Subject'],
    ['--file', 'telling name.txt'],
  ])
    await site.json('case', 'erase', 'Case', ...what, '--yes');
  expect(traces(site, wanted)).toEqual([]);
  expect(await solo('listGalleries', { caseId })).toMatchObject([{ faces: 1 }, { faces: 8 }]);
});

test('resuming an older import does not bring an erased file back, and a new import does', async () => {
  const { solo, site, bring, searchedCase } = desk();
  const { caseId, stills, face, list } = await searchedCase(solo);
  const bytes = readFileSync(face.file);
  const paths = [site.put('copy.png', bytes), site.put('new.png', await photoOf(30))];
  const importId = await site.open().run(createImport, stills, { paths });
  await solo('erase', { target: { kind: 'file', caseId, sha256: face.sha256 } });
  await solo('runImport', { importId });
  await solo('retryImport', { importId });
  expect(await solo('listReceipts', { importId, ...ALL })).toMatchObject([
    { status: 'refused', reason: expect.stringContaining('erased') },
    { status: 'ok' },
  ]);
  expect(traces(site, { bytes, sha256: face.sha256 })).toEqual([]);
  await bring(solo, stills, 'copy.png');
  expect((await list())[0].face.sha256).toBe(face.sha256);
});

test('an older export opens without what was erased since, unless an admin asks for that', async () => {
  const { solo, site, pick, searchedCase } = desk();
  const { caseId, face } = await searchedCase(solo);
  await solo('exportCase', { caseId, passphrase, file: pick('case') });
  const open = (more = {}) => solo('openArchive', { passphrase, file: pick('case'), ...more });
  await solo('erase', { target: { kind: 'file', caseId, sha256: face.sha256 } });
  expect(await open()).toMatch(/“Case \(2\)”. What was erased from it here since, in 1 erasure, was left out/);
  expect(traces(site, { bytes: readFileSync(face.file), name: face.file })).toEqual([]);
  expect(await solo('listCandidates', { searchId: 2, ...ALL })).toHaveLength(7);

  for (const id of [1, 2]) await solo('erase', { target: { kind: 'case', caseId: id } });
  await expect(open()).rejects.toThrow('was erased here after it was made');
  expect(traces(site, { name: 'Case still' })).toEqual([]);
  await open({ withErased: true });
  expect(await solo('listCandidates', { searchId: 3, ...ALL })).toHaveLength(8);
});

test('nothing is erased while a backup has a copy of it', async () => {
  const { solo, site, pick, searchedCase } = desk();
  const { caseId } = await searchedCase(solo, 'Secret');
  const backup = solo('backUp', { passphrase, file: pick('backup') });
  await vi.waitUntil(() => site.open().run((context) => context.isStaging()), { interval: 1 });
  await expect(solo('erase', { target: { kind: 'case', caseId } })).rejects.toThrow('such as a backup');
  await backup;
  await solo('erase', { target: { kind: 'case', caseId } });
  expect(traces(site, { name: 'Secret' })).toEqual([]);
});

test('a ZIP file stands for all its entries, and a file is found by the name of any copy', async () => {
  const { solo, site, bring, searchedCase } = desk();
  const { caseId, stills, face } = await searchedCase(solo);
  const photo = await photoOf(30);
  await bring(
    solo,
    stills,
    site.put('pack.zip', await zipOf({ 'a.png': photo, 'b.txt': 'text' })),
    site.put('second name.png', readFileSync(face.file)),
  );
  expect(await site.json('case', 'erase', 'Case', '--file', 'pack.zip', '--yes')).toMatchObject({
    files: 1,
    receipts: 2,
  });
  expect(traces(site, { photo, name: 'pack.zip' })).toEqual([]);
  expect((await solo('listHoldings', { wanted: { of: 'files', caseId }, text: 'second name' })).first).toMatchObject([
    { name: face.file },
  ]);
});

test('a subject takes their rows under any spelling or earlier name, and whoever shares their file is named first', async () => {
  const { solo, site, pick, bring, searchedCase } = desk();
  const { caseId, ids } = await searchedCase(solo);
  for (const person of [30, 31]) site.put(`${person}.png`, await photoOf(person));
  site.put(
    'roster.csv',
    'name,ref,photo\nFirst Zebulon,71,30.png\nF. Zebulon,71,a.png\nOld Name,,31.png\nOld Name,,b.png',
  );
  await solo('importRoster', { galleryId: ids, file: pick('roster.csv') });
  const subjects = await solo('listSubjects', { caseId });
  await solo('nameSubject', { caseId, faceId: subjects[1].faceIds[0], name: 'New Name', photos: [] });
  for (const { id } of subjects) await solo('erase', { target: { kind: 'subject', caseId, subjectId: id } });
  expect(traces(site, { spelt: 'Zebulon', old: 'Old Name', renamed: 'New Name' })).toEqual([]);

  const main = await solo('firstFaceOf', {
    importId: await bring(solo, ids, site.put('two.png', await photoOfTwo(40, 41))),
  });
  const named: any[] = [];
  for (const [i, { id }] of (await solo('listFacesBeside', { faceId: main.id })).entries())
    named.push(await solo('nameSubject', { caseId, faceId: id, name: `Subject ${i}` }));
  expect(await solo('planErasure', { target: { kind: 'subject', caseId, subjectId: named[0].id } })).toMatchObject({
    alsoSubjects: ['Subject 1'],
  });
});
