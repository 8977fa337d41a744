// A case to import into, called as the services are.
import { basename, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { fullName } from '../../app/domain/shared/origin.ts';
import { EVERYTHING } from '../../app/domain/shared/records.ts';
import { createCase } from '../../app/services/cases/cases.ts';
import { listGalleries, listGalleryFaces } from '../../app/services/cases/galleries.ts';
import { createImport } from '../../app/services/imports/create.ts';
import { getImport, listReceipts } from '../../app/services/imports/receipts.ts';
import { runImport } from '../../app/services/imports/run.ts';
import { seededSite } from './site.ts';

export function openCase(site = seededSite(), name = 'Case') {
  const { run } = site.open();
  const caseId = run(createCase, { name }).id;
  const [ids, stills] = run(listGalleries, { caseId }).map(({ id }) => id);
  const receipts = (id) =>
    run(listReceipts, { importId: id, ...EVERYTHING }).map((each) => ({
      ...each,
      id,
      name: fullName({ ...each, file: basename(each.file) }),
    }));
  async function bring(paths, { galleryId = stills, images = undefined as any, ...details }: any = {}) {
    const id = await run(createImport, galleryId, { paths, images }, details);
    await run(runImport, { importId: id });
    return receipts(id);
  }
  const faces = (galleryId = stills): any[] => run(listGalleryFaces, { galleryId, ...EVERYTHING });
  return { site, run, caseId, ids, stills, bring, receipts, faces };
}

export function statuses(receipts) {
  return receipts.map(({ name, status }) => `${name} ${status}`);
}

/** Runs an import, and tells how many files are done after each of its transactions. */
export function runWatched(run, importId, onSaved) {
  return run((context) => {
    function write(work) {
      const result = context.write(work);
      onSaved(getImport(context, { importId }).done);
      return result;
    }
    return runImport({ ...context, write }, { importId });
  });
}

/** Leaves an import as it is after kills that each came while its first file was being read. */
export function asIfKilledThrice(workspace, importId) {
  const database = new Sqlite(join(workspace, 'likeness.sqlite'));
  database
    .prepare('UPDATE receipts SET status = NULL, reason = NULL, detection_id = NULL WHERE import_id = ?')
    .run(importId);
  database
    .prepare(
      "INSERT INTO jobs (kind, target, input, lease, note, created_at, created_by) VALUES ('import', ?, ?, 'gone', ?, '', '')",
    )
    .run(importId, JSON.stringify({ importId }), JSON.stringify({ position: 0, tries: 2 }));
  database.close();
}
