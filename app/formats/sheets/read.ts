// Tables as people save them, in CSV or XLSX: the header may stand under a title, in any order and letter case.
import { basename } from 'node:path';
import { parse } from 'csv-parse/sync';
import { messageOf } from '../../domain/shared/errors.ts';
import { formatOf, MOST } from '../../domain/shared/file-kinds.ts';
import { byKey, keysOf } from '../../domain/shared/keyed.ts';
import { letters } from '../../domain/shared/names.ts';
import { isRejection } from '../../domain/shared/receipts.ts';
import { readSource } from '../files/sources.ts';
import { entriesIn, unpackedSize } from '../zip.ts';

/** A workbook is a ZIP file, and is read whole. */
const MOST_UNPACKED_MEGABYTES = 30;
/** A later line of a cell that names a picture. */
const ROWS_IN_A_CELL = /[\r\n].*\.(jpe?g|png|tiff?|pdf|heic|bmp|webp)\b/i;
/** Room for a title and empty rows. */
const ROWS_READ = MOST.sheetRows + 1000;

export interface SheetRow<Column extends string> {
  /** As a spreadsheet numbers it. */
  number: number;
  /** Trimmed. A column that the sheet lacks is undefined. */
  cells: Record<Column, string | undefined>;
  /** Under the headings that mean nothing here, in their order. */
  others: string[];
  /** Under every heading. */
  shown: string[];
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

async function worksheetsIn(path: string, bytes: Buffer): Promise<string[][][]> {
  const entries = await entriesIn(path);
  if (isRejection(entries) || unpackedSize(entries) > MOST_UNPACKED_MEGABYTES * 1e6)
    throw new Error(`It unpacks to more than the limit of ${MOST_UNPACKED_MEGABYTES} MB. Save it in parts, or as CSV.`);
  const { readXlsx, formatValue } = await import('hucre');
  const { sheets } = await readXlsx(bytes, { readStyles: true, maxRows: ROWS_READ });
  return sheets.map(({ rows, cells }) =>
    rows.map((row, y) =>
      row.map((value, x) => {
        // A reference such as 00042 is often the number 42 under a format that pads it.
        const format = cells?.get(`${y},${x}`)?.style?.numFmt ?? '';
        if (typeof value === 'number' && /^[^#.,]*00[^#.,]*$/.test(format)) return formatValue(value, format);
        return value instanceof Date
          ? value
              .toISOString()
              .replace(/T00:00:00.000Z|(:00)?\.\d+Z/, '')
              .replace('T', ' ')
          : String(value ?? '').trim();
      }),
    ),
  );
}

/** Each worksheet, or each way to part a text file's fields. The one with the header is the right one. */
async function gridsIn(path: string, bytes: Buffer): Promise<Iterable<string[][]>> {
  if (formatOf(bytes) === 'ZIP') return worksheetsIn(path, bytes);
  const lenient = {
    bom: true,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    to: ROWS_READ,
  };
  return Iterator.from([',', ';', '\t', '|']).map((delimiter) =>
    parse(bytes, { ...lenient, delimiter }).map((row) => row.map((cell) => cell.trim())),
  );
}

/** "Badge #" is a badge's number. */
function keyOf(heading: string): string {
  return letters(heading.replace(/[#№]|n[°º]/i, 'no'));
}

/** What to say of a row in which a byte was not UTF-8. */
export function notUtf8(sheet: string, cells: (string | undefined)[]): string | false {
  return (
    cells.join().includes('\uFFFD') &&
    `A name in it is not in UTF-8. Save ${basename(sheet)} as "CSV UTF-8" or as XLSX.`
  );
}

/** @returns the rows under the header that are not empty, and the headings that mean nothing here */
export async function readSheet<Column extends string>(
  path: string,
  { columns, required, repeatable = [], usual }: Layout<Column>,
): Promise<{ rows: SheetRow<Column>[]; unknown: string[]; header: string[]; positions: Record<Column, number> }> {
  const bytes = await readSource(path, MOST.sheetMegabytes);
  if (isRejection(bytes)) throw new Error(`${path} cannot be read. ${bytes.reason}`);
  const names = keysOf(columns);
  const headings = new Map(names.toReversed().flatMap((name) => columns[name].map((each) => [keyOf(each), name])));
  const columnOf = (heading: string): Column | undefined => headings.get(keyOf(heading));

  const known = (header: string[]): number => header.filter(columnOf).length;
  let found: { header: string[]; body: SheetRow<Column>[]; cut: boolean; swallowing: number }[] = [];
  try {
    for (const grid of await gridsIn(path, bytes)) {
      const top = grid.findIndex((row) => required.every((name) => row.some((cell) => columnOf(cell) === name)));
      if (top < 0) continue;
      const header = grid[top]!;
      const positions = byKey(names, (name) => header.map(columnOf).indexOf(name));
      const unknown = header.flatMap((cell, x) => (cell && !columnOf(cell) ? x : []));
      const body = grid.flatMap((row, i) =>
        i > top && row.some(Boolean) && !header.every((cell, x) => cell === row[x])
          ? {
              number: i + 1,
              shown: row,
              others: unknown.map((x) => row[x] ?? ''),
              cells: byKey(names, (name) => (positions[name] < 0 ? undefined : (row[positions[name]] ?? ''))),
            }
          : [],
      );
      const swallowing = 1 + grid.findIndex((row) => row.some((cell) => ROWS_IN_A_CELL.test(cell)));
      found.push({ header, body, swallowing, cut: grid.length >= ROWS_READ && grid.at(-1)!.some(Boolean) });
    }
  } catch (error) {
    if (found.length === 0)
      throw new Error(`${path} is not a CSV or XLSX sheet that can be read. ${messageOf(error)}`, { cause: error });
  }
  // Left whole, the line "id,photo" would read as the one heading "ID photo".
  if (formatOf(bytes) !== 'ZIP') found = found.toSorted((p, q) => known(q.header) - known(p.header)).slice(0, 1);

  const [first, second] = found;
  const wanted = required.map((name) => `"${columns[name][0]}"`).join(' and ');
  if (!first) throw new Error(`${path} needs a header row. Name its columns ${usual}, and save it as CSV or XLSX.`);
  if (second)
    throw new Error(`${path} has the columns ${wanted} on more than one worksheet. Save each as a file of its own.`);
  if (first.cut || first.body.length > MOST.sheetRows)
    throw new Error(
      `${path} has more than the limit of ${MOST.sheetRows.toLocaleString('en')} rows. Save it in parts.`,
    );
  if (first.body.length === 0) throw new Error(`${path} has no rows under its header.`);
  if (first.swallowing)
    throw new Error(
      `In ${path}, row ${first.swallowing} opens a quotation mark that takes in the rows after it. Remove or close it.`,
    );
  const twice = names.find(
    (name) => !repeatable.includes(name) && first.header.filter((cell) => columnOf(cell) === name).length > 1,
  );
  if (twice) throw new Error(`${path} has more than one column that could be "${columns[twice][0]}". Keep one.`);
  const { header, body: rows } = first;
  const positions = byKey(names, (name) => header.map(columnOf).indexOf(name));
  return { rows, header, positions, unknown: header.filter((cell) => cell && !columnOf(cell)) };
}
