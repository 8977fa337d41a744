import { isSheetName, unwrap, type Dialog, type Gallery, type TypedDetails } from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';
import { askOfNamesakes } from '../rosters/Namesakes.tsx';
import { act, call } from '../shared/api.ts';
import { show, useWorkbench, type Screen } from '../shared/state.ts';

/** The search that is open, to which an import's faces are therefore no news. */
export function watchedSearch(): number | undefined {
  const { screen } = useWorkbench.getState();
  return screen.kind === 'search' ? screen.searchId : undefined;
}

/** Imports dropped or pasted files, or those from a dialog. One ID photo alone goes straight on to its search. */
export function useBring(): (gallery: Gallery, source: File[] | Dialog, details?: TypedDetails) => Promise<void> {
  const { caseId, picked } = useCase();
  return async ({ id: galleryId, role }, source, details) => {
    const files = await unwrap(Array.isArray(source) ? window.likeness.select(source) : window.likeness.browse(source));
    if (files === null) return;
    const { screen } = useWorkbench.getState();
    const showUnlessMovedOn = (next: Screen): void => {
      if (useWorkbench.getState().screen === screen) show(next);
    };
    const watched = watchedSearch();
    const sheets = Array.isArray(source) ? source.filter(({ name }) => isSheetName(name)) : [];
    if (source === 'roster' || (sheets.length === 1 && source.length === 1)) {
      const into = role === 'id' ? galleryId : picked.id.id;
      await act('importRoster', { galleryId: into, file: files, watched });
      if ((await call('listNamesakes', { caseId })).length > 0) askOfNamesakes();
      if (screen.kind !== 'gallery' || into !== galleryId) showUnlessMovedOn({ kind: 'gallery', galleryId: into });
    } else if (role === 'id' && screen.kind !== 'gallery') {
      const { searchId, undecided } = await act('importAndSearch', {
        galleryId,
        files,
        searchIn: picked.spot.id,
        watched,
      });
      if (undecided) useWorkbench.setState(({ screen: now }) => (now === screen ? { choosingFor: undecided } : {}));
      else showUnlessMovedOn(searchId ? { kind: 'search', searchId } : { kind: 'gallery', galleryId });
    } else await act('importFiles', { galleryId, files, details, watched });
  };
}
