// Takes a mistaken import back out of its gallery. Nothing is destroyed: the files stay in the case, their receipts and
// every search say that they were taken back, and a retry brings them back as they were, from the stored originals.
import { found, unlessCancelled } from '../../domain/shared/errors.ts';
import { fullName } from '../../domain/shared/origin.ts';
import { EVERYTHING } from '../../domain/shared/records.ts';
import { fileLocator } from '../../formats/sheets/paths.ts';
import type { Store } from '../../store/workspace.ts';
import type { StoreContext } from '../context.ts';
import { regroupCase, summariseAfterLoss } from '../search/summary.ts';
import { defineCall } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';
import { FILES } from '../shared/file-fields.ts';
import { leadsNowhere } from './classify-file.ts';
import { withUploads } from './create.ts';
import { inSamePlace } from './gallery-membership.ts';
import { isImporting } from './receipts.ts';
import { runImport } from './run.ts';

/** A file that another import brought too is now known by that one's name for it. */
function handNamesOn(store: Store, caseId: number, importId: number): void {
  for (const sha256 of store.undo.originalsOf(importId)) {
    const names = store.origins.list(caseId, sha256).map(fullName);
    if (names[0] && !names.includes(store.cases.fileName(caseId, sha256)!))
      store.cases.renameFile(caseId, sha256, names[0]);
  }
}

export function takeBack(context: StoreContext, id: number): void {
  context.write((store, _, log) => {
    const { galleryId } = found(store.imports.get(id), 'import');
    if (isImporting(store, id)) throw new Error('Cancel this import first.');
    const caseId = store.galleries.caseOf(galleryId)!;
    if (store.cases.get(caseId)!.legalHold)
      throw new Error('This case is under a legal hold, so no import can be undone.');
    const faces = store.undo.broughtOnlyBy(id);
    const losses = store.searches.list(caseId).flatMap((search) => {
      if (search.importId === id)
        return { search, lost: store.scores.ranked(search.id, EVERYTHING).map(({ faceId }) => faceId) };
      return search.galleryId === galleryId && search.importId === null ? { search, lost: faces } : [];
    });
    if (losses.some(({ search, lost }) => !new Set(store.scores.inReview(search.id)).isDisjointFrom(new Set(lost))))
      throw new Error('A face from this import is in a review, so it stays. An admin can erase its file.');

    const named = store.undo.namedBy(id, caseId);
    store.undo.takeBack(id, faces);
    const stopped = store.jobs.on('import', id);
    if (stopped) store.jobs.remove(stopped.id);
    store.galleries.removeMembers(galleryId, faces);
    const isIdPhoto = (faceId: number): boolean =>
      store.galleries.holding(caseId, faceId).some(({ role }) => role === 'id');
    const naming = faces.filter((faceId) => store.subjects.of(caseId, faceId) && !isIdPhoto(faceId));
    for (const faceId of [...named, ...naming]) store.subjects.hide(caseId, faceId, id);
    handNamesOn(store, caseId, id);
    for (const { search, lost } of losses) {
      store.scores.remove(search.id, lost);
      summariseAfterLoss(store, search);
    }
    regroupCase(store, caseId);
    log('import-undone', { import: id, faces: faces.length });
  });
}

export const undoImport = defineCall('investigate', { importId: ID }, (context, { importId }) =>
  context.offThread(import.meta.url, takeBack, importId),
);

/**
 * Puts an undone import's faces back, with their names, picks and marks. Its next run writes the receipts again.
 * @returns how many files that run has
 */
function bringBack(store: Store, id: number): number {
  const { galleryId } = store.imports.get(id)!;
  const { caseId, role } = store.galleries.get(galleryId)!;
  for (const { faceId, undecided } of store.undo.membersToBringBack(id)) {
    const face = store.faces.get(store.markings.standingFor(caseId, faceId) ?? 0);
    if (!face) continue;
    // Another import may have brought the same ID photo since, and a page stands for one face.
    const taken =
      role === 'id' &&
      store.markings.of(face.id) === null &&
      store.galleries
        .membersFrom(galleryId, face.sha256)
        .some((member) => inSamePlace(store.faces.get(member.faceId)!, face));
    if (!taken) store.galleries.addMembers(galleryId, [face.id], undecided === 1);
  }
  store.subjects.bringBack(id);
  return store.undo.reopen(id);
}

/** For the photos that a roster names by a Windows path, and that were not there. */
function lookAgain(store: Store, id: number): void {
  let locate;
  for (const { position, file: sheet, inside } of store.imports.pending(id, EVERYTHING.limit)) {
    if (!leadsNowhere({ inside })) continue;
    const { file, exists } = (locate ??= fileLocator(sheet))(inside!.entry);
    if (exists) store.imports.setFile(id, position, file);
  }
}

/** The files that a seat should send with a retry, since the server keeps none that gave nothing. */
export const listFilesToResend = defineCall('investigate', { importId: ID }, (context, { importId }): string[] => [
  ...new Set(context.read((store) => store.imports.toResend(importId, context.actor.name)).map(({ file }) => file)),
]);

/**
 * Reads the files again that were unreadable, refused or taken back.
 * @returns how many they were
 */
export const retryImport = defineCall(
  'investigate',
  { importId: ID, watched: ID.optional(), resent: FILES.optional() },
  async (context, { resent, ...input }) => {
    const { importId: id } = input;
    const wanted =
      resent && context.seat ? context.read((store) => store.imports.toResend(id, context.actor.name)) : [];
    const sent = wanted.length > 0 ? await withUploads(context, wanted) : [];
    const reopened = context.write((store, _, log) => {
      if (isImporting(store, found(store.imports.get(id), 'import').id))
        throw new Error('Wait for this import to end.');
      for (const { position, upload } of sent) if (upload) store.imports.reopenWith(id, position, upload);
      const files = store.imports.reopen(id) + bringBack(store, id) + sent.filter(({ upload }) => upload).length;
      lookAgain(store, id);
      log('retry', { import: id, files });
      return files;
    });
    await runImport(context, input).catch(unlessCancelled);
    return reopened;
  },
);
