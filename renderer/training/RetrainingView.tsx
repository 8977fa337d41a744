import { NavLink, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { stateText } from '../../app/contract/index.ts';
import { useJobsInPlace } from '../jobs/in-place.ts';
import { ModelInUse } from '../models/ModelInUse.tsx';
import { Heading } from '../shared/Heading.tsx';
import { query } from '../shared/api.ts';
import { Run } from './Run.tsx';
import { TrainingSet } from './TrainingSet.tsx';

export function RetrainingView() {
  const { data: jobs = [] } = useQuery(query('listRetrainings', {}));
  const [openId, open] = useState<number>();
  const job = jobs.find(({ id }) => id === openId);
  useJobsInPlace('retraining');
  return (
    <div className="columns">
      <nav className="side" style={{ background: 'var(--panel)' }}>
        <NavLink
          component="button"
          p={6}
          label="Pairs and a new retraining"
          active={!job}
          onClick={() => open(undefined)}
        />
        <Heading>Model in use</Heading>
        <ModelInUse />
        <Heading>Retrainings</Heading>
        {jobs.length === 0 && (
          <Text size="xs" c="dimmed">
            Each retraining is kept here.
          </Text>
        )}
        {jobs.map((each) => (
          <NavLink
            key={each.id}
            component="button"
            p={6}
            label={each.model}
            description={`${stateText(each)} · ${each.preset}`}
            active={each.id === openId}
            onClick={() => open(each.id)}
          />
        ))}
      </nav>
      <main className="scroll" tabIndex={0} style={{ padding: 'var(--mantine-spacing-md)' }}>
        {job ? <Run key={job.id} job={job} /> : <TrainingSet onStarted={open} />}
      </main>
    </div>
  );
}
