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
  const { default: writeWorkbook } = await import('write-excel-file/node');
  const cells = rows.map((row) =>
    row.map((value) => (typeof value === 'string' ? { value, type: String, format: '@' } : value)),
  );
  return writeWorkbook(cells).toBuffer();
}

async function isCsvUnder(path: string, firstRow: string[]): Promise<boolean> {
  const wanted = Buffer.from(csvOf([firstRow]));
  return wanted.equals(await readPart(path, 0, wanted.length));
}

async function isWorkbookUnder(path: string, firstRow: string[]): Promise<boolean> {
  const entries = await entriesIn(path);
  // A spreadsheet program adds these properties, so somebody has worked on a file that has them.
  if (isRejection(entries) || entries.some(({ filename }) => filename.startsWith('docProps/'))) return false;
  const { readXlsx } = await import('hucre');
  const { sheets } = await readXlsx(await readFile(path), { maxRows: 1 });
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
    write: async (rows: Cell[][], placing?: Placing) =>
      output.write(await format.bytesOf([firstRow, ...rows]), placing),
  };
}

/** Not csv-stringify's own escaping, which would turn negative numbers into text too. */
function defused(cell: Cell): Cell {
  return typeof cell === 'string' && /^[\s=+\-@＝＋－＠]/.test(cell) ? `'${cell}` : cell;
}
