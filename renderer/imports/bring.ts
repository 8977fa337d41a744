import { unwrap, type Dialog, type Gallery, type TypedDetails } from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';
import { askOfNamesakes } from '../rosters/Namesakes.tsx';
import { searchWith } from '../search/start.ts';
import { act, call, refresh } from '../shared/api.ts';
import { show, useWorkbench } from '../shared/state.ts';

/** Answers when the import ends or stops. */
export async function runImport(importId: number): Promise<void> {
  const { screen } = useWorkbench.getState();
  const watched = screen.kind === 'search' ? screen.searchId : undefined;
  await Promise.all([act('runImport', { importId, watched }), refresh()]);
}

/** Imports dropped or pasted files, or those from a dialog. One ID photo alone goes straight on to its search. */
export function useBring(): (gallery: Gallery, source: File[] | Dialog, details?: TypedDetails) => Promise<void> {
  const { caseId, picked } = useCase();
  return async (gallery, source, details) => {
    const selection = await unwrap(
      Array.isArray(source) ? window.likeness.select(source) : window.likeness.browse(source),
    );
    if (selection === null) return;
    const { screen } = useWorkbench.getState();
    const given = { galleryId: gallery.id, selection };
    const importId = await (source === 'roster'
      ? call('createRosterImport', given)
      : call('createImport', { ...given, details }));
    await runImport(importId);
    if (source === 'roster' && (await call('listNamesakes', { caseId })).length > 0) askOfNamesakes();

    const movedOn = useWorkbench.getState().screen !== screen;
    if (gallery.role !== 'id' || screen.kind === 'gallery' || movedOn) return;
    const job = (await call('listImports', { caseId })).find(({ id }) => id === importId);
    const face = job?.files === 1 && (await call('firstFaceOf', { importId }));
    if (face === false || (face && face.among > 1)) return show({ kind: 'gallery', galleryId: gallery.id });
    if (face) return searchWith(face, picked.spot);
    const [receipt] = await call('listReceipts', { importId, offset: 0, limit: 1 });
    if (receipt?.reason) throw new Error(`This ID photo cannot be used. ${receipt.reason}`);
  };
}
