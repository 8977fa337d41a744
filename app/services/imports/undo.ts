// Takes a mistaken import back out of its gallery. Nothing is destroyed: the files stay in the case, their receipts and
// every search say that they were taken back, and a retry brings them in again.
import { found } from '../../domain/errors.ts';
import { isAlive } from '../runners.ts';
import { summariseAfterLoss } from '../searches/summary.ts';
import type { Context } from '../workbench.ts';

export function undoImport(context: Context, id: number): void {
  context.permit('investigate', { importId: id });
  context.write((store, _, log) => {
    const { galleryId, runner } = found(store.imports.get(id), 'import');
    if (isAlive(runner)) throw new Error('Cancel this import first.');
    const faces = store.imports.broughtOnlyBy(id);
    const searches = store.searches
      .list(store.galleries.caseOf(galleryId)!)
      .filter((each) => each.galleryId === galleryId && each.importId === null);
    if (searches.some((search) => !new Set(store.scores.workedOn(search.id)).isDisjointFrom(new Set(faces))))
      throw new Error('A face from this import is in a review, so it stays. An admin can erase its file.');
    store.imports.takeBack(id);
    store.galleries.removeMembers(galleryId, faces);
    for (const search of searches) {
      store.scores.remove(search.id, faces);
      summariseAfterLoss(store, search);
    }
    log('import-undone', { import: id, faces: faces.length });
  });
}
