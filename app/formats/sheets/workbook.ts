// An XLSX file's worksheets: their cells as text, and what else a cell can hold.
import type { MergeRange } from 'hucre';
import { textOf } from './cells.ts';
import { linkReader, type Link } from './links.ts';
import { partsOf } from './parts.ts';
import { picturesOn, type Pictures } from './pictures.ts';

/** Rows and columns count from 0. */
export interface Worksheet {
  /** A number is plain here, so that a reference does not change with its cell's format. */
  grid: string[][];
  isText?: boolean;
  /** A row with its numbers as they are formatted. */
  shownAt(y: number): string[];
  linkAt(y: number, x: number): Link;
  merges: MergeRange[];
  pictures(): Promise<Pictures>;
}

/** A reference such as 00042 is often the number 42 under a format that pads it. */
const PADDED = /^[^#.,]*00[^#.,]*$/;
const DURATION = /\[[hms]+\]/i;

export async function worksheetsIn(path: string, maxRows: number): Promise<Worksheet[]> {
  const { readXlsx, formatValue } = await import('hucre');
  const parts = await partsOf(path);
  const { sheets } = await readXlsx(await parts.cellsOnly(), { readStyles: true, maxRows });
  return Promise.all(
    sheets.map(async (sheet) => {
      const { rows, cells, merges = [] } = sheet;
      const formatAt = (y: number, x: number): string =>
        cells?.get(`${y},${x}`)?.style?.numFmt?.replace(/^(General|@)$/i, '') ?? '';
      const grid = rows.map((row, y) =>
        row.map((value, x) =>
          typeof value === 'number' && PADDED.test(formatAt(y, x)) ? formatValue(value, formatAt(y, x)) : textOf(value),
        ),
      );
      const shownAt = (y: number): string[] =>
        rows[y]!.map((value, x) => {
          // A picture in a cell leaves an error or its formula there, for programs that cannot show it.
          if (typeof value === 'string') return /^(#VALUE!$|=DISPIMG\()/.test(value) ? '' : grid[y]![x]!;
          const format = value === null ? '' : formatAt(y, x);
          const isFormatted = typeof value === 'number' ? format !== '' : DURATION.test(format);
          return isFormatted ? formatValue(value, format).trim() : grid[y]![x]!;
        });
      return { grid, shownAt, merges, linkAt: await linkReader(sheet), pictures: () => picturesOn(parts, sheet) };
    }),
  );
}
