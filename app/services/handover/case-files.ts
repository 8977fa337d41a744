// A case as an archive: its rows, a table to a folder, and its originals.
import { createReadStream } from 'node:fs';
import { join as joinPath } from 'node:path';
import type { Sealing } from '../../domain/access.ts';
import { found } from '../../domain/errors.ts';
import { writeArchive, type Entry, type Unpacked } from '../../store/archive/file.ts';
import { filesIn, ROWS, TABLE_NAMES, type Row, type Tables } from '../../store/archive/rows.ts';
import type { Store } from '../../store/workspace.ts';
import { join } from '../cases.ts';
import { lookAtAll } from '../review/blindness.ts';
import type { Context } from '../workbench.ts';

const ROWS_AN_ENTRY = 500;

export function* entriesOf({ originals }: Context, tables: Tables): Generator<Entry> {
  for (const [table, rows] of Object.entries(tables)) {
    let [json, at]: [Row[], number] = [[], 0];
    for (const row of rows) {
      if (json.push(row) < ROWS_AN_ENTRY) continue;
      yield { name: `tables/${table}/${at}.json`, json };
      [json, at] = [[], at + ROWS_AN_ENTRY];
    }
    if (json.length > 0) yield { name: `tables/${table}/${at}.json`, json };
  }
  for (const sha256 of filesIn(tables)) yield { name: `originals/${sha256}`, path: originals.path(sha256) };
}

export function tablesIn(archive: Unpacked): Tables {
  const entries = Map.groupBy(
    archive.names.filter((name) => name.startsWith('tables/')),
    (name) => name.split('/')[1]!,
  );
  const tables: Tables = Object.fromEntries(
    TABLE_NAMES.map((table) => [
      table,
      {
        [Symbol.iterator]: () =>
          Iterator.from(entries.get(table) ?? []).flatMap((name) => ROWS.parse(archive.json(name))),
      },
    ]),
  );
  for (const table of entries.keys()) found(tables[table], `table as ${table}`);
  const names = new Set(archive.names);
  if ([...tables.cases!].length !== 1 || filesIn(tables).some((sha256) => !names.has(`originals/${sha256}`))) {
    throw new Error('The file does not hold one whole case, so nothing was taken from it.');
  }
  return tables;
}

export async function exportCase(context: Context, caseId: number, sealing: Sealing): Promise<void> {
  lookAtAll(context, caseId);
  context.write((store, _, log) => log('export-case', { case: found(store.cases.get(caseId), 'case').id }));
  await context.withReader(async (store) => {
    using entries = entriesOf(context, store.rows.ofCase(caseId));
    await writeArchive(sealing, 'case', entries);
  });
}

export async function keepOriginals({ originals }: Context, { folder, names }: Unpacked): Promise<void> {
  for (const sha256 of names.flatMap((name) => /^originals\/([\da-f]{64})$/.exec(name)?.[1] ?? []))
    await originals.keep(sha256, createReadStream(joinPath(folder, 'originals', sha256)));
}

/** Adds an archive's rows as a new case of the actor's, under a name that is free. */
export function addCaseFrom(context: Context, store: Store, tables: Tables) {
  for (const sha256 of filesIn(tables)) context.originals.require(sha256);
  const [row = {}] = tables.cases!;
  let name = String(row.name);
  for (let copy = 2; store.cases.named(name); copy++) name = `${row.name} (${copy})`;
  const idOf = store.rows.insert({ ...tables, cases: [{ ...row, name }] });
  const caseId = idOf('cases', Number(row.id));
  join(context, store, caseId);
  return { caseId, name, idOf };
}

export async function importCase(context: Context, archive: Unpacked): Promise<string> {
  context.permit('investigate');
  const tables = tablesIn(archive);
  await keepOriginals(context, archive);
  return context.write((store, _, log) => {
    const { caseId, name } = addCaseFrom(context, store, tables);
    log('import-case', { case: caseId });
    return `The case is here as “${name}”.`;
  });
}
