import { NavLink, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Retraining } from '../../app/contract/index.ts';
import { query } from '../shared/api.ts';
import { Heading } from '../shared/Heading.tsx';
import { ModelInUse } from './ModelInUse.tsx';
import { Run } from './Run.tsx';
import { TrainingSet } from './TrainingSet.tsx';

const STATES: Record<Retraining['state'] | NonNullable<Retraining['outcome']>['verdict'], string> = {
  running: 'Running',
  stopping: 'Stopping',
  paused: 'Paused',
  cancelled: 'Cancelled',
  done: 'Finished',
  better: 'Better',
  worse: 'Worse',
  unclear: 'Not shown to be better',
  'too-little': 'Too little to tell',
};

export function RetrainingView() {
  const { data: jobs = [] } = useQuery({ ...query('listRetrainings', {}), refetchInterval: 1000 });
  const [openId, open] = useState<number>();
  const job = jobs.find(({ id }) => id === openId);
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
        {jobs.map(({ id, model, preset, state, outcome }) => (
          <NavLink
            key={id}
            component="button"
            p={6}
            label={model}
            description={`${STATES[outcome?.verdict ?? state]} · ${preset}`}
            active={id === openId}
            onClick={() => open(id)}
          />
        ))}
      </nav>
      <main className="scroll" tabIndex={0} style={{ padding: 'var(--mantine-spacing-md)' }}>
        {job ? <Run key={job.id} job={job} /> : <TrainingSet onStarted={open} />}
      </main>
    </div>
  );
}
