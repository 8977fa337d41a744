// Takes a mistaken import back out of its gallery. Nothing is destroyed: the files stay in the case, their receipts and
// every search say that they were taken back, and a retry brings them in again.
import { found } from '../../domain/errors.ts';
import { EVERYTHING } from '../../domain/records.ts';
import { isAlive } from '../runners.ts';
import { summariseAfterLoss } from '../searches/summary.ts';
import type { Context } from '../workbench.ts';

export function undoImport(context: Context, id: number): void {
  context.permit('investigate', { importId: id });
  context.write((store, _, log) => {
    const { galleryId, runner } = found(store.imports.get(id), 'import');
    if (isAlive(runner)) throw new Error('Cancel this import first.');
    const [caseId, faces] = [store.galleries.caseOf(galleryId)!, store.undo.broughtOnlyBy(id)];
    const losses = store.searches.list(caseId).flatMap((search) => {
      if (search.importId === id)
        return { search, lost: store.scores.ranked(search.id, EVERYTHING).map(({ faceId }) => faceId) };
      return search.galleryId === galleryId && search.importId === null ? { search, lost: faces } : [];
    });
    if (losses.some(({ search, lost }) => !new Set(store.scores.workedOn(search.id)).isDisjointFrom(new Set(lost))))
      throw new Error('A face from this import is in a review, so it stays. An admin can erase its file.');

    for (const faceId of store.undo.namedBy(id)) store.subjects.assign(caseId, faceId, null);
    store.undo.takeBack(id);
    store.galleries.removeMembers(galleryId, faces);
    for (const faceId of faces)
      if (!store.galleries.holdsAsIdPhoto(caseId, faceId)) store.subjects.assign(caseId, faceId, null);
    for (const { search, lost } of losses) {
      store.scores.remove(search.id, lost);
      summariseAfterLoss(store, search);
    }
    log('import-undone', { import: id, faces: faces.length });
  });
}
