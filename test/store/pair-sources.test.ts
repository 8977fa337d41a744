import { basename } from 'node:path';
import { expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { readPairSource } from '../../app/formats/datasets/pair-sources.ts';
import { put, scratch } from '../support/files.ts';

async function read(bytes) {
  const folder = scratch();
  const { pairs, problems } = await readPairSource(put(folder, 'pairs.csv', bytes));
  return {
    problems,
    pairs: pairs.map(({ id, spot, label }) => [
      id.slice(folder.length + 1).replaceAll('\\', '/'),
      basename(spot),
      label,
    ]),
  };
}

const workbook = (...sheets) =>
  writeWorkbook(
    sheets.map((rows, i) => ({ sheet: `Sheet ${i}`, data: rows.map((row) => row.map((value) => ({ value }))) })),
  ).toBuffer();

const CLEAN = 'ID photo,spot,same\nids/007.jpg,"Ünal, A.jpg",yes\nids/007.jpg,b.jpg,no\n';
const ROWS = [
  ['Pairs, March'],
  ['ID photo', 'Spot', 'Same?'],
  ['ids\\007.jpg', 'Ünal, A.jpg', true],
  ['ids/007.jpg', 'b.jpg', 0],
];

test.each([
  ['clean', CLEAN],
  [
    'semicolons, a mark, a title and gaps',
    '\uFEFFPairs, March\r\n\r\nSAME ; CCTV still;ID_Photo\r\nTRUE;Ünal, A.jpg;ids\\007.jpg\r\n;;\r\n0.0; b.jpg ;ids\\007.jpg',
  ],
  [
    'UTF-16 with tabs',
    Buffer.from(
      '\uFEFFid\tspot\tlabel\r\nids/007.jpg\tÜnal, A.jpg\tSame\r\nids/007.jpg\tb.jpg\tDifferent\r\n',
      'utf16le',
    ),
  ],
  ['a row number called id', 'id,photo 1,photo 2,match\n1,ids/007.jpg,"Ünal, A.jpg",Y\n2,ids/007.jpg,b.jpg,N'],
  ['the second worksheet of a workbook', await workbook([['Notes']], ROWS)],
])('a sheet reads the same: %s', async (_, bytes) => {
  expect(await read(bytes)).toEqual({
    problems: [],
    pairs: [
      ['ids/007.jpg', 'Ünal, A.jpg', 'same'],
      ['ids/007.jpg', 'b.jpg', 'different'],
    ],
  });
});

test('a bad row is named by its number, and does not stop the others', async () => {
  const { pairs, problems } = await read(
    Buffer.from('id,spot,same\na,b,-1\n\na,,yes\nÜ,b,yes\na,b,\na,c,yes', 'latin1'),
  );
  expect(pairs).toEqual([['a', 'c', 'same']]);
  expect(problems).toEqual(
    [/^Row 2: .*not "-1"/, /^Row 4: It needs both/, /^Row 5: .*UTF-8/, /^Row 6: .*yes or no/].map((each) =>
      expect.stringMatching(each),
    ),
  );
});

test.each([
  ['a.jpg,b.jpg,yes', 'needs a header row. Name its columns "ID photo", "spot" and "same"'],
  ['id,spot,gleich\na,b,nein', 'If "gleich" says whether'],
  ['id,spot,still\na,b,c', 'more than one column'],
  [await workbook(ROWS, ROWS), 'more than one worksheet'],
  ['PK\x03\x04 and no more', 'not a CSV or XLSX sheet'],
])('an ambiguous sheet is refused with the cause: %#', async (bytes, message) => {
  await expect(read(bytes)).rejects.toThrow(message);
});

test('a folder gives a person for each subfolder, without litter', async () => {
  const folder = scratch();
  for (const name of ['a/10.jpg', 'a/2.jpg', 'a/Thumbs.db', 'b/.DS_Store', 'b/1.jpg', '__MACOSX/a/1.jpg', 'loose.jpg'])
    put(folder, name, '');
  const { people, problems } = await readPairSource(folder);
  expect(people.map((files) => files.map((file) => basename(file)))).toEqual([['2.jpg', '10.jpg'], ['1.jpg']]);
  expect(problems).toEqual([expect.stringContaining("no person's folder")]);
  put(folder, 'a/more/1.jpg', '');
  await expect(readPairSource(folder)).rejects.toThrow('unclear who is who');
});
