import { Alert, Button, Group, Progress, Stack, Text, Title } from '@mantine/core';
import { durationText, stampText, type Retraining, type RetrainingProgress } from '../../app/contract/index.ts';
import { Chart } from '../shared/Chart.tsx';
import { Form } from '../shared/Form.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { act } from '../shared/api.ts';
import { Result } from './Result.tsx';

const SMOOTHED_OVER = 20;

function Curves({ progress: { losses, validations } }: { progress: RetrainingProgress }) {
  const smoothed = losses.map((_, i): [number, number] => {
    const recent = losses.slice(Math.max(0, i + 1 - SMOOTHED_OVER), i + 1);
    return [i + 1, recent.reduce((sum, loss) => sum + loss) / recent.length];
  });
  return (
    <Group wrap="nowrap" align="start">
      <Chart
        plot={{
          title: `Loss, over the last ${SMOOTHED_OVER} steps`,
          axes: ['Step', 'Loss'],
          lines: { Loss: smoothed },
        }}
      />
      <Chart
        plot={{
          title: 'Held-out people, with occluders pasted on',
          axes: ['Step', 'TAR at FAR 1%'],
          shares: true,
          lines: { TAR: validations.map(({ step, tar }) => [step, tar]) },
        }}
      />
    </Group>
  );
}

function Controls({ job: { id, state, problem, progress } }: { job: Retraining }) {
  const { stage, done, total, secondsAStep } = progress;
  const stop = (request: 'pause' | 'cancel') => act('stopRetraining', { retrainingId: id, request });
  const left = stage === 'Training' && secondsAStep ? `, ${durationText((total - done) * secondsAStep)} left` : '';
  const standing = { running: `${stage}: ${done} of ${total}${left}`, stopping: 'Stopping…', paused: 'Paused' };
  if (state === 'done' || state === 'cancelled') return <Text role="status">Cancelled. It made no model.</Text>;
  return (
    <>
      <Group gap="xs" wrap="nowrap">
        <Text size="sm" w={320} role="status">
          {standing[state]}
        </Text>
        <Progress flex={1} aria-label={stage} value={(100 * done) / (total || 1)} />
        {state === 'paused' ? (
          <Button size="xs" onClick={() => void act('runRetraining', { retrainingId: id })}>
            Resume
          </Button>
        ) : (
          <Button variant="default" size="xs" disabled={state === 'stopping'} onClick={() => void stop('pause')}>
            Pause
          </Button>
        )}
        <ModalButton label="Cancel and discard">
          {(close) => (
            <Form action="Discard it" color="red.9" onSubmit={() => stop('cancel').then(close)}>
              <Text size="sm">What it has learnt is lost, and the pairs stay. To go on later, pause it instead.</Text>
            </Form>
          )}
        </ModalButton>
      </Group>
      {problem && <Alert color="orange">{problem}</Alert>}
    </>
  );
}

export function Run({ job }: { job: Retraining }) {
  return (
    <Stack gap="sm" maw={1100}>
      <Title order={1} size="h3">
        {job.model}{' '}
        <Text span size="sm" c="dimmed">
          From {job.base}, {job.preset}. Started {stampText(job.createdAt)} by {job.createdBy}.
        </Text>
      </Title>
      {job.outcome ? <Result job={job} outcome={job.outcome} /> : <Controls job={job} />}
      {job.progress.losses.length > 0 && <Curves progress={job.progress} />}
    </Stack>
  );
}
