// test/fixtures/handed-over-6.tar.gz has a workspace of schema 6 with the states that schema 7 treats otherwise, and the
// case, package, review, backup and list that were written from it. Never change it.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { findingsText } from '../../app/domain/review/judgements.ts';
import { ROOT } from '../support/real.ts';
import { site as newSite } from '../support/site.ts';
import { ALL, desk, PASSWORD as passphrase } from '../support/team.ts';

function unpacked(workspace = 'workspace') {
  const site = newSite();
  execFileSync('tar', ['-xzf', join(ROOT, 'test/fixtures/handed-over-6.tar.gz')], { cwd: site.folder });
  const at = (name) => join(site.folder, name);
  Object.assign(site.env, {
    LIKENESS_WORKSPACE: at(workspace),
    LIKENESS_MODELS: at('models'),
    LIKENESS_CATALOGUE: at('catalogue.json'),
  });
  const made = desk(site);
  return {
    ...made,
    at,
    sealed: (name) => ({ passphrase, file: made.pick(name) }),
    signIn: async () => made.as(await made.solo('signIn', { name: 'all roles', password: passphrase })),
  };
}

async function expectWhole(call, searchId) {
  const rows = await call('listCandidates', { searchId, filter: { grouped: true }, ...ALL });
  expect(rows.slice(0, 2).map(({ face }) => face.origins[0].camera)).toEqual(['Till', 'Door']);
  expect([rows.length, rows.filter(({ face }) => face.marking).length]).toEqual([8, 1]);
  const [first] = await call('listJudgements', { searchId, faceId: rows[0].face.id });
  expect(findingsText(first)).toBe('Similar: chin. Different: jawline.');
  return rows;
}

test('its workspace keeps its marks, takes its review back, and can mend what schema 6 left', async () => {
  const { signIn, sealed, pick, at } = unpacked();
  const call = await signIn();
  const rows = await expectWhole(call, 1);
  await call('openArchive', sealed('review.likeness'));
  expect((await call('listJudgements', { searchId: 1, faceId: rows[0].face.id }))[1].features).toEqual({
    jawline: 'similar',
  });
  await call('exportList', { searchId: 1, file: pick('list.xlsx') });
  const database = new Sqlite(at('workspace/likeness.sqlite'));
  expect([
    database.prepare('SELECT * FROM sessions WHERE account_id = 2').all(),
    database.pragma('foreign_key_check'),
  ]).toEqual([[], []]);
  database.close();

  await call('retryImport', { importId: 4 });
  expect(await call('listReceipts', { importId: 4, ...ALL })).toMatchObject([{ status: 'ok', faces: 1 }]);
  const subjects = async () =>
    (await call('listSubjects', { caseId: 1 })).map(({ name, faceIds }) => `${name}: ${faceIds.length}`);
  expect(await subjects()).toEqual(['Namesake: 2']);
  await call('importRoster', { galleryId: 1, file: pick('staff/roster.csv') });
  expect(await subjects()).toEqual(['Namesake (E1): 1', 'Namesake (E2): 1']);

  expect(await call('restore', sealed('backup.likeness'))).toMatchObject({ cases: 1, erasedAgain: 1, unrepeatable: 0 });
  await expectWhole(call, 1);
});

test('its backup, its case and its package open in a new workspace', async () => {
  const restored = unpacked('new');
  expect(await restored.solo('restore', restored.sealed('backup.likeness'))).toMatchObject({
    cases: 2,
    takesOver: true,
    missing: 0,
  });
  const call = await restored.signIn();
  await expectWhole(call, 1);
  expect((await call('verifyAudit')).fault).toBeNull();

  const { solo, sealed } = unpacked('new');
  await solo('openArchive', sealed('case.likeness'));
  await solo('revealList', { searchId: 1 });
  await expectWhole(solo, 1);
  await solo('openArchive', sealed('package.likeness'));
  await solo('openReview', { searchId: 2 });
  expect((await solo('getReview', { searchId: 2 })).items).toHaveLength(5);
});
