import { useMutation, useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useCase } from '../cases/current.ts';
import { act, query, showError } from '../shared/api.ts';
import { liveSearches } from './start.ts';

/** A search that fills in while its gallery does. `catchUp` is there when it is behind and waits to be asked. */
export function useSearch(searchId: number) {
  const { data: search } = useQuery(query('getSearch', { searchId }));
  const fed = useCase().imports.some(
    ({ id, galleryId, state }) =>
      state === 'running' && (search?.importId ? id === search.importId : galleryId === search?.galleryId),
  );
  const { mutate, reset, isPending, isError } = useMutation({
    mutationFn: () => act('extendSearch', { searchId }),
    onError: showError,
  });
  const behind = (search?.unscored ?? 0) > 0;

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
  return { search, filling: fed || (behind && !waiting), catchUp: waiting ? catchUp : undefined };
}
