// Takes a mistaken import back out of its gallery. Nothing is destroyed: the files stay in the case, their receipts and
// every search say that they were taken back, and a retry brings them back as they were, from the stored originals.
import { found } from '../../domain/shared/errors.ts';
import { fullName } from '../../domain/shared/origin.ts';
import { EVERYTHING } from '../../domain/shared/records.ts';
import type { Store } from '../../store/workspace.ts';
import { regroupCase, summariseAfterLoss } from '../search/summary.ts';
import { isAlive } from '../shared/runners.ts';
import type { Context } from '../workbench.ts';
import { inSamePlace } from './gallery-membership.ts';

/** A file that another import brought too is now known by that one's name for it. */
function handNamesOn(store: Store, caseId: number, importId: number): void {
  for (const sha256 of store.undo.originalsOf(importId)) {
    const names = store.origins.list(caseId, sha256).map(fullName);
    if (names[0] && !names.includes(store.cases.fileName(caseId, sha256)!))
      store.cases.renameFile(caseId, sha256, names[0]);
  }
}

export function undoImport(context: Context, id: number): void {
  context.permit('investigate', { importId: id });
  context.write((store, _, log) => {
    const { galleryId, runner } = found(store.imports.get(id), 'import');
    if (isAlive(runner)) throw new Error('Cancel this import first.');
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

/**
 * Puts an undone import's faces back, with their names, picks and marks. Its next run writes the receipts again.
 * @returns how many files that run has
 */
export function bringBack(store: Store, id: number): number {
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
