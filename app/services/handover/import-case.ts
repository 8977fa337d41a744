// Takes a case, or the part of one that a review package holds, out of an archive.
import { createReadStream } from 'node:fs';
import { join as joinPath } from 'node:path';
import { found } from '../../domain/shared/errors.ts';
import { count } from '../../domain/shared/wording.ts';
import type { Unpacked } from '../../formats/archive/read.ts';
import { filesIn, ROWS, TABLE_NAMES, type Tables } from '../../store/handover/case-rows.ts';
import { Database } from '../../store/shared/database.ts';
import { storeOn, type Store } from '../../store/workspace.ts';
import { addActorTo } from '../cases/cases.ts';
import type { Context, Log, StoreContext } from '../context.ts';
import { erasuresInCopies, isWholeCase, repeatInCopy } from '../erasure/repeating.ts';
import { regroupCase } from '../search/summary.ts';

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

/** Copies those of these stored files that an archive has into the workspace. */
export async function keepOriginals(
  { originals }: StoreContext,
  { folder, names }: Unpacked,
  wanted: string[],
): Promise<void> {
  const present = new Set(names);
  for (const sha256 of wanted.filter((each) => present.has(`originals/${each}`)))
    await originals.keep(sha256, createReadStream(joinPath(folder, 'originals', sha256)));
}

export interface Opening {
  /** An admin's word that what was erased here since the file was made is to come back. */
  withErased?: boolean;
}

const BY_AN_ADMIN = 'An admin can open it with what was erased.';

/**
 * Stores an archive's originals, less those that were erased here from its case since it was made.
 * @param add gets the rows that remain, in a transaction, and says what came of them
 */
export async function takeIn(
  context: Context,
  archive: Unpacked,
  { withErased }: Opening,
  add: (store: Store, tables: Tables, log: Log) => string,
): Promise<string> {
  const given = tablesIn(archive);
  const [row = {}] = given.cases!;
  const erasures = withErased
    ? []
    : context.read((store) => erasuresInCopies(store, String(row.created_at), archive.madeAt));
  // A line-up that lacks a face is no longer the one that was sent.
  if (erasures.some((each) => isWholeCase(each) || archive.kind === 'review package'))
    throw new Error(
      `What this file holds was erased here after it was made, so nothing was taken from it. ${BY_AN_ADMIN}`,
    );

  async function keep(tables: Tables, remark = ''): Promise<string> {
    await keepOriginals(context, archive, filesIn(tables));
    return context.write((store, _, log) => add(store, tables, log)) + remark;
  }
  if (erasures.length === 0) return keep(given);

  using database = new Database(joinPath(archive.folder, '.case.sqlite'));
  const copy = storeOn(database);
  const repeated = database.write(() => {
    copy.rows.insert(given);
    return erasures.filter((record) => repeatInCopy(copy, record)).length;
  });
  const remark = ` What was erased from it here since, in ${count(repeated, 'erasure')}, was left out. ${BY_AN_ADMIN}`;
  return await keep(copy.rows.ofCase(copy.cases.list()[0]!.id), repeated > 0 ? remark : '');
}

/** Adds an archive's rows as a new case of the actor's, under a name that is free. */
export function addCaseFrom(context: Context, store: Store, tables: Tables) {
  for (const sha256 of filesIn(tables)) context.originals.require(sha256);
  const [row = {}] = tables.cases!;
  let name = String(row.name);
  for (let copy = 2; store.cases.named(name); copy++) name = `${row.name} (${copy})`;
  const idOf = store.rows.insert({ ...tables, cases: [{ ...row, name }] });
  const caseId = idOf('cases', Number(row.id));
  addActorTo(context, store, caseId);
  return { caseId, name, idOf };
}

export function importCase(context: Context, archive: Unpacked, opening: Opening): Promise<string> {
  context.permit('investigate');
  return takeIn(context, archive, opening, (store, tables, log) => {
    const { caseId, name } = addCaseFrom(context, store, tables);
    regroupCase(store, caseId);
    log('import-case', { case: caseId, withErased: opening.withErased });
    return `The case is here as “${name}”.`;
  });
}
