import { useMutation } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { OpenSearch } from '../../app/contract/index.ts';
import { useOfImports } from '../imports/following.tsx';
import { act, showError } from '../shared/api.ts';
import { liveSearches } from './start.ts';

/** A search that fills in while its gallery does. `catchUp` is there when it is behind and waits to be asked. */
export function useSearch(search: OpenSearch) {
  const searchId = search.id;
  const fed = useOfImports((imports) =>
    imports.some(
      ({ id, galleryId, state }) =>
        state === 'running' && (search.importId ? id === search.importId : galleryId === search.galleryId),
    ),
  );
  const { mutate, reset, isPending, isError } = useMutation({
    mutationFn: () => act('extendSearch', { searchId }),
    onError: showError,
  });
  const behind = search.unscored > 0;

  // A step that failed, as when the engine died, is tried again once an import runs again.
  useEffect(() => {
    if (fed) reset();
  }, [fed, reset]);

  useEffect(() => {
    if (fed) liveSearches.add(searchId);
    if (behind && liveSearches.has(searchId) && !isPending && !isError) mutate();
  }, [fed, behind, searchId, isPending, isError, mutate]);

  function catchUp(): void {
    liveSearches.add(searchId);
    mutate();
  }

  const waiting = behind && (isError || !liveSearches.has(searchId));
  return { filling: fed || (behind && !waiting), catchUp: waiting ? catchUp : undefined };
}
