import { Button, Progress } from '@mantine/core';
import type { Job } from '../../app/contract/index.ts';
import { call } from '../shared/api.ts';

export function shareDone({ progress }: Job): number {
  return progress?.total ? (100 * progress.done) / progress.total : 0;
}

/** A job's bar, and the way to cancel it. */
export function JobProgress({ job, label }: { job: Job; label: string }) {
  return (
    <>
      <Progress w={200} aria-label={label} value={shareDone(job)} />
      <Button
        size="xs"
        variant="default"
        disabled={job.state === 'stopping'}
        onClick={() => void call('cancelJob', { jobId: job.id })}
      >
        Cancel
      </Button>
    </>
  );
}
