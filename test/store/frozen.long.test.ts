// What earlier versions stored, and showed of it, is frozen in test/fixtures. Never change one: add the next.
import { execFileSync } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verifyOriginals } from '../../app/services/cases/verify-originals.ts';
import { replay } from '../../app/services/handover/replay.ts';
import { MIGRATIONS } from '../../app/store/migrations/index.ts';
import { ROOT } from '../support/real.ts';
import { site as newSite } from '../support/site.ts';
import { ALL, desk, PASSWORD } from '../support/team.ts';

const FIXTURES = globSync('schema-*.tar.gz', { cwd: join(ROOT, 'test/fixtures') });

test("today's schema is frozen", () => expect(FIXTURES).toContain(`schema-${MIGRATIONS.length}.tar.gz`));

test.each(FIXTURES)('the workspace and the exported case in %s open whole, and can be worked on', async (fixture) => {
  const site = newSite();
  const at = (name) => join(site.folder, name);
  execFileSync('tar', ['-xzf', join(ROOT, 'test/fixtures', fixture)], { cwd: site.folder });
  Object.assign(site.env, {
    LIKENESS_WORKSPACE: at('workspace'),
    LIKENESS_MODELS: at('models'),
    LIKENESS_CATALOGUE: at('catalogue.json'),
  });
  const { api, as, pick, bring } = desk(site);
  const token = await as()('signIn', { name: 'all roles', password: PASSWORD });
  const call = as(token);
  const run = site.open().as(token);
  const shown = JSON.parse(readFileSync(at('shown.json'), 'utf8'));

  const candidates = await call('listCandidates', { searchId: 1, ...ALL });
  expect(candidates).toMatchObject(shown.candidates);
  expect(await call('listReceipts', { importId: 2, ...ALL })).toMatchObject(shown.receipts);
  expect(await call('listJudgements', { searchId: 1, faceId: candidates[0].face.id })).toMatchObject(shown.judgements);
  expect(await call('listImports', { caseId: 1 })).toMatchObject([
    { files: shown.receipts.length, state: 'done' },
    { files: 1 },
  ]);
  for (const { face } of candidates) expect((await api.picture(token, face.id, 'region')).length).toBeGreaterThan(100);
  expect([(await call('verifyAudit')).fault, (await run(verifyOriginals, {})).faults]).toEqual([null, []]);

  const sealing = { passphrase: PASSWORD, file: at('case.likeness') };
  expect(await run(replay, sealing)).toMatchObject([{ faces: candidates.length, reproduced: true }]);
  await call('openArchive', { passphrase: PASSWORD, file: pick(sealing.file) });
  const bare = ({ face: { id, detectionId, ...face }, ...rest }) => ({ ...rest, face });
  expect((await call('listCandidates', { searchId: 2, ...ALL })).map(bare)).toEqual(candidates.map(bare));
  expect(await call('listGalleries', { caseId: 2 })).toMatchObject([{ faces: 1 }, { faces: candidates.length }]);

  // The earliest version read only a file's first page.
  await bring(call, 2, 'in/pages.tif');
  const faces = (await call('listCandidates', { searchId: 1, ...ALL })).map(({ face }) => face);
  expect(
    faces
      .filter(({ file }) => file.endsWith('.tif'))
      .map(({ page }) => page ?? 1)
      .toSorted((p, q) => p - q),
  ).toEqual([1, 2]);
});

// Schema 6's are in handed-over.test.ts.
test.each(FIXTURES.filter((name) => Number(/\d+/.exec(name)) > 6))(
  'the package and the backup in %s open',
  async (fixture) => {
    const site = newSite();
    execFileSync('tar', ['-xzf', join(ROOT, 'test/fixtures', fixture)], { cwd: site.folder });
    const sealed = ({ pick }, name) => ({ passphrase: PASSWORD, file: pick(join(site.folder, name)) });
    const reviewer = desk();
    const admin = desk();
    await reviewer.solo('openArchive', sealed(reviewer, 'package.likeness'));
    await reviewer.solo('openReview', { searchId: 1 });
    expect((await reviewer.solo('getReview', { searchId: 1 })).items).toHaveLength(5);

    await admin.solo('restore', sealed(admin, 'backup.likeness'));
    const call = admin.as(await admin.solo('signIn', { name: 'all roles', password: PASSWORD }));
    const { candidates } = JSON.parse(readFileSync(join(site.folder, 'shown.json'), 'utf8'));
    expect(await call('listCandidates', { searchId: 1, ...ALL })).toMatchObject(candidates);
  },
);
