// Tables as people save them, in CSV or XLSX: the header may stand under a title, in any order and letter case.
import { basename } from 'node:path';
import { messageOf } from '../../domain/shared/errors.ts';
import { MOST } from '../../domain/shared/file-kinds.ts';
import { byKey, keysOf } from '../../domain/shared/keyed.ts';
import { letters } from '../../domain/shared/names.ts';
import { isRejection } from '../../domain/shared/receipts.ts';
import { inspectSource, readWhole } from '../files/sources.ts';
import { HEADER_ROWS, textSheet } from './csv.ts';
import { worksheetsIn, type Worksheet } from './workbook.ts';

/** A later line of a cell that names a picture. */
const ROWS_IN_A_CELL = /[\r\n].*\.(jpe?g|png|tiff?|pdf|heic|bmp|webp)\b/i;
/** Room for a title and empty rows. */
const ROWS_READ = MOST.sheetRows + HEADER_ROWS;

export interface SheetRow<Column extends string> {
  /** As a spreadsheet numbers it. */
  number: number;
  /** Trimmed. A column that the sheet lacks is undefined. */
  cells: Record<Column, string | undefined>;
  /** Under the headings that mean nothing here, in their order. */
  others: string[];
}

export interface Layout<Column extends string> {
  /** Each column's accepted headings. Messages use the first. */
  columns: Record<Column, string[]>;
  required: NoInfer<Column>[];
  /** Where a sheet has several of such a column, the first counts. */
  repeatable?: NoInfer<Column>[];
  /** The headings to suggest where none is recognised. */
  usual: string;
}

export interface Table<Column extends string> {
  /** Those under the header that are not empty. */
  rows: SheetRow<Column>[];
  header: string[];
  /** From 0, as the positions are. A column that the sheet lacks is at -1. */
  headerRow: number;
  positions: Record<Column, number>;
  /** The headings that mean nothing here. */
  unknown: string[];
  worksheet: Worksheet;
}

async function worksheetsAt(path: string, rate: (top: string[][]) => number): Promise<Worksheet[]> {
  const source = await inspectSource(path);
  const bytes = isRejection(source)
    ? source
    : source.format === 'ZIP'
      ? undefined
      : await readWhole(path, source.size, MOST.sheetMegabytes);
  if (bytes && isRejection(bytes)) throw new Error(`${path} cannot be read. ${bytes.reason}`);
  try {
    return bytes ? [textSheet(bytes, ROWS_READ, rate)] : await worksheetsIn(path, ROWS_READ);
  } catch (error) {
    throw new Error(`${path} is not a CSV or XLSX sheet that can be read. ${messageOf(error)}`, { cause: error });
  }
}

/** "Badge #" is a badge's number. */
function keyOf(heading: string): string {
  return letters(heading.replace(/[#№]|n[°º]/i, 'no'));
}

/** What to say of a row in which a byte was not UTF-8. */
export function notUtf8(sheet: string, cells: (string | undefined)[]): string | false {
  return (
    cells.some((cell) => cell?.includes('\uFFFD')) &&
    `A name in it is not in UTF-8. Save ${basename(sheet)} as "CSV UTF-8" or as XLSX.`
  );
}

export async function readSheet<Column extends string>(
  path: string,
  { columns, required, repeatable = [], usual }: Layout<Column>,
): Promise<Table<Column>> {
  const names = keysOf(columns);
  const headings = new Map(names.toReversed().flatMap((name) => columns[name].map((each) => [keyOf(each), name])));
  const columnOf = (heading: string): Column | undefined => (heading ? headings.get(keyOf(heading)) : undefined);
  const headerRowOf = (grid: string[][]): number =>
    grid
      .slice(0, HEADER_ROWS)
      .findIndex((row) => required.every((name) => row.some((cell) => columnOf(cell) === name)));

  const worksheets = await worksheetsAt(path, (top) => top[headerRowOf(top)]?.filter(columnOf).length ?? 0);
  const [worksheet, second] = worksheets.filter(({ grid }) => headerRowOf(grid) >= 0);
  const wanted = required.map((name) => `"${columns[name][0]}"`).join(' and ');
  if (!worksheet) throw new Error(`${path} needs a header row. Name its columns ${usual}, and save it as CSV or XLSX.`);
  if (second)
    throw new Error(`${path} has the columns ${wanted} on more than one worksheet. Save each as a file of its own.`);

  const { grid } = worksheet;
  const headerRow = headerRowOf(grid);
  const header = grid[headerRow]!;
  const positions = byKey(names, (name) => header.map(columnOf).indexOf(name));
  const others = header.flatMap((cell, x) => (cell && !columnOf(cell) ? x : []));
  const lacking = byKey<Column, string | undefined>(names, () => undefined);
  const present = names.filter((name) => positions[name] >= 0);
  const rows = grid.flatMap((row, y) => {
    if (y <= headerRow || !row.some(Boolean) || header.every((cell, x) => cell === row[x])) return [];
    const cells = { ...lacking };
    for (const name of present) cells[name] = row[positions[name]] ?? '';
    return { number: y + 1, cells, others: others.map((x) => row[x] ?? '') };
  });

  if (rows.length > MOST.sheetRows || (grid.length >= ROWS_READ && grid.at(-1)!.some(Boolean)))
    throw new Error(
      `${path} has more than the limit of ${MOST.sheetRows.toLocaleString('en')} rows. Save it in parts.`,
    );
  if (rows.length === 0) throw new Error(`${path} has no rows under its header.`);
  const swallowing = 1 + grid.findIndex((row) => row.some((cell) => ROWS_IN_A_CELL.test(cell)));
  if (swallowing && worksheet.isText)
    throw new Error(
      `In ${path}, row ${swallowing} opens a quotation mark that takes in the rows after it. Remove or close it.`,
    );
  const twice = names.find(
    (name) => !repeatable.includes(name) && header.filter((cell) => columnOf(cell) === name).length > 1,
  );
  if (twice) throw new Error(`${path} has more than one column that could be "${columns[twice][0]}". Keep one.`);
  return { rows, header, headerRow, positions, unknown: others.map((x) => header[x]!), worksheet };
}
