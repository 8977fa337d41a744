import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { readRoster, ROSTER_ROWS } from '../../app/formats/sheets/roster.ts';
import { createRosterImport } from '../../app/services/imports/create.ts';
import { runImport } from '../../app/services/imports/run.ts';
import { retryImport } from '../../app/services/imports/undo.ts';
import { photoOf } from '../support/drawn.ts';
import { put, scratch } from '../support/files.ts';
import { openCase } from '../support/imports.ts';

/** As a server gets it from a seat. */
async function read(bytes) {
  const rows = await readRoster(put(scratch(), 'roster', await bytes));
  expect(ROSTER_ROWS.parse(JSON.parse(JSON.stringify(rows)))).toEqual(rows);
  return rows;
}

const workbook = (...rows) =>
  writeWorkbook(rows.map((row) => row.map((cell) => (cell?.value === undefined ? { value: cell } : cell)))).toBuffer();

test('the other columns are kept under their headings, also those that could have been the reference', async () => {
  const [first, second] = await read(
    'ID,Name,Custody no,PNC ID,Photo,Note,note,__proto__,constructor,\n1,Ann  Lee,007,9/1A,a.png,tall,scar,x,y,z\n2,,008,,b.png',
  );
  expect(first).toMatchObject({ name: 'Ann Lee', reference: '007', subject: 'Ann Lee (007)' });
  expect(Object.entries(first.fields)).toEqual([
    ['ID', '1'],
    ['PNC ID', '9/1A'],
    ['Note', 'tall'],
    ['note (2)', 'scar'],
    ['__proto__ (2)', 'x'],
    ['constructor', 'y'],
  ]);
  expect([second.name, second.subject, second.fields]).toEqual(['', '008', { ID: '2' }]);
});

test('a date has a time only if its cell has one', async () => {
  const date = (text) => ({ value: new Date(text), format: 'dd/mm/yyyy hh:mm' });
  const [{ fields }] = await read(
    workbook(
      ['name', 'photo', 'Until', 'Booked', 'Seen'],
      ['A', 'a.png', date('2030-01-31'), date('2030-01-31T21:15Z'), date('2030-01-31T21:15:07Z')],
    ),
  );
  expect(fields).toEqual({ Until: '2030-01-31', Booked: '2030-01-31 21:15', Seen: '2030-01-31 21:15:07' });
});

test('a row with a problem still says whose it is', async () => {
  const rows = ['A,1,,x', `B,2,b.png,${'x'.repeat(10_001)}`, `${'C'.repeat(201)},3,c.png,x`, 'D,4,d.png,Köln'];
  expect(await read(Buffer.from(['name,ref,photo,note', ...rows].join('\n'), 'latin1'))).toMatchObject([
    { problem: 'Row 2: It names no photo.', name: 'A', reference: '1', subject: 'A (1)', fields: { note: 'x' } },
    { problem: 'Row 3: Its "note" has over 10,000 characters. Shorten it.', subject: 'B (2)' },
    { problem: 'Row 4: A name can have at most 200 characters.', reference: '3', fields: { note: 'x' } },
    { problem: expect.stringContaining('Row 5: Its "note" is not in UTF-8'), subject: 'D (4)' },
  ]);
  await expect(read(`name,photo${',note'.repeat(199)}\nA,a.png`)).rejects.toThrow('200 columns');
});

test('a case keeps neither the other columns nor the name in a refused row', async () => {
  const { site, run, ids, receipts } = openCase();
  site.put('1.png', await photoOf(1));
  const rows = Buffer.from('name,photo,offence,town\nKept,1.png,Burglary,Köln\nPhotoless,,Arson', 'latin1');
  const importId = await run(createRosterImport, ids, site.put('roster.csv', rows));
  await run(runImport, { importId });
  expect(await run(retryImport, { importId })).toBe(0);
  expect(receipts(importId).map(({ status }) => status)).toEqual(['ok', 'refused']);
  const stored = ['', '-wal'].map((end) => readFileSync(`${site.workspace}/likeness.sqlite${end}`, 'latin1')).join();
  expect(stored.match(/Kept|Burglary|Arson|Photoless/g)).toSatisfy((found) => found.every((word) => word === 'Kept'));
});
