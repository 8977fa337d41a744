import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Candidate, Filter } from '../../app/contract/index.ts';
import { pageAround } from '../shared/PagedList.tsx';
import { isGone, query, queryClient } from '../shared/api.ts';
import { useKey } from '../shared/keys.ts';

export interface Cursor {
  index: number;
  /** How many candidates the filter lets through. */
  length: number;
  /** The face that is open. It stays the same face when new ones push it down the list. */
  opened?: Candidate;
  open: (candidate: Candidate) => void;
  close: () => void;
  move: (by: number) => void;
}

/** The place in a ranked list, which the keys move, and the candidate opened from there. */
export function useCursor(searchId: number, filter: Filter, opensOn?: Candidate): Cursor {
  const { data: length = 0 } = useQuery({
    ...query('countCandidates', { searchId, filter }),
    placeholderData: keepPreviousData,
  });
  const [listIndex, setIndex] = useState(0);
  const [openedAs, setOpened] = useState(opensOn);
  const faceId = openedAs?.face.id ?? 0;
  const { data: current, error } = useQuery({
    ...query('getCandidate', { searchId, faceId, filter }),
    enabled: faceId > 0,
  });
  const opened = isGone(error) ? undefined : (current ?? openedAs);
  const index = opened ? opened.position : Math.max(0, Math.min(length - 1, listIndex));

  async function openAt(position: number): Promise<void> {
    const page = pageAround(position);
    const candidates = await queryClient.fetchQuery(query('listCandidates', { searchId, filter, ...page }));
    setOpened(candidates[position - page.offset]);
  }

  function move(by: number): void {
    const position = Math.max(0, Math.min(length - 1, index + by));
    if (opened) void openAt(position);
    else setIndex(position);
  }

  function close(): void {
    setIndex(index);
    setOpened(undefined);
  }

  useKey('next', () => move(1));
  useKey('previous', () => move(-1));
  useKey('open', () => openAt(index));
  useKey('back', close);
  return { index, length, opened, open: setOpened, close, move };
}
