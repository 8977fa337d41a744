// An import is a stored job: its files are listed first, each with an empty receipt.
import { existsSync } from 'node:fs';
import type { Face, GalleryFace } from '../../domain/cases/records.ts';
import { best } from '../../domain/faces/faces.ts';
import { area, intersectionOverUnion } from '../../domain/faces/geometry.ts';
import type { Import, ReceiptRow, Source } from '../../domain/imports/imports.ts';
import { found } from '../../domain/shared/errors.ts';
import { provenanceIn, spanIn, type TypedDetails } from '../../domain/shared/origin.ts';
import { receiptFor, type ReceiptStatus } from '../../domain/shared/receipts.ts';
import { EVERYTHING, type Page } from '../../domain/shared/records.ts';
import { fileFinder } from '../../formats/sheets/paths.ts';
import { readRoster } from '../../formats/sheets/roster.ts';
import type { ImportRow } from '../../store/imports/imports.ts';
import type { Store } from '../../store/workspace.ts';
import { asMarked, caseFace } from '../cases/galleries.ts';
import { regroupCase } from '../search/summary.ts';
import { listGiven } from '../shared/given-files.ts';
import { isAlive } from '../shared/runners.ts';
import type { Context } from '../workbench.ts';
import { requireDiskSpace } from './disk-space.ts';
import { inSamePlace } from './gallery-membership.ts';
import { bringBack } from './undo.ts';

export interface Selection {
  /** Files and folders. */
  paths: string[];
  /** Images that have no file, such as pasted ones. */
  images?: { name: string; bytes: Uint8Array }[];
}

export function describeImport(store: Store, { runner, ...row }: ImportRow): Import {
  const tallies = store.imports.counts(row.id);
  const files = tallies.reduce((sum, tally) => sum + tally.files, 0);
  const pending = tallies.find(({ status }) => status === null)?.files ?? 0;
  const counts = Object.fromEntries(tallies.flatMap((tally) => (tally.status ? [[tally.status, tally.files]] : [])));
  const state = isAlive(runner) ? 'running' : pending === 0 ? 'done' : 'stopped';
  const undone = counts.refused ? store.undo.count(row.id) : 0;
  return { ...row, state, files, done: files - pending, counts, undone, progress: store.imports.progress(row.id) };
}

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
    const sources: Source[] = (paths.length > 0 ? await listGiven(context, paths) : []).map((file) => ({ file }));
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

/** The runner, in whichever process, stops at its next file or frame. What is done stays, and the rest can be resumed. */
export function cancelImport(context: Context, id: number): void {
  context.permit('investigate', { importId: id });
  context.write((store) => store.imports.setRunner(id, null));
}

/** For the photos that a roster names by a Windows path, and that were not there. */
function lookAgain(store: Store, id: number): void {
  let find;
  for (const { position, file: sheet, row, inside } of store.imports.pending(id, EVERYTHING.limit)) {
    if (!row || !inside) continue;
    const file = (find ??= fileFinder(sheet))(inside.entry);
    if (existsSync(file)) store.imports.setFile(id, position, file);
  }
}

/**
 * Has the next run read the files again that were unreadable, refused or taken back.
 * @returns how many they are
 */
export function retryImport(context: Context, id: number): number {
  context.permit('investigate', { importId: id });
  return context.write((store, _, log) => {
    if (isAlive(found(store.imports.get(id), 'import').runner)) throw new Error('Wait for this import to end.');
    const files = store.imports.reopen(id) + bringBack(store, id);
    lookAgain(store, id);
    log('retry', { import: id, files });
    return files;
  });
}

/** Changes the exhibit, camera or clock offset, where one is given. */
export function setProvenance(context: Context, id: number, typed: TypedDetails): void {
  context.permit('investigate', { importId: id });
  context.write((store, _, log) => {
    const { galleryId, exhibit, camera, clockOffset } = found(store.imports.get(id), 'import');
    const provenance = provenanceIn({ exhibit, camera, clockOffset: String(clockOffset ?? ''), ...typed });
    store.imports.setProvenance(id, provenance);
    regroupCase(store, store.galleries.caseOf(galleryId)!);
    log('import-details', { import: id, clockOffset: provenance.clockOffset });
  });
}

export function getImport(context: Context, id: number): Import {
  context.permit('look', { importId: id });
  return context.read((store) => describeImport(store, found(store.imports.get(id), 'import')));
}

export function listImports(context: Context, caseId: number): Import[] {
  context.permit('look', { caseId });
  return context.read((store) => store.imports.list(caseId).map((row) => describeImport(store, row)));
}

export function listReceipts(context: Context, id: number, page: Page, status?: ReceiptStatus): ReceiptRow[] {
  context.permit('look', { importId: id });
  return context.read((store) => store.imports.receipts(id, page, status));
}

/**
 * The face to search with in an import's first file: the largest that its gallery holds of it. For an ID photo that is
 * a page's main face, or the one that a user picked. `among` says how many there are.
 */
export function firstFaceOf(context: Context, id: number): (GalleryFace & { among: number }) | null {
  context.permit('look', { importId: id });
  return context.read((store) => {
    const { galleryId } = found(store.imports.get(id), 'import');
    const detectionId = store.imports.receipts(id, { offset: 0, limit: 1 })[0]?.detectionId;
    const caseId = store.galleries.caseOf(galleryId)!;
    const faces = detectionId ? asMarked(store, caseId, detectionId, store.faces.ofDetection(detectionId)) : [];
    const members = (faces[0] ? store.galleries.membersFrom(galleryId, faces[0].sha256) : []).map((member) => ({
      ...store.faces.get(member.faceId)!,
      undecided: member.undecided === 1,
    }));
    const member = best(members, ({ box }) => area(box));
    if (!member) return null;
    // The gallery may hold it as another detector found it.
    const overlap = (face: Face): number =>
      inSamePlace(face, member) ? intersectionOverUnion(face.box, member.box) : 0;
    const face = best(faces, overlap)!;
    if (overlap(face) === 0)
      throw new Error('This detector does not find the face that stands for this ID photo in its case.');
    const { undecided } = member;
    return { ...caseFace(store, caseId, face.id), undecided, among: members.length };
  });
}
