import { extname } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { writeDurably } from './files.ts';

export type Cell = string | number | null;

/** What a spreadsheet would run gets a leading apostrophe. */
export function csvOf(rows: Cell[][]): string {
  return stringify(
    rows.map((row) => row.map(defused)),
    { bom: true, record_delimiter: 'windows', quoted_string: true },
  );
}

/** As XLSX or CSV, by the path's ending. Text stays text in both. */
export async function writeSheet(path: string, rows: Cell[][]): Promise<void> {
  const ending = extname(path).toLowerCase();
  if (ending === '.csv') return writeDurably(path, csvOf(rows));
  if (ending !== '.xlsx') throw new Error(`A sheet's name must end in .csv or .xlsx, and ${path} does not.`);
  const { default: writeWorkbook } = await import('write-excel-file/node');
  const cells = rows.map((row) =>
    row.map((value) => (typeof value === 'string' ? { value, type: String, format: '@' } : value)),
  );
  return writeDurably(path, await writeWorkbook(cells).toBuffer());
}

/** Not csv-stringify's own escaping, which would turn negative numbers into text too. */
function defused(cell: Cell): Cell {
  return typeof cell === 'string' && /^[\s=+\-@＝＋－＠]/.test(cell) ? `'${cell}` : cell;
}
