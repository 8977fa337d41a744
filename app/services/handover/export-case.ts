// A case as an archive: its rows, a table to a folder, and its originals.
import type { Sealing } from '../../domain/accounts/access.ts';
import { found } from '../../domain/shared/errors.ts';
import { claimArchive, type Entry } from '../../formats/archive/write.ts';
import { filesIn, type Row, type Tables } from '../../store/handover/case-rows.ts';
import type { Store } from '../../store/workspace.ts';
import { requireVisibleList, revealedByFile } from '../accounts/blind-review.ts';
import type { Context } from '../workbench.ts';

const ROWS_AN_ENTRY = 500;

export function* entriesOf({ originals }: Context, tables: Tables): Generator<Entry> {
  for (const [table, rows] of Object.entries(tables)) {
    let json: Row[] = [];
    let at = 0;
    for (const row of rows) {
      if (json.push(row) < ROWS_AN_ENTRY) continue;
      yield { name: `tables/${table}/${at}.json`, json };
      [json, at] = [[], at + ROWS_AN_ENTRY];
    }
    if (json.length > 0) yield { name: `tables/${table}/${at}.json`, json };
  }
  for (const sha256 of filesIn(tables)) yield { name: `originals/${sha256}`, path: originals.presentAt(sha256) };
}

export async function exportCase(context: Context, caseId: number, sealing: Sealing): Promise<void> {
  context.permit('look', { caseId });
  const searchesIn = (store: Store): number[] => store.searches.scored(caseId).map(({ id }) => id);
  for (const id of context.read(searchesIn)) requireVisibleList(context, id);
  const archive = await claimArchive(sealing, 'case');
  context.write((store, _, log) => log('export-case', { case: found(store.cases.get(caseId), 'case').id }));
  await context.withReader(async (store) => {
    using entries = entriesOf(context, store.rows.ofCase(caseId));
    await archive.write(entries, revealedByFile(context, searchesIn(store)));
  });
}
