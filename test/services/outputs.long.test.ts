import { execFileSync } from 'node:child_process';
import { globSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claimOutput } from '../../app/formats/files/outputs.ts';
import { scratch } from '../support/files.ts';
import { zipOf } from '../support/media.ts';
import { desk, LEAD, PASSWORD as passphrase, team } from '../support/team.ts';

async function withOutputs() {
  const made = desk();
  const { solo, pick, searchedCase } = made;
  const { caseId, searchId, faceId, face } = await searchedCase(solo);
  await solo('judge', { searchId, faceId, ...LEAD });
  const write = {
    report: (name) => solo('writeReport', { caseId, showAllFaces: false, file: pick(name) }),
    list: (name) => solo('exportList', { searchId, file: pick(name) }),
    log: (name) => solo('exportAudit', { file: pick(name) }),
    case: (name) => solo('exportCase', { caseId, passphrase, file: pick(name) }),
    package: (name) => solo('exportPackage', { searchId, passphrase, file: pick(name) }),
    backup: (name, phrase = passphrase) => solo('backUp', { passphrase: phrase, file: pick(name) }),
  };
  return { ...made, face, write, read: (name) => readFileSync(join(made.site.folder, name)) };
}

test('nothing is written inside any workspace, by a link either, or over a file of the user’s', async () => {
  const { site, write, face, read, solo } = await withOutputs();
  symlinkSync(site.workspace, join(site.folder, 'link'));
  site.open({ workspace: join(site.folder, 'other') });
  mkdirSync(join(site.folder, 'folder.csv'));
  const mine = ['mine.csv', 'mine.xlsx'].map((name) => site.put(name, 'my own notes'));
  for (const each of Object.values(write)) {
    for (const inside of ['home/workspace/new/a.csv', 'link/a.csv', 'other/a.csv'])
      await expect(each(inside)).rejects.toThrow('is inside the workspace');
    for (const taken of [...mine, 'folder.csv']) await expect(each(taken)).rejects.toThrow('is not replaced');
  }
  expect([String(read('mine.csv')), globSync('**/a.csv', { cwd: site.folder })]).toEqual(['my own notes', []]);

  site.env.LIKENESS_PASSPHRASE = passphrase;
  const evidence = readFileSync(face.file);
  site.put('out/random-matching.md', 'my own notes');
  const attempts = [
    ['backup', 'home/workspace/likeness.sqlite'],
    ['case', 'report', 'Case', face.file],
    ['calibrate', 'Case', '--output', face.file],
    ['occlude', 'Case', 'link/copies'],
    ['bundle', 'pack', 'link/bundle'],
    ['experiment', 'random-matching', 'Case', '--output', 'out'],
  ];
  for (const args of attempts)
    expect(await site.cli(...args)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/inside the workspace|replaced/),
    });
  expect([readFileSync(face.file), (await solo('listCases')).length]).toEqual([evidence, 1]);
});

test('an output replaces its own kind, and no other', async () => {
  const { site, write, read } = await withOutputs();
  for (const kinds of [
    ['report', 'list', 'log'],
    ['case', 'package', 'backup'],
  ]) {
    for (const [i, kind] of kinds.entries()) {
      const name = site.put(`${kind}.csv`, '');
      await write[kind](name);
      await write[kind](name);
      const before = read(`${kind}.csv`);
      await expect(write[kinds[(i + 1) % 3]](name)).rejects.toThrow('is not replaced');
      expect(read(`${kind}.csv`)).toEqual(before);
    }
  }
  await expect(write.backup('backup.csv', 'another long phrase')).rejects.toThrow('under this passphrase');

  for (const kind of ['list', 'log', 'list', 'log']) await write[kind](`${kind}.xlsx`);
  await expect(write.log('list.xlsx')).rejects.toThrow('is not replaced');
  await expect(write.list(site.put('worked on.xlsx', await zipOf({ 'docProps/app.xml': '' })))).rejects.toThrow(
    'is not replaced',
  );
  const signed = site.put('signed.pdf', Buffer.concat([read('report.csv'), Buffer.from('\nstartxref\n9\n%%EOF')]));
  await expect(write.report(signed)).rejects.toThrow('is not replaced');
});

test('a file that another program holds or takes meanwhile is named, and stays', async () => {
  const folder = scratch();
  const output = await claimOutput(join(folder, 'list.csv'), 'a list', () => true);
  const held = () => {
    throw Object.assign(new Error('EPERM: operation not permitted, rename'), { code: 'EPERM' });
  };
  await expect(output.write('new', held)).rejects.toThrow(/list.csv was not written. Another program, such as Excel/);
  execFileSync('touch', [join(folder, 'list.csv')]);
  await expect(output.write('new')).rejects.toThrow('has changed meanwhile');
  expect(globSync('*', { cwd: folder })).toEqual(['list.csv']);
});

test('an export that fails, early or late, ends nobody’s blindness, and one that is written does', async () => {
  const { first, pick, site, caseId, searchId, list } = await team();
  const visibility = async () => (await first('getSearch', { searchId })).visibility;
  site.put('taken.csv', 'mine');
  const failures = [
    ['exportCase', { caseId, passphrase: 'short', file: pick('case') }, 'at least 12'],
    ['exportPackage', { searchId, passphrase, file: pick('package') }, 'No candidate'],
    ['exportList', { searchId, file: pick('list.txt') }, 'must end in'],
    ['exportList', { searchId, file: pick('taken.csv/list.csv') }, 'is a file, not a folder'],
    ['writeReport', { caseId, showAllFaces: false, file: pick('taken.csv') }, 'is not replaced'],
  ];
  for (const [method, input, message] of failures) await expect(first(method, input)).rejects.toThrow(message);
  const { sha256 } = (await list()).at(-1).face;
  rmSync(join(site.workspace, 'originals', sha256.slice(0, 2), sha256));
  await expect(first('exportCase', { caseId, passphrase, file: pick('case') })).rejects.toThrow(
    'A stored file is missing',
  );
  expect([
    await visibility(),
    globSync('case*', { cwd: site.folder, withFileTypes: true }).filter((each) => each.isFile()),
  ]).toEqual(['unseen', []]);

  await first('exportList', { searchId, file: pick('list.csv') });
  expect(await visibility()).toBe('seen');
});
