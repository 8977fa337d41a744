// What an import has come to.
import { z } from 'zod';
import type { Import, ReceiptRow } from '../../domain/imports/imports.ts';
import { requireAsSeen } from '../../domain/shared/edits.ts';
import { found } from '../../domain/shared/errors.ts';
import { provenanceIn } from '../../domain/shared/provenance.ts';
import { RECEIPT_STATUSES } from '../../domain/shared/receipts.ts';
import { EVERYTHING } from '../../domain/shared/records.ts';
import type { ImportRow } from '../../store/imports/imports.ts';
import type { Store } from '../../store/workspace.ts';
import { regroupCase } from '../search/summary.ts';
import { defineCall } from '../shared/call.ts';
import { ID, PAGE, PROVENANCE, SEEN } from '../shared/fields.ts';

export function isImporting(store: Store, id: number): boolean {
  return store.jobs.underWayOn('import', id) !== undefined;
}

export function describeImport(store: Store, row: ImportRow): Import {
  const tallies = store.imports.counts(row.id);
  const files = tallies.reduce((sum, tally) => sum + tally.files, 0);
  const pending = tallies.find(({ status }) => status === null)?.files ?? 0;
  const counts = Object.fromEntries(tallies.flatMap((tally) => (tally.status ? [[tally.status, tally.files]] : [])));
  const state = isImporting(store, row.id) ? 'running' : pending === 0 ? 'done' : 'stopped';
  const undone = counts.refused ? store.undo.count(row.id) : 0;
  return { ...row, state, files, done: files - pending, counts, undone, progress: store.imports.progress(row.id) };
}

/** Changes the exhibit, camera or clock offset, where one is given. */
export const setProvenance = defineCall(
  'investigate',
  { importId: ID, provenance: PROVENANCE, seen: SEEN },
  (context, { importId: id, provenance: typed, seen }) => {
    context.write((store, _, log) => {
      const { galleryId, exhibit, camera, clockOffset, clockShowed, trueTime } = found(store.imports.get(id), 'import');
      requireAsSeen({ exhibit, camera, clockOffset }, seen, {
        exhibit: 'the exhibit',
        camera: 'the camera',
        clockOffset: 'the clock offset, in seconds,',
      });
      // A new offset takes the place of a clock check, and a new check that of the offset.
      const check = { clockShowed: clockShowed ?? '', trueTime: trueTime ?? '' };
      const hasNewCheck = typed.clockShowed !== undefined || typed.trueTime !== undefined;
      const clock = hasNewCheck
        ? check
        : typed.clockOffset === undefined
          ? { ...check, clockOffset: String(clockOffset ?? '') }
          : {};
      const provenance = provenanceIn({ exhibit, camera, ...clock, ...typed });
      store.imports.setProvenance(id, provenance);
      regroupCase(store, store.galleries.caseOf(galleryId)!);
      log('import-details', { import: id, clockOffset: provenance.clockOffset });
    });
  },
);

export const getImport = defineCall('look', { importId: ID }, (context, { importId: id }): Import =>
  context.read((store) => describeImport(store, found(store.imports.get(id), 'import'))),
);

export const listImports = defineCall('look', { caseId: ID }, (context, { caseId }): Import[] =>
  context.read((store) => store.imports.list(caseId).map((row) => describeImport(store, row))),
);

export const listReceipts = defineCall(
  'look',
  { importId: ID, status: z.enum(RECEIPT_STATUSES).optional(), ...PAGE },
  (context, { importId: id, status, ...page }): ReceiptRow[] =>
    context.read((store) => store.imports.receipts(id, page, status)),
);

export const listAllReceipts = defineCall('look', { importId: ID }, (context, { importId }) =>
  context.read((store) => store.imports.receipts(importId, EVERYTHING)),
);
