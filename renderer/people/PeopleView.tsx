import { useSet } from '@mantine/hooks';
import { Button, Checkbox, Group, Stack, Text, Title, UnstyledButton } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import {
  count,
  GROUPING_CAUTION,
  isUnderWay,
  peopleText,
  personText,
  seenText,
  type PersonCard,
} from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { useCase } from '../cases/current.ts';
import { useOfImports } from '../imports/use-imports.ts';
import { useJobs } from '../jobs/activity.ts';
import { Empty } from '../shared/Empty.tsx';
import { PagedList } from '../shared/PagedList.tsx';
import { act, call, query, showError, tell } from '../shared/api.ts';
import { Picture } from '../shared/pictures.tsx';
import { show } from '../shared/state.ts';
import { useAction } from '../shared/use-action.ts';

const CARD = { width: 232, height: 252 };

function Card({ person, isTicked, onTick }: { person: PersonCard; isTicked: boolean; onTick: () => void }) {
  const [best, ...others] = person.faces;
  return (
    <>
      <UnstyledButton
        className="pick"
        p={6}
        w="100%"

        onClick={() => show({ kind: 'people', personId: person.id })}
      >
        <Group gap={4} wrap="nowrap" align="start">
          <Picture face={best!} view="thumbnail" size={161} />
          <Stack gap={4}>
            {others.map((face) => (
              <Picture key={face.id} face={face} view="thumbnail" size={51} />
            ))}
          </Stack>
        </Group>
        <Text size="sm" fw={600} mt={4} truncate>
          {person.unsuitable ? 'Too poor to compare' : personText(person)}
        </Text>
        <Text size="xs" truncate title={person.exhibitNames.join(', ')}>
          {person.exhibitNames.join(', ')}
        </Text>
        <Text size="xs" c="dimmed" lineClamp={2}>
          {seenText(person)}
        </Text>
      </UnstyledButton>
      <Checkbox
        pos="absolute"
        top={12}
        left={12}
        size="sm"
        aria-label={`Choose person ${person.id}`}
        checked={isTicked}
        onChange={onTick}
      />
    </>
  );
}

/** One unnamed card a person. */
export function PeopleView() {
  const { caseId, galleries } = useCase();
  const { data: summary } = useQuery(query('getPeople', { caseId }));
  const investigator = useMay('investigate');
  const ticked = useSet<number>();
  const isGrouping = useJobs().some((job) => job.kind === 'people' && job.target === caseId && isUnderWay(job));
  const isImporting = useOfImports((imports) => imports.some(({ state }) => state === 'running'));
  const isGrouped = Boolean(summary);
  useEffect(() => void (isGrouped && call('viewPeople', { caseId })), [isGrouped, caseId]);
  const join = useAction({
    async mutationFn() {
      await act('joinPeople', { caseId, personIds: [...ticked] });
      tell(`${ticked.size} cards are now one. Open it to split any sighting off again.`);
      ticked.clear();
    },
    onError: showError,
  });
  if (summary === undefined) return null;

  const group = (label: string) =>
    investigator && (
      <Button size="xs" loading={isGrouping} onClick={() => void act('groupPeople', { caseId })}>
        {label}
      </Button>
    );
  if (!galleries.some(({ role, faces }) => role === 'spot' && faces > 0))
    return (
      <Empty
        title="There is no footage yet"
        hint="Add stills or videos to this case. Their faces can then be grouped into people."
      />
    );
  if (!summary?.people) {
    return (
      <Empty
        title="Who appears in these exhibits?"
        hint={`This groups the case’s faces into one unnamed card a person. It needs no ID photo, and is logged as a search is.${investigator ? '' : ' An investigator can start it.'}`}
      >
        {group('Group the faces')}
      </Empty>
    );
  }
  return (
    <>
      <Group className="bar" gap="xs" wrap="nowrap">
        <div className="column">
          <Title order={1} size="h4">
            People
          </Title>
          <Text size="xs" c="dimmed" role="status">
            {peopleText(summary)} Those in most exhibits come first. {GROUPING_CAUTION}
          </Text>
        </div>
        {summary.ungrouped > 0 && !isImporting && group(`Add ${count(summary.ungrouped, 'new face')}`)}
        <Button
          size="xs"
          flex="none"
          variant={ticked.size > 1 ? 'filled' : 'default'}
          disabled={ticked.size < 2}
          loading={join.isPending}
          onClick={() => join.mutate()}
        >
          Join the ticked cards
        </Button>
      </Group>
      <PagedList
        role="group"
        aria-label="People"
        style={{ margin: 6 }}
        count={summary.people}
        rowHeight={CARD.height}
        cellWidth={CARD.width}
        page={(page) => query('listPeople', { caseId, ...page })}
      >
        {(person) => (
          <Card
            person={person}
            isTicked={ticked.has(person.id)}
            onTick={() => ticked.delete(person.id) || ticked.add(person.id)}
          />
        )}
      </PagedList>
    </>
  );
}
