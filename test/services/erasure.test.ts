import { hash, randomUUID } from 'node:crypto';
import { globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { draw, photoOf, putPeople } from '../support/drawn.ts';
import { has } from '../support/real.ts';
import { desk, LEAD } from '../support/team.ts';

/** Those of the texts and bytes that some file of the workspace still holds, in its content or its name. */
function traces({ workspace }, wanted) {
  const files = globSync(join(workspace, '**')).filter((path) => statSync(path).isFile());
  const all = Buffer.concat(files.flatMap((path) => [Buffer.from(path), readFileSync(path)]));
  return Object.keys(wanted).filter((name) => all.includes(wanted[name]));
}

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
  await solo('erase', { caseId, sha256 });
  expect(traces(site, { thumbnail })).toEqual([]);

  const [ofFile, ofSubject, ofCase] = [
    { ...bytesOf(made, face), note: 'A note on the lead' },
    { ...bytesOf(made, probe), subject: 'Subject Nineteen' },
    { ...bytesOf(made, last), case: 'Secret', orphan: 'left by a killed import' },
  ];
  site.put(`home/workspace/originals/ab/${'ab'.repeat(32)}.tmp`, ofCase.orphan);
  site.put(`home/workspace/staging/999999999 ${randomUUID()}/copy`, ofFile.original);
  site.put(`home/workspace/inbox/${randomUUID()}`, ofFile.original);
  const usersOwn = ['staging/2024 plans/a.txt', 'inbox/letter.txt', 'originals/01/photo.jpg'].map((name) =>
    site.put(`home/workspace/${name}`, 'mine'),
  );
  for (const each of [ofFile, ofSubject, ofCase]) expect(traces(site, each)).toEqual(Object.keys(each));

  await solo('setLegalHold', { caseId, held: true });
  await expect(solo('erase', { caseId, sha256: face.sha256 })).rejects.toThrow('legal hold');
  await solo('setLegalHold', { caseId, held: false });
  expect(await solo('erase', { caseId, sha256: face.sha256 })).toEqual({
    files: 1,
    searches: 0,
    heldElsewhere: 0,
    models: [],
  });
  expect(traces(site, ofFile)).toEqual([]);
  expect([(await solo('getSearch', { searchId })).faces, (await solo('summarisePairs')).same]).toEqual([7, 0]);

  expect(await solo('erase', { caseId, subjectId: 1 })).toMatchObject({ files: 1, searches: 1 });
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
  await solo('addPairs', { selection: pick('people') });
  await solo('runRetraining', { retrainingId: await solo('createRetraining', { preset: 'quick' }) });
  await solo('createRetraining', { preset: 'quick' });
  expect(await solo('erase', { caseId })).toMatchObject({ models: ['retrained-1'] });
  expect((await solo('listRetrainings')).map(({ state }) => state)).toEqual(['cancelled', 'done']);
  expect(traces(site, { photo: hash('sha256', await photoOf(3, 2)) })).toEqual([]);
});
