// A case as an archive: its rows, a table to a folder, and its originals.
import { found } from '../../domain/shared/errors.ts';
import { claimArchive, type Entry } from '../../formats/archive/write.ts';
import { filesIn, type Row, type Tables } from '../../store/handover/case-rows.ts';
import type { Store } from '../../store/workspace.ts';
import { requireVisibleList, revealedByFile } from '../accounts/blind-review.ts';
import type { Context } from '../context.ts';
import { counter, defineJob, type Watcher } from '../jobs/define.ts';
import { unreportedEntries } from '../search/reported.ts';
import { ID, sealedOutput } from '../shared/fields.ts';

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

/** Reports the stored files as they are written, and fails between two entries once the job is stopped. */
export function* counted(entries: Iterable<Entry>, job: Watcher, files: number): Generator<Entry> {
  const progress = counter(job, 'Writing files');
  let done = 0;
  for (const entry of entries) {
    progress(entry.name.startsWith('originals/') ? done++ : done, files);
    yield entry;
  }
}

export const exportCase = defineJob(
  { kind: 'export' },
  'look',
  { caseId: ID, ...sealedOutput('case') },
  async (context, { caseId, file: path, passphrase }, job) => {
    const searchesIn = (store: Store): number[] => store.searches.scored(caseId).map(({ id }) => id);
    for (const id of context.read(searchesIn)) requireVisibleList(context, id);
    const archive = await claimArchive({ path, passphrase }, 'case');
    context.write((store, _, log) => log('export-case', { case: found(store.cases.get(caseId), 'case').id }));
    await context.withReader(async (store) => {
      const tables = store.rows.ofCase(caseId, unreportedEntries(store, caseId));
      const files = filesIn(tables).length;
      using entries = entriesOf(context, tables);
      await archive.write(counted(entries, job, files), revealedByFile(context, searchesIn(store)));
    });
  },
);
