import { globSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { readRoster } from '../../app/formats/sheets/roster.ts';
import { erase } from '../../app/services/erasure/erase.ts';
import { createRosterImport } from '../../app/services/imports/create.ts';
import { runImport } from '../../app/services/imports/run.ts';
import { retryImport, undoImport } from '../../app/services/imports/undo.ts';
import { listSubjects } from '../../app/services/rosters/naming.ts';
import { photoOf } from '../support/drawn.ts';
import { put, scratch } from '../support/files.ts';
import { openCase } from '../support/imports.ts';
import { photo as photoRecord, transaction } from '../support/nist.ts';
import { traces } from '../support/traces.ts';
import { unit } from '../support/unit.ts';
import { workbookOf } from '../support/workbooks.ts';

const HEADER = ['name', 'photo', 'Signature'];
const PEOPLE = [HEADER, ['A'], ['B'], ['C']];
const NONE = 'It names no photo.';

/** Each row as its name, and its photo's name or the start of its problem. */
async function read(rows, options = {}, folder = scratch()) {
  const found = await readRoster(put(folder, 'roster.xlsx', await workbookOf(rows, options)));
  return found.map(
    ({ name = '?', file, inside, problem }) =>
      `${name}: ${problem?.replace(/^Row \d+: /, '') ?? basename(inside?.entry ?? file)}`,
  );
}

const over = (picture, top, bottom, more = {}) => ({ picture, rows: [top, bottom], ...more });
const starting = (...lines) => lines.map((line) => expect.stringMatching(`^${line}`));

test('a link gives its file, however it is written', async () => {
  const folder = scratch();
  const photo = put(folder, 'my photos/é 1.jpg', '');
  const cells = [
    { text: 'Photo', link: 'my%20photos/%C3%A9%201.jpg' },
    { text: 'my photos', link: 'my photos\\é 1.jpg' },
    { link: pathToFileURL(photo).href },
    { text: 'é 1.jpg', link: 'file:///D:\\Custody\\My%20Photos\\é%201.JPG' },
    { text: 'my photos/é 1.jpg', link: 'https://example.org/1.jpg' },
    { text: 'Photo', formula: 'HYPERLINK("my photos/é 1.jpg","Photo")' },
    pathToFileURL(photo).href,
    'my%20photos/é%201.jpg',
  ];
  const rows = await readRoster(put(folder, 'r.xlsx', await workbookOf([HEADER, ...cells.map((cell) => ['A', cell])])));
  expect(rows.map(({ file }) => file)).toEqual(cells.map(() => photo));
});

test('a formula is worked out for each row, and a link that cannot be followed is named', async () => {
  const folder = scratch();
  for (const name of ['A.jpg', 'B.jpg', 'C.jpg', '100%25.jpg']) put(folder, name, '');
  const rows = [
    ['A', { text: 'Photo', formula: 'HYPERLINK($C$2&A2&".jpg","Photo")', shared: true }, './'],
    ['B', { text: 'Photo', formula: '', shared: true }, 'elsewhere/'],
    ['C', { text: 'Photo', formula: 'HYPERLINK(CONCATENATE(A4,".jpg"),"Photo")' }],
    ['D', { text: 'Photo', formula: 'HYPERLINK(A2&LOWER(".JPG"),"Photo")' }],
    ['E', { text: 'Photo', link: 'https://example.org/1.jpg' }],
    ['F', 'http://example.org/1.jpg'],
    ['G', { text: 'B.jpg', link: 'A.jpg' }],
    ['H', '100%25.jpg'],
    ['I', { text: 'Photo', link: 'not%20yet.jpg' }],
  ];
  expect(await read([HEADER, ...rows], {}, folder)).toEqual(
    starting(
      'A: A.jpg',
      'B: B.jpg',
      'C: C.jpg',
      'D: Its link is made by a formula',
      'E: Its photo is a web address',
      'F: Its photo is a web address',
      'G: Its cell names .*B.jpg, but links to .*A.jpg',
      'H: 100%25.jpg',
      'I: not yet.jpg',
    ),
  );
});

test('a picture in a cell is its row’s, from Excel or WPS, unless it is under another heading', async () => {
  const rows = [
    [...HEADER, 'Photo 2'],
    ['A', { picture: 'a' }, { picture: 'signature' }],
    ['B', { picture: 'b' }, '', { picture: 'profile' }],
    ['C', { wps: 'c' }],
    ['D', '', { picture: 'signature' }],
    ['E', { picture: 'lost' }],
  ];
  expect(await read(rows, { media: { lost: null } })).toEqual(
    starting('A: a', 'B: b', 'B: profile', 'C: c', 'D: Its picture is not in the column "photo"', 'E: .* not stored'),
  );
});

test.each(['twoCell', 'oneCell', 'absolute'])(
  'a floating picture is of the row that holds most of it: %s',
  async (kind) => {
    const floating = [
      over('logo', 1, 3.2, { kind }),
      over('c', 5.2, 17, { kind, columns: [1, 5] }),
      over('a', 2.8, 3.9, { kind }),
      over('b', 3.9, 5.1, { kind, columns: [0.9, 1.5] }),
      over('profile', 4, 5, { kind, columns: [1.5, 2] }),
      over('signature', 4, 5, { kind, columns: [1.9, 3] }),
    ];
    expect(await read([['Custody'], ...PEOPLE], { floating })).toEqual(['A: a', 'B: b', 'B: profile', 'C: c']);
  },
);

test('rows count with their own heights, merged ones as one, and a hidden one keeps its picture', async () => {
  const rowAttributes = { 2: 'ht="90"', 3: 'hidden="1"' };
  const floating = [over('a', 2, 7, { kind: 'oneCell' }), over('b', 3, 4), over('c', 5, 7)];
  expect(await read(PEOPLE, { floating, rowAttributes, merges: ['A4:A6'] })).toEqual(['A: a', 'B: b', 'C: c']);
});

test.each([
  ['half in each of two rows', [over('x', 2.5, 3.5)], ['A: A picture lies over rows 2 to 3', 'B: A picture lies over']],
  ['over many rows', [over('x', 2, 4)], ['A: A picture lies over rows 2 to 3', 'B: A picture lies over']],
  ['left of a deleted row', [over('x', 3, 3), over('b', 3, 4)], [`A: ${NONE}`, 'B: .* has no height', 'B: b']],
  ['under another', [over('x', 2, 3), over('a', 2.1, 3)], ['A: .* on top of each other', `B: ${NONE}`]],
  ['cropped to a half', [over('x', 2, 3, { crop: 'l="50000"' })], ['A: Its picture is cropped', `B: ${NONE}`]],
  ['grouped', [over('x', 2, 3, { grouped: true })], ['A: Its picture is grouped', `B: ${NONE}`]],
  ['in an empty row', [over('x', 4, 5)], [`A: ${NONE}`, `B: ${NONE}`, '.: It has a picture, but no name']],
])('a doubtful picture is nobody’s: %s', async (_, floating, lines) => {
  expect(await read(PEOPLE.slice(0, 3), { floating })).toEqual(starting(...lines));
});

test('the picture of a hidden row does not go to the row that it now covers', async () => {
  const options = { floating: [over('a', 2, 3, { kind: 'oneCell' })], rowAttributes: { 2: 'hidden="1"' } };
  expect(await read(PEOPLE, options)).toEqual(starting('A: A hidden row', 'B: A hidden row', `C: ${NONE}`));
});

async function pictured(...names) {
  const media = { 1: await photoOf(1), 2: await photoOf(2) };
  return workbookOf([HEADER, ...names.map((name, i) => [name, { picture: String(i + 1) }])], { media });
}

test('pictures are enrolled, come back after an undo, and go with their subject', async () => {
  const { site, run, caseId, ids, faces, receipts } = openCase();
  const sheet = site.put('roster.xlsx', await pictured('Erased', 'Kept'));
  const importId = await run(createRosterImport, ids, sheet);
  await run(runImport, { importId });
  expect(receipts(importId)).toMatchObject([1, 2].map((n) => ({ file: sheet, entry: `xl/media/${n}`, status: 'ok' })));

  rmSync(sheet);
  await run(undoImport, { importId });
  await run(retryImport, { importId });
  expect(faces(ids).map(({ subject }) => subject)).toEqual(['Erased', 'Kept']);
  await run(erase, { target: { kind: 'subject', caseId, subjectId: run(listSubjects, { caseId })[0].id } });
  expect(faces(ids).map(({ subject }) => subject)).toEqual(['Kept']);
  expect(traces(site, { name: 'Erased', photo: await photoOf(1), other: await photoOf(2) })).toEqual(['other']);
});

test('a workbook that has changed before a resume gives nobody another’s picture', async () => {
  const { site, run, ids, faces, receipts } = openCase();
  const importId = await run(createRosterImport, ids, site.put('roster.xlsx', await pictured('A', 'B')));
  site.put('roster.xlsx', await pictured('New', 'B'));
  await run(runImport, { importId });
  expect(receipts(importId)[0].reason).toMatch(/^Row 2: The workbook has changed/);
  expect(faces(ids).map(({ subject }) => subject)).toEqual(['B']);

  site.put('roster.xlsx', await pictured('A', 'B'));
  expect(await run(retryImport, { importId })).toBe(1);
  expect(
    faces(ids)
      .map(({ subject }) => subject)
      .toSorted((p, q) => p.localeCompare(q)),
  ).toEqual(['A', 'B']);
});

test('a row that names an ANSI/NIST record enrols its photo', async () => {
  const { site, run, ids, faces } = openCase();
  site.put('7.an2', transaction(photoRecord('TATTOO', await photoOf(2)), photoRecord('FACE', await photoOf(1))));
  await run(runImport, { importId: await run(createRosterImport, ids, site.put('r.csv', 'name,photo\nA,7.an2')) });
  expect(faces(ids).map(({ subject }) => subject)).toEqual(['A']);
});

test('a seat sends the workbook, and again for a retry, and the server keeps no copy', async () => {
  const { site, pick, investigator } = await unit();
  const { id: caseId } = await investigator('createCase', { name: 'Case' });
  const [{ id: galleryId }] = await investigator('listGalleries', { caseId });
  const rows = [HEADER, ['A', { picture: 'a' }], ['B']];
  const save = async (b) =>
    site.put('r.xlsx', await workbookOf(rows, { floating: [over('b', 3, 4)], media: { a: await photoOf(1), b } }));
  await save('damaged');
  const importId = await investigator('importRoster', { galleryId, file: pick('r.xlsx') });
  expect((await investigator('getImport', { importId })).counts).toEqual({ ok: 1, unreadable: 1 });
  await save(await photoOf(2));
  expect(await investigator('retryImport', { importId })).toBe(1);
  expect((await investigator('listSubjects', { caseId })).map(({ name }) => name)).toEqual(['A', 'B']);
  expect(globSync('{inbox,seat-uploads,staging}/*', { cwd: site.workspace })).toEqual([]);
});
