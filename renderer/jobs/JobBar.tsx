import { Button, Group, Progress, Text } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import { useState } from 'react';
import { isExclusive, isUnderWay, jobText, jobTitle, type Job } from '../../app/contract/index.ts';
import { act, tell } from '../shared/api.ts';
import { shareDone } from './JobProgress.tsx';
import { useJobs } from './activity.ts';
import { useShownInPlace } from './in-place.ts';

/** A job that ends sooner would only flicker. */
const SHOWN_AFTER_MS = 800;

async function resume(job: Job): Promise<void> {
  const { wrote } = await act('resumeJob', { jobId: job.id });
  tell(wrote ? `Saved ${wrote}.` : `${jobTitle(job)}: done.`);
}

function JobRow({ job }: { job: Job }) {
  const [isDue, setDue] = useState(false);
  useTimeout(() => setDue(true), SHOWN_AFTER_MS, { autoInvoke: true });
  if (!isDue) return null;
  const title = jobTitle(job);
  const underWay = isUnderWay(job);
  const button = (label: string, run: () => Promise<unknown>) => (
    <Button
      variant="default"
      size="compact-xs"
      flex="none"
      aria-label={`${label}: ${title}`}
      onClick={() => void run()}
    >
      {label}
    </Button>
  );
  const cancel = () => act('cancelJob', { jobId: job.id });
  return (
    <Group px="sm" py={6} gap="xs" wrap="nowrap" bg="var(--panel)" style={{ borderTop: 'var(--line)' }}>
      <Text size="xs" truncate flex={1} title={job.problem ?? undefined}>
        <b>{title}.</b> {jobText(job)}
      </Text>
      {underWay && (
        <Progress
          w={200}
          aria-label={title}
          value={job.progress?.total ? shareDone(job) : 100}
          striped={!job.progress?.total}
        />
      )}
      {/* One button stops and resumes, so that it keeps the keyboard's focus. */}
      {!isExclusive(job.kind) && button(underWay ? 'Stop' : 'Go on', underWay ? cancel : () => resume(job))}
      {!underWay && button('Dismiss', cancel)}
    </Group>
  );
}

/** The work that goes on behind whatever is on screen.  */
export function JobBar() {
  const shown = useShownInPlace();
  const jobs = useJobs().filter(({ id }) => !shown.includes(id));
  return (
    <section aria-label="Jobs" style={{ flex: 'none', maxHeight: 110, overflowY: 'auto' }}>
      {jobs.map((job) => (
        <JobRow key={job.id} job={job} />
      ))}
    </section>
  );
}
