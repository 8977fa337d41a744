// Tables as people save them, in CSV or XLSX: the header may stand under a title, in any order and letter case.
import { parse } from 'csv-parse/sync';
import { messageOf } from '../domain/errors.ts';
import { byKey } from '../domain/keyed.ts';
import { letters } from '../domain/names.ts';
import { isRejection } from '../domain/receipts.ts';
import { readSource } from './sources.ts';

const MOST_MEGABYTES = 20;

export interface SheetRow<Column extends string> {
  /** As a spreadsheet numbers it. */
  number: number;
  /** Trimmed. A column that the sheet lacks is undefined. */
  cells: Record<Column, string | undefined>;
}

export interface Layout<Column extends string> {
  /** Each column's accepted headings. Messages use the first. */
  columns: Record<Column, string[]>;
  required: NoInfer<Column>[];
}

function textOf(cell: unknown): string {
  return typeof cell === 'string' ? cell.trim() : JSON.stringify(cell ?? '').replaceAll('"', '');
}

/** Each worksheet, or each way to part a text file's fields. The one with the header is the right one. */
async function gridsIn(bytes: Buffer): Promise<Iterable<string[][]>> {
  if (bytes.subarray(0, 2).toString() === 'PK') {
    const { default: readWorkbook } = await import('read-excel-file/node');
    return (await readWorkbook(bytes)).map(({ data }) => data.map((row) => row.map(textOf)));
  }
  const lenient = {
    bom: true,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
  };
  return Iterator.from([',', ';', '\t', '|']).map((delimiter) =>
    parse(bytes, { ...lenient, delimiter }).map((row) => row.map(textOf)),
  );
}

/** @returns the rows under the header that are not empty, and the headings that mean nothing here */
export async function readSheet<Column extends string>(
  path: string,
  { columns, required }: Layout<Column>,
): Promise<{ rows: SheetRow<Column>[]; unknown: string[] }> {
  const bytes = await readSource(path, MOST_MEGABYTES);
  if (isRejection(bytes)) throw new Error(`${path} cannot be read. ${bytes.reason}`);
  const names = Object.keys(columns).filter((name): name is Column => name in columns);
  const columnOf = (heading: string): Column | undefined =>
    names.find((name) => columns[name].some((each) => letters(each) === letters(heading)));

  const found: { header: string[]; body: SheetRow<Column>[] }[] = [];
  try {
    for (const grid of await gridsIn(bytes)) {
      const isHeader = (row: string[]): boolean =>
        required.every((name) => row.some((cell) => columnOf(cell) === name));
      const top = grid.findIndex(isHeader);
      if (top < 0) continue;
      const header = grid[top]!;
      const positions = byKey(names, (name) => header.map(columnOf).indexOf(name));
      const body = grid.flatMap((row, i) =>
        i > top && row.some(Boolean) && !isHeader(row)
          ? {
              number: i + 1,
              cells: byKey(names, (name) => (positions[name] < 0 ? undefined : (row[positions[name]] ?? ''))),
            }
          : [],
      );
      found.push({ header, body });
    }
  } catch (error) {
    if (found.length === 0)
      throw new Error(`${path} is not a CSV or XLSX sheet that can be read. ${messageOf(error)}`, { cause: error });
  }

  const [first, second] = found;
  const wanted = required.map((name) => `"${columns[name][0]}"`).join(' and ');
  if (!first) throw new Error(`${path} needs a header row with the columns ${wanted}, in a CSV or XLSX file.`);
  if (second)
    throw new Error(`${path} has the columns ${wanted} on more than one worksheet. Save each as a file of its own.`);
  const twice = names.find((name) => first.header.filter((cell) => columnOf(cell) === name).length > 1);
  if (twice) throw new Error(`${path} has more than one column that could be "${columns[twice][0]}". Keep one.`);
  return { rows: first.body, unknown: first.header.filter((cell) => cell && !columnOf(cell)) };
}
