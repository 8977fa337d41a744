import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'csv-stringify/sync';
import { isRejection } from '../../domain/shared/receipts.ts';
import { claimOutput, type Placing } from '../files/outputs.ts';
import { readPart } from '../files/sources.ts';
import { entriesIn } from '../zip.ts';

export type Cell = string | number | null;

/** What a spreadsheet would run gets a leading apostrophe. */
export function csvOf(rows: Cell[][]): string {
  return stringify(
    rows.map((row) => row.map(defused)),
    { bom: true, record_delimiter: 'windows', quoted_string: true },
  );
}

async function workbookOf(rows: Cell[][]): Promise<Uint8Array> {
  const { writeXlsx } = await import('hucre');
  // In XLSX, "_x0041_" stands for a character unless its first underscore is escaped.
  const escaped = rows.map((row) =>
    row.map((cell) => (typeof cell === 'string' ? cell.replaceAll(/_(?=x[\da-f]{4}_)/gi, '_x005F_') : cell)),
  );
  const cells = new Map<string, object>();
  for (const [y, row] of escaped.entries())
    for (const [x, text] of row.entries()) {
      // hucre would write "#N/A" as an error. The format "@" keeps a formula or a number as text when somebody edits the cell.
      if (typeof text === 'string' && /^[\s=+\-@#\d]/.test(text))
        cells.set(`${y},${x}`, { richText: [{ text }], style: { numFmt: '@' } });
    }
  return writeXlsx({ sheets: [{ name: 'Sheet1', rows: escaped, cells }], properties: { creator: 'Likeness' } });
}

async function isCsvUnder(path: string, firstRow: string[]): Promise<boolean> {
  const wanted = Buffer.from(csvOf([firstRow]));
  return wanted.equals(await readPart(path, 0, wanted.length));
}

async function isWorkbookUnder(path: string, firstRow: string[]): Promise<boolean> {
  if (isRejection(await entriesIn(path))) return false;
  const { readXlsx } = await import('hucre');
  const { sheets, properties } = await readXlsx(await readFile(path), { maxRows: 1 });
  // A spreadsheet program notes who saved the file last, so somebody has worked on one that says so.
  if (properties?.lastModifiedBy !== undefined || (properties?.creator ?? 'Likeness') !== 'Likeness') return false;
  return isDeepStrictEqual(sheets[0]?.rows[0]?.filter(Boolean), firstRow);
}

const FORMATS: Record<string, { bytesOf: typeof csvOf | typeof workbookOf; isUnder: typeof isCsvUnder }> = {
  '.csv': { bytesOf: csvOf, isUnder: isCsvUnder },
  '.xlsx': { bytesOf: workbookOf, isUnder: isWorkbookUnder },
};

/**
 * A place for a sheet, as XLSX or CSV by the path's ending. Text stays text in both.
 * @param firstRow stands above the rows, and tells this kind of sheet from others
 */
export async function claimSheet(path: string, kind: string, firstRow: string[]) {
  const format = FORMATS[extname(path).toLowerCase()];
  if (!format) throw new Error(`A sheet's name must end in .csv or .xlsx, and ${path} does not.`);
  const output = await claimOutput(path, kind, (there) => format.isUnder(there, firstRow));
  return {
    output,
    write: async (rows: Cell[][], placing?: Placing) =>
      output.write(await format.bytesOf([firstRow, ...rows]), placing),
  };
}

/** Not csv-stringify's own escaping, which would turn negative numbers into text too. */
function defused(cell: Cell): Cell {
  return typeof cell === 'string' && /^[\s=+\-@＝＋－＠]/.test(cell) ? `'${cell}` : cell;
}
