// An import begins as a list of files, each with an empty receipt.
import type { Source } from '../../domain/imports/imports.ts';
import { found } from '../../domain/shared/errors.ts';
import { provenanceIn, spanIn, type TypedDetails } from '../../domain/shared/origin.ts';
import { receiptFor } from '../../domain/shared/receipts.ts';
import { readRoster } from '../../formats/sheets/roster.ts';
import type { Context } from '../context.ts';
import { listGiven } from '../shared/given-files.ts';
import type { Selection } from '../shared/grants.ts';
import { requireDiskSpace } from './disk-space.ts';

/** @param list gives the files; one with a problem gets its receipt at once */
async function addImport(
  context: Context,
  galleryId: number,
  typed: TypedDetails,
  list: () => Promise<(Source & { problem?: string })[]>,
): Promise<number> {
  context.permit('investigate', { galleryId });
  context.read((store) => found(store.galleries.caseOf(galleryId), 'gallery'));
  const details = { ...provenanceIn(typed), ...spanIn(typed) };
  const sources = await list();
  await requireDiskSpace(
    context,
    sources.map(({ file }) => file),
  );
  return context.write((store, stamp, log) => {
    const id = store.imports.add(galleryId, details, stamp);
    store.imports.append(id, sources);
    for (const [position, { file, problem }] of sources.entries())
      if (problem) store.imports.settle(id, position, receiptFor(file, { status: 'refused', reason: problem }));
    log('import', { import: id, gallery: galleryId, files: sources.length, clockOffset: details.clockOffset });
    return id;
  });
}

export function createImport(
  context: Context,
  galleryId: number,
  { paths, images = [] }: Selection,
  details: TypedDetails = {},
): Promise<number> {
  return addImport(context, galleryId, details, async () => {
    const sources: Source[] = (paths.length > 0 ? await listGiven(context.settings.workspace, paths) : []).map(
      (file) => ({ file }),
    );
    for (const { name, bytes } of images) sources.push({ file: name, inboxKey: await context.inbox.add(bytes) });
    if (sources.length === 0) throw new Error('That holds no file. Save the picture first, and drop the saved file.');
    return sources;
  });
}

/** An import of the ID photos that a sheet lists, each under its subject's name. */
export function createRosterImport(
  context: Context,
  galleryId: number,
  sheet: string,
  details: TypedDetails = {},
): Promise<number> {
  return addImport(context, galleryId, details, () => {
    if (context.read((store) => store.galleries.get(galleryId)!.role) !== 'id')
      throw new Error('A roster goes into a gallery of ID photos.');
    return readRoster(sheet);
  });
}
