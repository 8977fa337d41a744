import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DiagnosticLog } from '../../app/services/diagnostics/log.ts';
import { createImport } from '../../app/services/imports/create.ts';
import { AS_FOR_WINDOW } from '../support/client.ts';
import { photoOf } from '../support/drawn.ts';
import { scratch } from '../support/files.ts';
import { asIfKilledThrice } from '../support/imports.ts';
import { ROOT } from '../support/real.ts';
import { seededSite } from '../support/site.ts';
import { desk, PASSWORD, team } from '../support/team.ts';
import { traces } from '../support/traces.ts';

const SOON = { timeout: 60_000, interval: 10 };

/** A job that the test ends by hand. It is run, and not defined, so that the real job of its kind stays. */
function held(run, kind) {
  const { promise, resolve: end } = Promise.withResolvers();
  return { end, done: run((context) => context.jobs.run(context, { kind, work: () => promise }, {})) };
}

async function putStills(site, count) {
  for (let person = 0; person < count; person++) site.put(`in/${person}.png`, await photoOf(person));
}

test('an import waits for more urgent work, says so, and then feeds the search that is watched', async () => {
  const { site, solo, run, pick, searchedCase } = desk();
  const { stills, searchId, list } = await searchedCase(solo);
  await putStills(site, 20);
  const urgent = held(run, 'report');
  const importing = solo('importFiles', { galleryId: stills, files: pick('in'), watched: searchId });
  const seen: any[] = [];
  for await (const { jobs } of await solo('watch')) {
    seen.push(jobs.map(({ kind, state }) => `${kind} ${state}`).join());
    if (jobs.length === 2) urgent.end(undefined);
    if (seen.includes('import running') && jobs.length === 0) break;
  }
  await Promise.all([importing, urgent.done]);
  expect(seen).toContain('report running,import waiting');
  expect(await list()).toHaveLength(28);
});

test('a report is cancelled and resumed by its author alone, and an export keeps no passphrase', async () => {
  const { site, investigator, first, admin, pick, caseId, searchId } = await team();
  const report = investigator('writeReport', { caseId, file: pick('report.pdf') }).catch(String);
  const [{ id: jobId }] = await vi.waitUntil(
    async () => ((jobs) => jobs.length > 0 && jobs)(await investigator('listJobs')),
    { interval: 1 },
  );
  await investigator('cancelJob', { jobId });
  expect(await report).toContain('cancelled');
  expect([existsSync(join(site.folder, 'report.pdf')), await first('listJobs')]).toEqual([false, []]);
  await expect(first('resumeJob', { jobId })).rejects.toThrow('no such job');
  await expect(admin('resumeJob', { jobId })).rejects.toThrow('Only investigator');
  const part = site.put(`report.pdf.${crypto.randomUUID()}.tmp`, 'left by a kill');
  await investigator('resumeJob', { jobId });
  expect(existsSync(part)).toBe(false);
  expect([existsSync(join(site.folder, 'report.pdf')), await admin('listJobs')]).toEqual([true, []]);

  await expect(investigator('exportPackage', { searchId, passphrase: PASSWORD, file: pick('sealed') })).rejects.toThrow(
    'No candidate',
  );
  expect(traces(site, { passphrase: PASSWORD, name: 'sealed' })).toEqual([]);
});

test('an import is cancelled from another process, and a killed one blocks nothing', async () => {
  const { site, solo, run } = desk();
  const { id: caseId } = await solo('createCase', { name: 'Case' });
  await putStills(site, 30);
  const importId = await run(createImport, 2, { paths: [join(site.folder, 'in')] });

  const urgent = held(run, 'report');
  const waiting = solo('runImport', { importId }).catch(String);
  expect((await site.json('imports', 'cancel', String(importId))).message).toContain('stops at its next file');
  expect(await waiting).toContain('cancelled');
  urgent.end(undefined);
  await urgent.done;

  const child = spawn(
    process.execPath,
    [join(ROOT, 'bin/likeness'), 'jobs', 'resume', String((await solo('listJobs'))[0].id)],
    { env: site.env, stdio: 'ignore' },
  );
  await vi.waitUntil(async () => (await solo('getImport', { importId })).state === 'running', SOON);
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(await solo('listJobs')).toMatchObject([{ kind: 'import', state: 'interrupted', caseName: 'Case' }]);
  await solo('undoImport', { importId });
  expect(await solo('listJobs')).toEqual([]);
  await solo('erase', { target: { kind: 'case', caseId } });
});

test('a command whose import is cancelled from elsewhere fails, and with nothing to embed again no job starts', async () => {
  const { site, solo } = desk();
  await putStills(site, 150);
  const command = site.cli('--json', 'import', 'in');
  await vi.waitUntil(async () => (await solo('listJobs')).length > 0, SOON);
  await solo('cancelJob', { jobId: 1 });
  const { status, stdout } = await command;
  expect([status, JSON.parse(stdout).state]).toEqual([1, 'stopped']);
  await solo('reembed');
  expect(readFileSync(join(site.folder, 'home/logs/likeness.log'), 'utf8')).not.toContain('reembedding');
});

test('a file that ends its worker or its process gets a receipt, and the import goes on', async () => {
  const site = seededSite();
  site.env.NODE_OPTIONS = `--import=${pathToFileURL(join(ROOT, 'test/support/poison.js')).href}`;
  await putStills(site, 6);
  const poison = async (name, word) => site.put(name, Buffer.concat([await photoOf(9), Buffer.from(word)]));
  const failed = ({ receipts }) =>
    receipts.flatMap(({ file, status, reason }) => (status === 'ok' ? [] : `${file} ${reason}`));

  const worker = await poison('in/2a.png', 'ends the worker');
  expect(failed(await site.json('import', 'in'))).toEqual([
    expect.stringContaining(`${worker} Likeness failed each time`),
  ]);

  const whole = await poison('in/2a.png', 'ends the process');
  const runs = [await site.cli('--json', 'import', 'in', '--case', 'Other')];
  while (runs.at(-1).stdout === '' && runs.length < 9) runs.push(await site.cli('--json', 'imports', 'resume', '2'));
  expect(runs).toHaveLength(4);
  expect(JSON.parse(runs[3].stdout).counts).toEqual({ ok: 6, unreadable: 1 });
  expect(failed(JSON.parse(runs[3].stdout))).toEqual([expect.stringContaining(`${whole} Likeness failed each time`)]);
});

test('a file is not blamed for kills from outside', async () => {
  const site = seededSite();
  await putStills(site, 2);
  await site.json('--workspace', 'elsewhere', 'import', 'in');
  asIfKilledThrice(join(site.folder, 'elsewhere'), 1);
  const { receipts } = await site.json('--workspace', 'elsewhere', 'imports', 'resume', '1');
  expect(receipts.map(({ faces }) => faces)).toEqual([1, 1]);
  expect(readFileSync(join(site.folder, 'home/logs/likeness.log'), 'utf8')).toContain('trial ended');
});

test('while another connection writes, reading calls are answered and a writing one waits its turn', async () => {
  const { site, solo, searchedCase } = desk(seededSite(), AS_FOR_WINDOW);
  const { caseId, list } = await searchedCase(solo);
  // It is on this thread, so a call that blocked the thread would wait for ever.
  const other = new Sqlite(join(site.workspace, 'likeness.sqlite')).exec('BEGIN IMMEDIATE');
  onTestFinished(() => void other.close());
  const creating = solo('createCase', { name: 'Second' });
  expect(await solo('listCases')).toHaveLength(1);
  await solo('planErasure', { target: { kind: 'case', caseId } });
  other.exec('COMMIT');
  await creating;
  expect([await solo('listCases'), await list()].map(({ length }) => length)).toEqual([2, 8]);

  await expect(solo('erase', { target: { kind: 'case', caseId: 9 } })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await solo('erase', { target: { kind: 'case', caseId } });
  expect(traces(site, { name: 'Case still' })).toEqual([]);
});

test('the diagnostics say where a call failed, and hold no name or path', async () => {
  const { site, solo, pick, searchedCase } = desk();
  const { stills } = await searchedCase(solo, 'Quayside');
  const forged = `Quayside\n    at Quayside (${pathToFileURL(ROOT).href}/Quayside.ts:1:1)`;
  await expect(solo('importFiles', { galleryId: stills, files: pick(forged) })).rejects.toThrow('Quayside');
  await expect(solo('createCase', { name: 'Quayside' })).rejects.toThrow('Quayside');
  site.put('broken/likeness.sqlite', 'no database');
  expect((await site.cli('--workspace', 'broken', 'doctor')).status).toBe(1);

  await site.json('--workspace', 'broken', 'doctor', '--save-diagnostics', 'saved.txt');
  const saved = readFileSync(join(site.folder, 'saved.txt'), 'utf8');
  for (const part of [
    'import ended',
    'createCase failed',
    'app/services/cases/cases.ts:',
    'did not open',
    'SQLITE_NOTADB',
  ])
    expect(saved).toContain(part);
  for (const secret of ['Quayside', 'broken', site.folder, ROOT]) expect(saved).not.toContain(secret);
});

test('the diagnostic log keeps to two files of a megabyte', () => {
  const folder = scratch();
  const log = new DiagnosticLog(folder);
  for (let entry = 0; entry < 400; entry++) log.note('x'.repeat(10_000));
  const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size);
  expect([sizes.length, Math.max(...sizes) < 1.02e6]).toEqual([2, true]);
});
