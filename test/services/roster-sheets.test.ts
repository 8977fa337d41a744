import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { MOST } from '../../app/domain/shared/file-kinds.ts';
import { readRoster, ROSTER_ROWS } from '../../app/formats/sheets/roster.ts';
import { createRosterImport } from '../../app/services/imports/create.ts';
import { runImport } from '../../app/services/imports/run.ts';
import { retryImport } from '../../app/services/imports/undo.ts';
import { photoOf } from '../support/drawn.ts';
import { put, scratch } from '../support/files.ts';
import { openCase } from '../support/imports.ts';
import { workbookOf } from '../support/workbooks.ts';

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

test('a number is kept as it is shown, but a reference does not change with its format', async () => {
  const number = (value, format) => ({ value, format });
  const [row] = await read(
    workbook(
      ['ref', 'photo', 'Height', 'Share', 'Sum', 'Wanted', 'At', 'Note'],
      [
        number(1234, '#,##0'),
        'a.png',
        number(1.8, '0.00'),
        number(0.25, '0%'),
        0.1 + 0.2,
        true,
        number(0.75, 'hh:mm'),
        'See\nb.png',
      ],
    ),
  );
  expect(row.reference).toBe('1234');
  expect(row.fields).toEqual({
    Height: '1.80',
    Share: '25%',
    Sum: '0.3',
    Wanted: 'TRUE',
    At: '18:00',
    Note: 'See\nb.png',
  });
});

test.each([
  ['a NUL after a text', 'José\0,007\0,a.png\0,North\0'],
  ['colour codes', '\x1B[32mJosé\x1B[0m,007,a.png,North'],
  ['unseen marks', 'Jose\u0301,\u200B007,\u202Aa.png,North\xA0'],
  ['formulas', 'José,="007","=HYPERLINK(""a.png"",""Photo"")",North'],
])('what an export adds to a cell changes nothing: %s', async (_, line) => {
  expect(await read(`name,ref,photo,Station\n${line}`)).toMatchObject([
    { subject: 'José (007)', file: expect.stringMatching(/\/a\.png$/), fields: { Station: 'North' } },
  ]);
});

test('a spoilt reference, shifted cells and a total each get a message', async () => {
  expect(await read('name,ref,photo,note\nA,1.23E+11,a.png\nB,2,b.png,scar, left\nTotal,,,2')).toMatchObject([
    { name: 'A', problem: expect.stringContaining('spoilt its reference to 1.23E+11') },
    { subject: 'B (2)', problem: expect.stringContaining('more cells than the header') },
    { problem: 'Row 4: It names no photo.' },
  ]);
});

test('a workbook’s limits count its cells, and not its pictures', async () => {
  const rows = [
    ['name', 'photo'],
    ['A', { picture: 'a' }],
  ];
  const { sheetMegabytes, sheetXmlMegabytes } = MOST;
  Object.assign(MOST, { sheetMegabytes: 0.1, sheetXmlMegabytes: 0.1 });
  onTestFinished(() => void Object.assign(MOST, { sheetMegabytes, sheetXmlMegabytes }));
  expect(await read(workbookOf(rows, { media: { a: randomBytes(200_000) } }))).toMatchObject([
    { inside: { entry: 'xl/media/a' } },
  ]);
  await expect(read(workbookOf([...rows, ['x'.repeat(200_000)]]))).rejects.toThrow('Its cells unpack to more');
  const repeating = Array.from({ length: 20 }, () => ['A', 'a.png', 'x'.repeat(9000)]);
  await expect(read(workbook(['name', 'photo', 'note'], ...repeating))).rejects.toThrow('The other columns');
});
