import { readFile } from 'node:fs/promises';
import { parse } from 'csv-parse/sync';
import { messageOf } from '../../domain/shared/errors.ts';

export interface Row {
  /** Those that are not empty. */
  fields: string[];
  cells: string[];
  /** Stops with the line's number and what it should look like. */
  reject: (expected: string) => never;
}

/** A data set's list. Its fields are parted by commas or semicolons, or in a `spaced` list by spaces or tabs too. */
export async function readList(path: string, spaced = false): Promise<Row[]> {
  const text = await readFile(path).catch((error: unknown) => {
    throw new Error(`This protocol needs the list ${path}, which cannot be read (${messageOf(error)}).`);
  });
  const rows: Row[] = [];
  parse(text, {
    bom: true,
    delimiter: [',', ';', '\t', ...(spaced ? [' '] : [])],
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    on_record(record, { lines }) {
      const cells = record.map((cell) => cell.trim());
      const fields = cells.filter(Boolean);
      const reject = (expected: string): never => {
        throw new Error(`Line ${lines} of ${path} should look like ${expected}.`);
      };
      if (fields.length > 0) rows.push({ fields, cells, reject });
      return null;
    },
  });
  return rows;
}
