import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readXlsx, writeXlsx } from 'hucre';
import { expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { claimSheet } from '../../app/formats/sheets/write.ts';
import { scratch } from '../support/files.ts';

test('text that looks like something else stays text in a workbook', async () => {
  const path = join(scratch(), 'list.xlsx');
  const texts = ['=1+1', '#N/A', '007', 'a_x0041_', ' x ', 'plain'];
  await (await claimSheet(path, 'a list', ['Head'])).write([texts, [-3]]);
  const [{ rows, cells }]: any = (await readXlsx(readFileSync(path), { readStyles: true })).sheets;
  expect([rows[1], rows[2][0]]).toEqual([texts, -3]);
  for (const x of [0, 1, 2])
    expect(cells.get(`1,${x}`)).toMatchObject({
      type: expect.stringMatching(/string|richText/),
      style: { numFmt: '@' },
    });
});

test('a workbook of an earlier release is replaced, and one that somebody has saved is not', async () => {
  const path = join(scratch(), 'list.xlsx');
  writeFileSync(path, await writeWorkbook([['Head']]).toBuffer());
  await (await claimSheet(path, 'a list', ['Head'])).write([]);
  const properties = { creator: 'Likeness', lastModifiedBy: 'Analyst' };
  writeFileSync(path, await writeXlsx({ sheets: [{ name: 'Sheet1', rows: [['Head']] }], properties }));
  await expect(claimSheet(path, 'a list', ['Head'])).rejects.toThrow('is not replaced');
});
