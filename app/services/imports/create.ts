// An import begins as a list of files, each with an empty receipt.
import type { Source } from '../../domain/imports/imports.ts';
import { found } from '../../domain/shared/errors.ts';
import { spanIn, type TypedDetails } from '../../domain/shared/origin.ts';
import { provenanceIn } from '../../domain/shared/provenance.ts';
import { atRow, receiptFor, type Rejection } from '../../domain/shared/receipts.ts';
import { readRoster, ROSTER_ROWS } from '../../formats/sheets/roster.ts';
import type { Context } from '../context.ts';
import { EVERY_FILE, listGiven, locateGiven, type Lister } from '../shared/given-files.ts';
import type { Selection } from '../shared/grants.ts';
import { leadsNowhere, NOT_BESIDE_ROSTER } from './classify-file.ts';
import { requireDiskSpace } from './disk-space.ts';

/** One that is rejected gets its receipt at once. */
export type NewSource = Source & { rejection?: Rejection };

export const ROSTER: Lister<Awaited<ReturnType<typeof readRoster>>> = {
  list: ([sheet = '']) => readRoster(sheet),
  schema: ROSTER_ROWS,
  filesOf: (rows) => [...new Set(rows.flatMap((row) => (row.problem || leadsNowhere(row) ? [] : row.file)))],
};

/** A case keeps none of a sheet's other columns, so a seat does not even send them. */
export const CASE_ROSTER: typeof ROSTER = {
  ...ROSTER,
  list: ([sheet = '']) => readRoster(sheet, { withFields: false }),
};

/** Puts the copies of a seat's files into the inbox, where they outlast the seat, and a restart. */
export async function withUploads<Each extends NewSource>(
  context: Context,
  sources: Each[],
): Promise<(Each & NewSource)[]> {
  const copies = sources.map(({ file, inside, inboxKey, rejection }) =>
    inboxKey ? undefined : (rejection ?? (leadsNowhere({ inside }) ? NOT_BESIDE_ROSTER : locateGiven(context, file))),
  );
  // The pictures of a workbook share its copy, so it is opened once.
  const paths = [...new Set(copies.filter((copy) => typeof copy === 'string'))];
  const keys = new Map((await context.inbox.adopt(paths)).map((key, i) => [paths[i], key]));
  return copies.map((copy, i) => ({
    ...sources[i]!,
    ...(typeof copy === 'string' ? { upload: keys.get(copy) } : { rejection: copy }),
  }));
}

async function addImport(
  context: Context,
  galleryId: number,
  typed: TypedDetails,
  list: () => Promise<NewSource[]>,
): Promise<number> {
  context.permit('investigate', { galleryId });
  context.read((store) => found(store.galleries.caseOf(galleryId), 'gallery'));
  const details = { ...provenanceIn(typed), ...spanIn(typed) };
  const listed = await list();
  await requireDiskSpace(context, [...new Set(listed.map(({ file }) => file))]);
  const sources = context.seat ? await withUploads(context, listed) : listed;
  return context.write((store, stamp, log) => {
    const id = store.imports.add(galleryId, details, stamp);
    if (context.seat) store.imports.markSent(id);
    store.imports.append(id, sources);
    for (const [position, { file, row, rejection }] of sources.entries())
      if (rejection) store.imports.settle(id, position, atRow(receiptFor(file, rejection), row));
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
    const files = paths.length > 0 ? await listGiven(context, EVERY_FILE, paths) : [];
    const sources: Source[] = files.map((file) => ({ file }));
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
  return addImport(context, galleryId, details, async () => {
    if (context.read((store) => store.galleries.get(galleryId)!.role) !== 'id')
      throw new Error('A roster goes into a gallery of ID photos.');
    const rows = await listGiven(context, CASE_ROSTER, [sheet]);
    // A retry takes up every row that has a subject, and a row with a problem has no photo to read.
    return rows.map(({ row, file, inside, subject, reference, problem }) =>
      problem
        ? { row, file, rejection: { status: 'refused', reason: problem } }
        : { row, file, inside, subject, reference },
    );
  });
}
