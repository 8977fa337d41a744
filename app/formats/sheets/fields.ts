// The columns of a roster that mean nothing to Likeness. They are the unit's own data, kept under their headings.
import { basename } from 'node:path';
import { z } from 'zod';
import { MOST } from '../../domain/shared/file-kinds.ts';
import { LONGEST_NAME, nameKey, optionalName } from '../../domain/shared/names.ts';
import { notUtf8 } from './read.ts';

/** With room for the number that tells a repeated one apart. */
const HEADING = z.string().max(LONGEST_NAME + 10);

export const FIELDS = z
  .record(HEADING, z.string().max(MOST.sheetCellCharacters))
  .refine((fields) => Object.keys(fields).length <= MOST.sheetColumns, 'It has too many columns.');

/** The second "Note" is "Note (2)". */
function toldApart(headings: string[]): string[] {
  // JSON's readers drop or refuse this key, so it too gets a number.
  const taken = new Set(['__proto__']);
  return headings.map((heading) => {
    if (!heading) return '';
    let unique = heading;
    for (let n = 2; taken.has(nameKey(unique)); n++) unique = `${heading} (${n})`;
    taken.add(nameKey(unique));
    return unique;
  });
}

/** @returns what gives a row's fields: its cells under a heading, but for those at the positions that are `used` */
export function fieldReader(sheet: string, header: string[], isText = false) {
  if (header.filter(Boolean).length > MOST.sheetColumns)
    throw new Error(`${sheet} has more than the limit of ${MOST.sheetColumns} columns. Remove some.`);
  const long = header.find((heading) => heading.length > LONGEST_NAME);
  if (long)
    throw new Error(
      `In ${sheet}, the heading "${long.slice(0, 30)}…" has over ${LONGEST_NAME} characters. Shorten it.`,
    );
  if (notUtf8(sheet, header))
    throw new Error(`A heading in ${sheet} is not in UTF-8. Save it as "CSV UTF-8" or as XLSX.`);
  const headings = toldApart(header.map(optionalName));

  let characters = 0;

  return (cells: string[], used: number[]): { fields: z.infer<typeof FIELDS>; problem?: string } => {
    const fields: Record<string, string> = {};
    let problem;
    if (isText && cells.findLastIndex(Boolean) >= header.length)
      problem = 'It has more cells than the header. Put quotation marks around a text that holds the separator.';
    for (const [x, heading] of headings.entries()) {
      const cell = cells[x];
      if (!heading || !cell || used.includes(x)) continue;
      if (cell.length > MOST.sheetCellCharacters)
        problem ??= `Its "${heading}" has over ${MOST.sheetCellCharacters.toLocaleString('en')} characters. Shorten it.`;
      else if (notUtf8(sheet, [cell]))
        problem ??= `Its "${heading}" is not in UTF-8. Save ${basename(sheet)} as "CSV UTF-8" or as XLSX.`;
      else fields[heading] = cell.normalize('NFC').replaceAll(/\r\n?/g, '\n');
      characters += heading.length + cell.length;
    }
    // A workbook keeps a repeated text once, so its own size is no bound.
    if (characters > MOST.sheetXmlMegabytes * 1e6)
      throw new Error(`The other columns of ${sheet} pass the limit of ${MOST.sheetXmlMegabytes} MB. Remove some.`);
    return { fields, problem };
  };
}
