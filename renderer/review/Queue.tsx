import { NavLink } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Heading } from '../shared/Heading.tsx';
import { query } from '../shared/api.ts';
import { openCase } from '../shared/state.ts';
import { startReview } from './ReviewView.tsx';

export function Queue() {
  const { data: queue = [] } = useQuery(query('listQueue', {}));
  if (queue.length === 0) return null;
  return (
    <section>
      <Heading>Waiting for your blind review</Heading>
      {queue.map(({ caseId, caseName, searchId }) => (
        <NavLink
          key={searchId}
          component="button"
          active
          label={`Review search ${searchId}`}
          description={`In ${caseName}`}
          onClick={() => (openCase(caseId), void startReview(searchId))}
        />
      ))}
    </section>
  );
}
