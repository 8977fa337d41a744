import { globSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { createImport } from '../../app/services/imports/create.ts';
import { photoOf } from '../support/drawn.ts';
import { ALL, desk, LEAD, PASSWORD as passphrase, team } from '../support/team.ts';
import { traces } from '../support/traces.ts';

test('a restore says what it loses, repeats later erasures, and keeps today’s accounts, members and log', async () => {
  const made = await team();
  const { admin, investigator, first, second, third, as, api, tokens, site, pick, bring, searchedCase } = made;
  const { caseId, searchId, faceId, ids, list } = made;
  const gone = await searchedCase(investigator, 'Gone', 20);
  const sought = await investigator('firstFaceOf', {
    importId: await bring(investigator, ids, site.put('sought.png', await photoOf(40))),
  });
  const { id: subjectId } = await investigator('nameSubject', { caseId, faceId: sought.id, name: 'Erased Subject' });
  await bring(investigator, ids, site.put('unread name.txt', 'text'));
  const before = await list();
  const last = before.at(-1).face;
  await admin('backUp', { passphrase, file: pick('backup') });
  const { head: headInBackup } = await admin('verifyAudit');

  for (const target of [
    { kind: 'case', caseId: gone.caseId },
    { kind: 'file', caseId, sha256: last.sha256 },
    { kind: 'subject', caseId, subjectId },
    { kind: 'path', caseId, name: join(site.folder, 'unread name.txt') },
  ])
    await admin('erase', { target });
  const later = await searchedCase(investigator, 'Later', 50);
  await second('revealList', { searchId });
  await second('judge', { searchId, faceId, ...LEAD });
  await admin('changeAccount', { name: 'first', disabled: true });
  await admin('changeAccount', { name: 'second', password: 'a newer password' });
  await investigator('setMember', { caseId, name: 'third', member: false });
  site.put('home/workspace/retrained-models/retrained-1/card.json', '{}');

  const sealed = { passphrase, file: pick('backup') };
  const plan = await admin('planRestore', sealed);
  expect(plan).toMatchObject({
    cases: 1,
    erasedAgain: 4,
    takesOver: false,
    lost: { cases: ['Later'], files: 9, searches: 1, judgements: 1 },
  });
  expect(Date.now() - Date.parse(plan.madeAt)).toBeLessThan(120_000);
  expect(await admin('listCases')).toHaveLength(2);
  const { head, entries } = await admin('verifyAudit');
  expect(await admin('restore', sealed)).toEqual({ ...plan, missing: 0 });

  expect((await list()).map(({ face, score }) => [face, score])).toEqual(
    before.slice(0, -1).map(({ face, score }) => [face, score]),
  );
  expect((await api.picture(tokens.investigator, faceId, 'region')).length).toBeGreaterThan(100);
  const erased = {
    case: 'Gone',
    file: last.file,
    bytes: readFileSync(last.file),
    subject: 'Erased Subject',
    unread: 'unread name',
    later: later.face.sha256,
  };
  expect([traces(site, erased), globSync(join(site.workspace, '{retrained-models,staging}/*'))]).toEqual([[], []]);
  await expect(first('listCases')).rejects.toThrow('Sign in first');
  await expect(as()('signIn', { name: 'second', password: passphrase })).rejects.toThrow('wrong');
  const again = as(await as()('signIn', { name: 'second', password: 'a newer password' }));
  expect([await third('listCases'), (await again('getSearch', { searchId })).visibility]).toEqual([[], 'seen']);
  expect((await investigator('createCase', { name: 'Next' })).id).toBe(later.caseId + 1);

  const own = await admin('listAudit', ALL);
  expect(own.find(({ action }) => action === 'restore')).toMatchObject({ number: entries + 2, name: 'admin' });
  expect(await admin('verifyAudit', { head })).toMatchObject({ fault: null, others: [{ head: headInBackup }] });
  expect((await admin('listAudit', { ...ALL, log: 1 }))[0]).toMatchObject({ action: 'backup', name: 'admin' });

  const database = new Sqlite(join(site.workspace, 'likeness.sqlite'));
  expect(database.pragma('foreign_key_check')).toEqual([]);
  database.exec("UPDATE other_logs SET actor = '2' WHERE number = 3");
  expect((await admin('verifyAudit')).fault).toEqual({ log: 1, number: 3, problem: 'was altered' });
  database.exec('DELETE FROM other_logs WHERE number >= 3');
  expect((await admin('verifyAudit')).fault).toMatchObject({
    number: entries + 2,
    problem: expect.stringContaining('is gone'),
  });
  database.close();
});

test('an empty workspace takes the backup’s accounts and log, and an empty backup leaves a workspace locked', async () => {
  const { admin, as, site, pick } = await team();
  await admin('backUp', { passphrase, file: pick('backup') });
  const { head } = await admin('verifyAudit');
  const fresh = desk();
  await fresh.solo('backUp', { passphrase, file: fresh.pick('empty') });

  fresh.site.env.LIKENESS_PASSPHRASE = passphrase;
  const asked = await fresh.site.cli('restore', join(site.folder, 'backup'));
  expect([asked.status, asked.stderr]).toEqual([
    2,
    expect.stringMatching(/This backup is of \d{4}-.* UTC, and has 1 case\.\n.*takes the backup’s accounts/),
  ]);
  expect((await fresh.site.cli('restore', join(site.folder, 'backup'), '--yes')).stdout).toMatch(
    /^Restored 1 case from the backup of/,
  );
  expect((await fresh.solo('whoAmI')).actor).toBeNull();
  const there = fresh.as(await fresh.solo('signIn', { name: 'admin', password: passphrase }));
  expect(await there('verifyAudit', { head })).toMatchObject({ fault: null, others: [{ entries: 2 }] });
  expect((await there('listMembers', { caseId: 1 })).length).toBe(4);

  await admin('restore', { passphrase, file: pick(join(fresh.site.folder, 'empty')) });
  expect([(await as()('whoAmI')).actor, await admin('listCases')]).toEqual([null, []]);
});

test('a backup saves all else when stored files are gone or changed, with checkpoints and waiting pasted images', async () => {
  const { solo, site, searchedCase } = desk();
  const { stills, list } = await searchedCase(solo);
  const [missing, changed] = (await list()).slice(-2).map(({ face }) => face);
  const pathOf = ({ sha256 }) => `home/workspace/originals/${sha256.slice(0, 2)}/${sha256}`;
  rmSync(join(site.folder, pathOf(missing)));
  site.put(pathOf(changed), 'altered');
  site.put('home/workspace/retrained-models/retrained-1/training/checkpoint.bin', 'learnt so far');
  const importId = await site
    .open()
    .run(createImport, stills, { paths: [], images: [{ name: 'pasted.png', bytes: await photoOf(30) }] });
  site.env.LIKENESS_PASSPHRASE = passphrase;
  const { status, stdout } = await site.cli('backup', 'backup');
  expect(status).toBe(0);
  for (const part of [
    'all but 2 stored files',
    `missing · ${missing.sha256} · ${missing.file} in Case`,
    `changed · ${changed.sha256}`,
  ])
    expect(stdout).toContain(part);

  const there = desk();
  expect(await there.solo('restore', { passphrase, file: there.pick(join(site.folder, 'backup')) })).toMatchObject({
    missing: 2,
  });
  expect(String(readFileSync(join(there.site.workspace, 'retrained-models/retrained-1/training/checkpoint.bin')))).toBe(
    'learnt so far',
  );
  await there.solo('runImport', { importId });
  expect(await there.solo('listCandidates', { searchId: 1, ...ALL })).toHaveLength(9);
});

test('an erasure in a case’s only copy holds for the case in a backup, and work done after the plan stops a restore', async () => {
  const { solo, site, pick, searchedCase } = desk();
  const sealed = (name) => ({ passphrase, file: pick(name) });
  await solo('backUp', sealed('empty'));
  const { caseId, face } = await searchedCase(solo);
  await solo('backUp', sealed('full'));
  await solo('exportCase', { caseId, ...sealed('case') });
  await solo('restore', sealed('empty'));
  await solo('openArchive', sealed('case'));
  await solo('erase', { target: { kind: 'file', caseId: caseId + 1, sha256: face.sha256 } });

  const { madeAt, lost } = await solo('planRestore', sealed('full'));
  await solo('createCase', { name: 'Meanwhile' });
  await expect(solo('restore', { ...sealed('full'), agreed: { madeAt, lost } })).rejects.toThrow('has changed since');
  expect([(await solo('listCases')).length, traces(site, { bytes: readFileSync(face.file) })]).toEqual([2, []]);
  expect(await solo('restore', sealed('full'))).toMatchObject({ erasedAgain: 1 });
  expect(traces(site, { name: face.file, bytes: readFileSync(face.file) })).toEqual([]);
});
