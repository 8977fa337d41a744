import { hash, randomBytes } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Seat } from '../../app/contract/seat/index.ts';
import { isOutOfReach } from '../../app/domain/shared/errors.ts';
import { seeded } from '../../app/domain/shared/random.ts';
import { photoOf } from '../support/drawn.ts';
import { desk, NO_LEAD, PASSWORD } from '../support/team.ts';
import { lineTo, seatAt, serveCommand, unit } from '../support/unit.ts';

const PATIENTLY = { timeout: 120_000, interval: 200 };

async function served() {
  const made = desk();
  const { calls, tokens } = await made.accounts({ admin: ['admin', 'investigator', 'analyst'] });
  const found = await made.searchedCase(calls.admin);
  const server = await serveCommand(made.site);
  return { ...made, ...found, server, call: seatAt(server, tokens.admin) };
}

test('50 kills of the server lose nothing that it had acknowledged, and its imports go on by themselves', async () => {
  const { site, pick, server, call, caseId, stills, searchId, faceId } = await served();
  const { between } = seeded('kills');
  const acknowledged = { notes: [] as string[], cases: [] as string[], imports: [] as number[] };
  const over = new AbortController();
  async function repeat(act) {
    for (let turn = 0; !over.signal.aborted; turn++)
      await act(turn).then(
        () => setTimeout(40),
        (error) => (isOutOfReach(error) ? setTimeout(40) : Promise.reject(error)),
      );
  }
  const working = Promise.all([
    repeat((turn) =>
      call('judge', { searchId, faceId, ...NO_LEAD, notes: `${turn}` }).then(() => acknowledged.notes.push(`${turn}`)),
    ),
    repeat((turn) => call('createCase', { name: `${turn}` }).then(() => acknowledged.cases.push(`${turn}`))),
    repeat(async (turn) => {
      if ((await call('listJobs')).length > 1) return;
      for (const i of [0, 1]) site.put(`${turn}/${i}.png`, Buffer.concat([await photoOf(i), randomBytes(20_000)]));
      await call('importFiles', { galleryId: stills, files: pick(`${turn}`) });
    }),
    // An import is acknowledged as soon as a seat sees it.
    repeat(async () => (acknowledged.imports = (await call('listImports', { caseId })).map(({ id }) => id))),
  ]);
  for (let kill = 0; kill < 50; kill++) {
    await setTimeout(between(50, 700));
    await server.end();
    await server.start();
  }
  over.abort();
  await working;

  // One that was killed between its list of files and its job waits to be resumed.
  const withJobs = (await call('listJobs')).map(({ target }) => target);
  const waiting = (await call('listImports', { caseId })).filter(
    ({ id, state }) => state === 'stopped' && !withJobs.includes(id),
  );
  expect(waiting.filter(({ done }) => done > 0)).toEqual([]);
  for (const { id } of waiting) await call('runImport', { importId: id });
  const imports = await vi.waitFor(async () => {
    const all = await call('listImports', { caseId });
    expect(all.filter(({ state }) => state !== 'done')).toEqual([]);
    return all;
  }, PATIENTLY);
  expect(imports.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged.imports));
  const receipts = (
    await Promise.all(imports.slice(0, -2).map(({ id }) => call('listAllReceipts', { importId: id })))
  ).flat();
  expect(new Set(receipts.map(({ status }) => status))).toEqual(new Set(['ok']));
  const stored = globSync('originals/*/*', { cwd: site.workspace }).map((path) => path.slice(-64));
  expect(stored).toEqual(expect.arrayContaining(receipts.map(({ file }) => hash('sha256', readFileSync(file)))));
  expect((await call('listJudgements', { searchId, faceId })).map(({ notes }) => notes)).toEqual(
    expect.arrayContaining(acknowledged.notes),
  );
  expect((await call('listCases')).map(({ name }) => name)).toEqual(expect.arrayContaining(acknowledged.cases));
  expect(Math.min(acknowledged.notes.length, acknowledged.cases.length)).toBeGreaterThan(50);
  expect([(await call('verifyAudit')).fault, (await call('verifyOriginals')).faults]).toEqual([null, []]);
});

test('50 cuts in an upload lose nothing, though its window locks meanwhile, and little is sent twice', async () => {
  const { site, pick, server, tokens, investigator } = await unit();
  const { between } = seeded('cuts');
  let next = 300_000;
  const line = await lineTo(
    server,
    ({ up, cuts }) => cuts < 50 && up > next && Boolean((next = up + between(2e5, 18e5))),
  );
  const sizes = [40e6, 20e6, ...Array.from({ length: 20 }, () => 1e6)];
  for (const [i, size] of sizes.entries())
    site.put(`in/${i}.png`, Buffer.concat([await photoOf(i % 8), randomBytes(size)]));
  const { id: galleryId } = await investigator('openOrCreateGallery', { caseName: 'Case', role: 'spot' });
  const importing = seatAt(line, tokens.investigator)('importFiles', { galleryId, files: pick('in') });
  await vi.waitUntil(() => line.counts.cuts > 0, { ...PATIENTLY, interval: 5 });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 16 * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  const importId = await importing;
  await expect(investigator('listCases')).rejects.toThrow('Sign in first');
  const again = seatAt(server, await investigator('signIn', { name: 'investigator', password: PASSWORD }));

  expect([line.counts.cuts, (await again('getImport', { importId })).counts]).toEqual([50, { ok: 22 }]);
  for (const file of globSync(join(site.folder, 'in/*'))) {
    const sha256 = hash('sha256', readFileSync(file));
    expect(hash('sha256', readFileSync(join(site.workspace, 'originals', sha256.slice(0, 2), sha256)))).toBe(sha256);
  }
  expect(line.counts.up).toBeLessThan(1.5 * 80e6);
});

test('an import goes on when its seat is closed, and after a clean stop', async () => {
  const { site, pick, server, call, caseId, stills } = await served();
  for (let i = 0; i < 300; i++) site.put(`many/${i}.png`, Buffer.concat([await photoOf(i % 8), randomBytes(8)]));
  const latest = async () => (await call('listImports', { caseId }))[0];
  const token = await call('issueToken', { name: 'admin', password: PASSWORD, days: 1 });
  const seat = new Seat(server);
  const asked = seat
    .as(token)
    .importFiles({ galleryId: stills, files: pick('many') })
    .catch(String);
  await vi.waitFor(async () => expect(await latest()).toMatchObject({ files: 300, state: 'running' }), {
    ...PATIENTLY,
    interval: 20,
  });
  await seat.close();
  await asked;
  const { done } = await latest();
  await vi.waitFor(async () => expect((await latest()).done).toBeGreaterThan(done), { ...PATIENTLY, interval: 20 });

  expect([await server.end('SIGTERM'), server.stderr()]).toEqual([0, '']);
  await server.start();
  await vi.waitFor(
    async () => expect(await latest()).toMatchObject({ state: 'done', counts: { ok: 300 }, problem: null }),
    PATIENTLY,
  );
  expect(globSync('inbox/*', { cwd: site.workspace })).toEqual([]);
});
