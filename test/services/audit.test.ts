import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sentenceOf } from '../../app/domain/accounts/audit-wording.ts';
import { ACTIONS } from '../../app/domain/accounts/audit.ts';
import { ALL, desk, LEAD, PASSWORD, team } from '../support/team.ts';

const read = async (call, filter = {}) =>
  (await call('readAudit', { ...ALL, ...filter })).map(({ sentence }) => sentence);

test('the log reads as sentences, narrowed by case, person, act and day, and forgets what was erased', async () => {
  const { admin, investigator, first, caseId, searchId, faceId } = await team();
  const { probe } = await investigator('getSearch', { searchId });
  await investigator('nameSubject', { caseId, faceId: probe.id, name: 'Sought' });
  await first('revealList', { searchId });
  await first('judge', { searchId, faceId, ...LEAD });
  await investigator('createCase', { name: 'Other' });

  const judged = { ofCase: caseId, person: 'FIRST', action: 'judgement' };
  expect(await read(admin, judged)).toEqual(['first judged a candidate of search 1, in case “Case”.']);
  expect(await read(admin, { ofCase: caseId + 1 })).toEqual(['investigator created case “Other”.']);
  expect(await read(admin, { ofCase: caseId })).toContain('investigator began import 1, of 1 file, in case “Case”.');
  expect(await admin('countMatchingAudit', judged)).toBe(1);
  expect(await read(admin, { ...judged, person: 'second' })).toEqual([]);

  const [{ at }] = await admin('listAudit', { ...ALL, ...judged });
  expect(await read(admin, { ...judged, from: at.slice(0, 10), to: at.slice(0, 10) })).toHaveLength(1);
  expect([await read(admin, { to: '2020-01-01' }), await read(admin, { from: '2999-01-01' })]).toEqual([[], []]);
  await expect(read(admin, { from: '31/01/2030' })).rejects.toThrow('year first');
  await expect(read(admin, { from: '2030-01-02', to: '2030-01-01' })).rejects.toThrow('must not end before');

  expect((await read(admin)).join()).not.toContain('Sought');
  await admin('changeAccount', { name: 'investigator', roles: ['admin', 'investigator'] });
  expect(await read(investigator, judged)).toEqual([
    'first judged a candidate of search 1 for “Sought”, in case “Case”.',
  ]);

  await admin('erase', { target: { kind: 'case', caseId } });
  expect(await read(admin, { action: 'erasure' })).toEqual(['admin erased case 1.']);
  expect((await read(investigator)).join()).not.toMatch(/Sought|“Case”|undefined|NaN/);
});

test('a restore does not put another workspace’s names on earlier entries', async () => {
  const [here, there] = [desk(), desk()];
  await there.solo('createCase', { name: 'Theirs' });
  await there.solo('backUp', { passphrase: PASSWORD, file: there.pick('backup') });
  await here.solo('createCase', { name: 'Ours' });
  await here.solo('restore', { passphrase: PASSWORD, file: here.pick(join(there.site.folder, 'backup')) });
  await here.solo('setLegalHold', { caseId: 1, held: true });
  expect(await read(here.solo, { action: 'case' })).toEqual([expect.stringMatching(/created case 1\.$/)]);
  expect(await read(here.solo, { ofCase: 1 })).toEqual([expect.stringMatching(/put a legal hold on case “Theirs”\.$/)]);
});

test('every act has a sentence of its own', () => {
  const ids = { case: 1, search: 1, account: 1, roster: 1, import: 1, retraining: 1 };
  const names = { case: () => 'C', search: () => 'S', account: () => 'A', roster: () => 'R' };
  expect(new Set(ACTIONS.map((action) => sentenceOf('P', action, ids, names))).size).toBe(ACTIONS.length);
});
