import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { Case } from '../../app/contract/index.ts';
import { query, queryClient, tell } from '../shared/api.ts';
import { openCase, useWorkbench } from '../shared/state.ts';

/** The case that the user is in, for as long as they may be. Once they may not, the window leaves it and says why. */
export function useOpenCase(): Case | undefined {
  const caseId = useWorkbench((state) => state.caseId);
  const { data: cases, isFetching } = useQuery(query('listCases', {}));
  const current = cases?.find(({ id, open }) => id === caseId && open);
  const lost = caseId !== undefined && cases !== undefined && !isFetching && !current;
  useEffect(() => {
    if (!lost) return;
    const { area } = useWorkbench.getState();
    openCase(undefined);
    useWorkbench.setState({ area });
    queryClient.removeQueries({ type: 'inactive' });
    tell('The case that you had open has been closed: you are no longer a member of it, or it was erased.');
  }, [lost]);
  return current;
}
