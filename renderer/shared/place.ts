import { useQuery } from '@tanstack/react-query';
import { unwrap, type ServerAddress } from '../../app/contract/index.ts';

/** It changes only together with a new page. */
export function useWhereabouts() {
  return useQuery({
    queryKey: ['whereabouts'],
    queryFn: () => unwrap(window.likeness.whereabouts()),
    staleTime: 'static',
    meta: { shownInPlace: true },
  });
}

/** The server, if this window is a seat. */
export function useServer(): ServerAddress | undefined {
  const place = useWhereabouts().data?.place;
  return place && place !== 'here' ? place : undefined;
}
