import { useEffect } from 'react';
import { isUnderWay, type OpenSearch } from '../../app/contract/index.ts';
import { useOfImports } from '../imports/use-imports.ts';
import { useJobs } from '../jobs/activity.ts';
import { act, call } from '../shared/api.ts';

/** A search that fills in while its gallery does. `catchUp` is there when it is behind and waits to be asked. */
export function useSearch(search: OpenSearch) {
  const searchId = search.id;
  const fed = useOfImports((imports) =>
    imports.some(
      ({ id, galleryId, state }) =>
        state === 'running' && (search.importId ? id === search.importId : galleryId === search.galleryId),
    ),
  );
  const scoring = useJobs().some((job) => job.kind === 'scoring' && job.target === searchId && isUnderWay(job));
  // An import feeds only the searches that somebody has asked for since it began.
  useEffect(() => void (fed && call('extendSearch', { searchId })), [fed, searchId]);
  const filling = fed || scoring;
  const catchUp = (): void => void act('extendSearch', { searchId });
  return { filling, catchUp: search.unscored > 0 && !filling ? catchUp : undefined };
}
