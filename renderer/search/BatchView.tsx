import { Button, Group, Text, Title, UnstyledButton } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import {
  batchRowText,
  batchText,
  count,
  isUnderWay,
  rosterUsedText,
  sentences,
  soughtText,
  standingText,
} from '../../app/contract/index.ts';
import { useJobs } from '../jobs/activity.ts';
import { Empty } from '../shared/Empty.tsx';
import { act, isGone, query } from '../shared/api.ts';
import { Picture } from '../shared/pictures.tsx';
import { show } from '../shared/state.ts';

/** Who of many subjects has a lead, and how many of those to put down to chance. */
export function BatchView({ batchId }: { batchId: number }) {
  const { data: batch, error } = useQuery(query('getBatch', { batchId }));
  const isRunning = useJobs().some((job) => job.kind === 'batch' && isUnderWay(job));
  if (isGone(error))
    return <Empty title="This batch is gone" hint="An admin has erased it, or restored a backup from before it." />;
  if (!batch) return null;
  const { headline, detail } = batchText(batch);
  const roster = batch.rows[0]?.search.roster;
  return (
    <>
      <div className="bar" role="status">
        <Title order={1} size="h4">
          {headline}
        </Title>
        <Text size="sm" c="dimmed">
          {sentences(detail, roster && `The subjects are from the ${rosterUsedText(roster)}.`)}
        </Text>
        {batch.unfinished > 0 && !isRunning && (
          <Button mt={6} size="compact-sm" variant="light" onClick={() => void act('completeBatch', { batchId })}>
            Not complete: go on with {count(batch.unfinished, 'subject')}
          </Button>
        )}
      </div>
      <div role="group" aria-label="Subjects" className="scroll cards">
        {batch.rows.map((row) => {
          const { search, standing } = row;
          return (
            <UnstyledButton
              key={search.id}
              className="pick card"
              data-lead={search.standingOut > 0 || undefined}
              onClick={() => show({ kind: 'search', searchId: search.id })}
            >
              <Group wrap="nowrap" gap="xs" align="start">
                <Picture face={search.probe} view="thumbnail" size={72} isLazy />
                <Text size="sm" fw={600} lineClamp={3} className="path">
                  <bdi>{soughtText(search)}</bdi>
                </Text>
              </Group>
              <Text
                size="xs"
                mt={4}
                fw={search.standingOut > 0 ? 700 : undefined}
                c={search.standingOut > 0 ? undefined : 'dimmed'}
              >
                {batchRowText(row, batch)}
              </Text>
              {(standing || row.chanceHits !== null) && (
                <Text size="xs" c="dimmed">
                  {standingText(standing)}
                </Text>
              )}
            </UnstyledButton>
          );
        })}
      </div>
    </>
  );
}
