import { hash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { readRoster } from '../../app/formats/sheets/roster.ts';
import { erase } from '../../app/services/erasure/erase.ts';
import { createRosterImport } from '../../app/services/imports/create.ts';
import { runImport } from '../../app/services/imports/run.ts';
import { retryImport, undoImport } from '../../app/services/imports/undo.ts';
import { listSubjects } from '../../app/services/rosters/naming.ts';
import { draw, photoOf } from '../support/drawn.ts';
import { put, scratch } from '../support/files.ts';
import { openCase } from '../support/imports.ts';
import { seededSite } from '../support/site.ts';

const text = (...cells) => cells.map((value) => ({ value }));
const workbook = writeWorkbook([
  text('Staff list'),
  [],
  text('Photo', 'Ref', 'Name'),
  [{ value: 'photos/a.png' }, { value: 42, format: '00000' }, { value: 'Person One' }],
  text('photos/b.png', '007', 'Person, Two'),
]).toBuffer();

test.each([
  ['plain', 'name,reference,photo\nPerson One,00042,photos/a.png\n"Person, Two",007,photos/b.png\n'],
  [
    'semicolons, a byte-order mark, a title and empty rows',
    '\uFEFFStaff list;;\r\n;;\r\nNAME;Reference ;Photo File\r\nPerson One;00042;photos/a.png\r\n\r\nPerson, Two;007;photos/b.png\r\n;;\r\n',
  ],
  [
    'Windows paths in other letter case',
    'ID\tName\tPhoto\n00042\tPerson  One\t.\\Photos\\A.PNG\n007\tPerson, Two\tD:\\Cases\\17\\photos\\b.png',
  ],
  [
    'two columns for a name',
    'Surname,First name,Ref. no.,File\nOne,Person,00042,photos/a.png\nTwo,"Person,",007,photos/b.png',
  ],
  ['a workbook whose numbers are padded by their format', workbook],
])('a roster reads the same: %s', async (_, bytes) => {
  const folder = scratch();
  const photos = ['a', 'b'].map((name) => put(folder, `photos/${name}.png`, ''));
  expect(await readRoster(put(folder, 'roster', await bytes))).toMatchObject([
    { file: photos[0], subject: 'Person One (00042)' },
    { file: photos[1], subject: 'Person, Two (007)' },
  ]);
});

test('a sheet past the limit of rows, or with nobody named, is refused whole', async () => {
  const read = (rows) => readRoster(put(scratch(), 'roster.csv', rows));
  await expect(read(`name,photo\n${'a,b\n'.repeat(100_001)}`)).rejects.toThrow('100,000 rows');
  await expect(read('photo,remark\na.png,x')).rejects.toThrow('"name" or "reference"');
});

test('no row is lost to a cell that reads like a heading, or to a quotation mark left open', async () => {
  const read = (rows) => readRoster(put(scratch(), 'roster.csv', rows));
  expect(await read('id,photo\n1,a.png')).toMatchObject([{ subject: '1' }]);
  expect(await read('name,photo,source\nA,a.png,ID photo\nname,photo,source\nB,b.png,File')).toMatchObject([
    { subject: 'A' },
    { subject: 'B' },
  ]);
  await expect(read('name,photo,note\nA,a.png,"tall\nB,b.png,\nC,c.png,"scar"')).rejects.toThrow(
    'row 2 opens a quotation mark',
  );
});

test('a wrong roster can be undone and replaced, and an erased subject leaves no row', async () => {
  const { site, run, caseId, ids, faces } = openCase();
  for (const person of [1, 2]) site.put(`${person}.png`, await photoOf(person));
  site.put('blank.png', await draw([]).png().toBuffer());
  async function roster(...rows) {
    const id = await run(createRosterImport, ids, site.put('roster.csv', ['name,photo', ...rows].join('\n')));
    await run(runImport, { importId: id });
    return id;
  }
  await run(undoImport, { importId: await roster('Second,1.png', 'First,2.png') });
  await roster('First,1.png', 'Second,2.png', 'First,blank.png', 'First,missing.png', 'Third,1.png');
  expect(faces(ids).map(({ subject }) => subject)).toEqual(['First', 'Second']);

  expect(
    (await run(erase, { target: { kind: 'subject', caseId, subjectId: run(listSubjects, { caseId })[0].id } })).files,
  ).toBe(2);
  expect(readFileSync(`${site.workspace}/likeness.sqlite`).includes('First')).toBe(false);
});

test('a bad row is named and stops no other, namesakes stay apart, and a photo that turns up can be retried', async () => {
  const { site, run, ids, receipts, faces } = openCase();
  for (const person of [1, 2]) site.put(`${person}.png`, await photoOf(person));
  const rows = [
    'Namesake,01,1.png',
    'Namesake,02,2.png',
    'Late,03,3.png',
    'No photo,04,',
    ',,2.png',
    'Other,05,1.png',
    'Far,06,C:\\elsewhere\\1.png',
    'Moved,07,D:\\Cases\\Photos\\4.PNG',
  ];
  const id = await run(createRosterImport, ids, site.put('roster.csv', ['name,ref,photo', ...rows].join('\n')));
  await run(runImport, { importId: id });
  expect(receipts(id).map(({ status, reason }) => `${status} ${reason}`)).toEqual([
    'ok null',
    'ok null',
    expect.stringMatching(/^unreadable Row 4: There is no such file/),
    'refused Row 5: It names no photo.',
    'refused Row 6: It needs a name or a reference.',
    expect.stringMatching(/^duplicate Row 7: .*as that of Namesake \(01\), and it keeps that name/),
    expect.stringMatching(/^unreadable Row 8: .*beside the sheet/),
    expect.stringMatching(/^unreadable Row 9: /),
  ]);

  site.put('3.png', await photoOf(3));
  const moved = site.put('photos/4.png', await photoOf(4));
  expect(await run(retryImport, { importId: id })).toBe(3);
  expect(faces(ids).map(({ subject }) => subject)).toEqual([
    'Namesake (01)',
    'Namesake (02)',
    'Late (03)',
    'Moved (07)',
  ]);
  expect(receipts(id).slice(-2)).toMatchObject([
    { entry: 'C:\\elsewhere\\1.png', status: 'unreadable' },
    { file: moved, name: '4.png' },
  ]);
});

test('the command line builds a roster, ranks it against a still, and verifies what it stored', async () => {
  const site = seededSite();
  for (const person of [1, 2, 3]) site.put(`${person}.png`, await photoOf(person));
  site.put('roster.csv', 'name,ref,photo\nOne,01,1.png\nTwo,02,2.png\nThree,03,3.png');
  expect(await site.json('roster', 'roster.csv', '--gallery', 'Staff', '--exhibit', '0012')).toMatchObject({
    state: 'done',
    counts: { ok: 3 },
  });
  const { candidates } = await site.json('rank', site.put('still.png', await photoOf(2, 1)), '--gallery', 'Staff');
  expect(candidates[0]).toMatchObject({ subject: 'Two (02)', exhibit: '0012', recordedAt: null, correctedAt: null });
  expect(await site.json('verify')).toEqual({ files: 4, faults: [] });

  const [changed, missing] = await Promise.all([1, 2].map(async (person) => hash('sha256', await photoOf(person))));
  site.put(`home/workspace/originals/${changed.slice(0, 2)}/${changed}`, 'altered');
  rmSync(`${site.workspace}/originals/${missing.slice(0, 2)}/${missing}`);
  const { status, stdout } = await site.cli('verify');
  expect(status).toBe(1);
  expect(stdout).toMatch(new RegExp(`changed · ${changed} · .*1.png in Unfiled`));
  expect(stdout).toMatch(new RegExp(`missing · ${missing} · .*2.png in Unfiled`));
  await site.json('import', '--as', 'id', '1.png', '2.png');
  expect((await site.cli('verify')).status).toBe(0);
});
