// A text file as a worksheet.
import { parse } from 'csv-parse/sync';
import { textOf } from './cells.ts';
import type { Worksheet } from './workbook.ts';

/** The header is among so many rows, under a title or empty ones. */
export const HEADER_ROWS = 1000;
/** How exports keep Excel from dropping a number's leading zeros. */
const KEPT_AS_TEXT = /^="([^"]*)"$/;
const LINK = /^=HYPERLINK\("([^"]+)"\s*[,;)]/i;

function parseText(bytes: Buffer, delimiter: string, rows: number): string[][] {
  const lenient = {
    bom: true,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
  };
  return parse(bytes, { ...lenient, delimiter, to: rows }).map((row) =>
    row.map((cell) => textOf(cell.startsWith('=') ? cell.replace(KEPT_AS_TEXT, '$1') : cell)),
  );
}

/**
 * Parts a text file's fields in the way that gives the best header. Left whole, "id,photo" would be the one heading "ID photo".
 * @param rate how many of its headings are known
 */
export function textSheet(bytes: Buffer, maxRows: number, rate: (top: string[][]) => number): Worksheet {
  const failures: unknown[] = [];
  const [best] = [',', ';', '\t', '|']
    .map((delimiter) => {
      try {
        return { delimiter, known: rate(parseText(bytes, delimiter, HEADER_ROWS)) };
      } catch (error) {
        failures.push(error);
        return { delimiter, known: 0 };
      }
    })
    .toSorted((p, q) => q.known - p.known);
  if (best!.known === 0 && failures.length > 0) throw failures[0];
  const grid = best!.known === 0 ? [] : parseText(bytes, best!.delimiter, maxRows);
  return {
    grid,
    isText: true,
    shownAt: (y) => grid[y]!,
    linkAt: (y, x) => LINK.exec(grid[y]![x] ?? '')?.[1],
    merges: [],
    pictures: async () => ({ inCells: [] }),
  };
}
