import { queryOptions, useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { create } from 'zustand';
import { unwrap, type Case } from '../../app/contract/index.ts';
import { query, queryClient } from '../shared/api.ts';
import { openCase, useWorkbench } from '../shared/state.ts';

const RECENT = queryOptions({ queryKey: ['recentCases'], queryFn: () => unwrap(window.likeness.recentCases()) });

/** The cases that this user may open: those opened lately, the latest first, and then the others. */
export function useCases(): { recent: Case[]; others: Case[] } | undefined {
  const cases = useQuery(query('listCases', {})).data?.filter(({ open }) => open);
  const ids = useQuery(RECENT).data;
  if (!cases || !ids) return undefined;
  return {
    recent: ids.flatMap((id) => cases.filter((each) => each.id === id)),
    others: cases.filter(({ id }) => !ids.includes(id)),
  };
}

const useResumed = create(() => false);

/**
 * Notes each case that is opened, and puts whoever uses the window first back in their last one.
 * @returns false until that is settled
 */
export function useResumption(): boolean {
  const cases = useCases();
  const caseId = useWorkbench((state) => state.caseId);
  const resumed = useResumed();
  useEffect(() => {
    if (resumed || !cases) return;
    if (cases.recent[0]) openCase(cases.recent[0].id);
    useResumed.setState(true);
  }, [cases, resumed]);
  useEffect(() => {
    if (caseId === undefined) return;
    void unwrap(window.likeness.recentCases(caseId)).then((ids) => queryClient.setQueryData(RECENT.queryKey, ids));
  }, [caseId]);
  return resumed;
}
