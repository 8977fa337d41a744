import { spawnSync } from 'node:child_process';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { photoOf } from '../support/drawn.ts';
import { put, scratch } from '../support/files.ts';
import { has, ROOT } from '../support/real.ts';
import { calibratedSite, emptySite, seededModels, seededSite } from '../support/site.ts';
import { desk, PASSWORD } from '../support/team.ts';
import { seatSite, serveCommand } from '../support/unit.ts';

async function withAdmin(site) {
  await desk(site).accounts({ admin: ['admin', 'investigator', 'analyst'] });
  return site;
}

async function signedInAt(server) {
  const seat = seatSite(server);
  Object.assign(seat.env, { LIKENESS_PASSWORD: PASSWORD, LIKENESS_PASSPHRASE: PASSWORD });
  seat.env.LIKENESS_TOKEN = (await seat.json('login', 'admin')).token;
  return seat;
}

test('a seat with no models does casework and administration, and keeps nothing of it', async () => {
  const server = await serveCommand(await withAdmin(await calibratedSite()));
  expect(server.url).toMatch(/^https:\/\/127\.0\.0\.1:/);
  const seat = await signedInAt(server);
  for (let person = 0; person < 4; person++)
    for (const take of [0, 1]) seat.put(`people/${person}/${take}.png`, await photoOf(person, take));

  const { candidates, search } = await seat.json(
    'search',
    'people/2/0.png',
    'people/1',
    'people/2/1.png',
    '--subject',
    'Sought',
    '--case',
    'Quay',
  );
  expect(candidates[0].file).toBe(join(seat.folder, 'people/2/1.png'));
  await seat.json('export', 'list', `${search}`, 'out/list.xlsx');
  await seat.json('case', 'report', 'Quay', 'out/report.pdf');
  await seat.json('case', 'export', 'Quay', 'out/case');
  expect((await seat.json('replay', 'out/case')).searches).toMatchObject([{ reproduced: true }]);
  expect((await seat.json('pairs', 'add', 'people')).added).toMatchObject({ photos: 8, pairs: 4 });
  expect(await seat.json('pairs', 'erase', 'people/3', '--yes')).toMatchObject({ trainingPhotos: 2 });
  expect((await seat.json('validate', 'people', '--output', 'out/v')).files).toEqual({
    pdf: join(seat.folder, 'out/v.pdf'),
    json: join(seat.folder, 'out/v.json'),
  });
  expect(JSON.parse(readFileSync(join(seat.folder, 'out/v.json'), 'utf8'))).toHaveProperty('falseMatches');
  await seat.json('audit', 'export', 'out/log.csv');
  expect(globSync('*', { cwd: join(seat.folder, 'out') }).toSorted()).toEqual([
    'case',
    'list.xlsx',
    'log.csv',
    'report.pdf',
    'v.json',
    'v.pdf',
  ]);

  for (const args of [
    ['evaluate', '--protocol', 'lfw', 'people'],
    ['policy', '--group', 'users'],
    ['models', 'use', './folder'],
  ])
    expect(await seat.cli(...args)).toMatchObject({ status: 1, stderr: expect.stringContaining('on the server') });
  for (const args of [
    ['--workspace', 'w'],
    ['--fingerprint', 'AB'],
  ])
    expect((await seat.cli('--server', server.url, ...args, 'case', 'list')).status).toBe(2);
  expect(await seat.cli('--fingerprint', '0'.repeat(64), 'case', 'list')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('posing'),
  });
  expect(existsSync(seat.env.LIKENESS_HOME)).toBe(false);
});

test('an admin installs the server’s models from a folder on their seat', async () => {
  const seat = await signedInAt(await serveCommand(await withAdmin(emptySite())));
  await seat.json('models', 'install', '--use', 'casework', '--from', seededModels(), '--accept-licence');
  const photo = seat.put('id.png', await photoOf(1));
  expect((await seat.json('search', photo, photo)).model).toBe('open');
});

test.runIf(has.systemd)('the systemd unit is valid, and its command serves, backs up and stops cleanly', async () => {
  const site = await withAdmin(seededSite());
  const backups = scratch();
  const text = readFileSync(join(ROOT, 'build/likeness.service'), 'utf8')
    .replace('/opt/likeness', ROOT)
    .replaceAll('/var/backups/likeness', backups);
  const { status, stderr } = spawnSync('systemd-analyze', ['verify', put(scratch(), 'likeness.service', text)], {
    encoding: 'utf8',
  });
  expect([status, stderr.split('\n').filter((line) => line.includes('likeness'))]).toEqual([0, []]);

  const { publicKey } = await site.json('backup-key');
  const args = /^ExecStart=\S+ serve (.*)$/m
    .exec(text)![1]
    .replace('${BACKUP_KEY}', publicKey)
    .replace('0.0.0.0', '127.0.0.1')
    .split(' ');
  const server = await serveCommand(site, ...args);
  await vi.waitUntil(() => globSync('*.likeness', { cwd: backups }).length === 1, 30_000);
  expect([await server.end('SIGTERM'), server.stderr()]).toEqual([0, '']);
});
