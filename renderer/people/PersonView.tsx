import { useSet } from '@mantine/hooks';
import { Box, Button, Checkbox, Group, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import {
  baseName,
  bestTimeOf,
  count,
  joined,
  personText,
  positionText,
  seenText,
  sentences,
  timeSourceText,
} from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { useCase } from '../cases/current.ts';
import { openSighting, SightingMenu } from '../search/Sighting.tsx';
import { searchFootage } from '../search/start.ts';
import { Empty } from '../shared/Empty.tsx';
import { PagedList } from '../shared/PagedList.tsx';
import { act, isGone, query, showError } from '../shared/api.ts';
import { useKey } from '../shared/keys.ts';
import { Picture } from '../shared/pictures.tsx';
import { show } from '../shared/state.ts';
import { offerUndo } from '../shared/undo.tsx';
import { useAction } from '../shared/use-action.ts';
import { useSearchableRosters } from '../standing/ChooseRoster.tsx';

function back(): void {
  show({ kind: 'people' });
}

/** One card's sightings, by time. */
export function PersonView({ personId }: { personId: number }) {
  const { caseId, picked } = useCase();
  const { data: person, error } = useQuery(query('getPerson', { caseId, personId }));
  const investigator = useMay('investigate');
  const hasRosters = useSearchableRosters().length > 0;
  const ticked = useSet<number>();
  useKey('back', back);
  const split = useAction({
    async mutationFn() {
      const other = await act('splitPerson', { caseId, personId, faceIds: [...ticked] });
      offerUndo(
        `${count(ticked.size, 'sighting has', 'sightings have')} a card of ${ticked.size > 1 ? 'their' : 'its'} own.`,
        'Join them again',
        () => act('joinPeople', { caseId, personIds: [personId, other] }),
      );
      ticked.clear();
    },
    onError: showError,
  });
  const backButton = (
    <Button variant="default" size="xs" flex="none" onClick={back}>
      Back to the people
    </Button>
  );
  if (isGone(error))
    return (
      <Empty title="This card is gone" hint="It was joined with another, or its faces have left the case.">
        {backButton}
      </Empty>
    );
  if (!person) return null;

  return (
    <>
      <Group className="bar" gap="xs">
        {backButton}
        <div className="column" style={{ minWidth: 200 }}>
          <Title order={1} size="h4" lineClamp={1}>
            {personText(person)}
          </Title>
          <Text size="xs" c="dimmed" truncate>
            {joined([`Person ${personId}`, seenText(person), person.byHand && 'sorted by hand'])}
          </Text>
        </div>
        {investigator && (
          <Button size="xs" onClick={() => void searchFootage(picked.spot.id, { personId })}>
            Search the other footage
          </Button>
        )}
        {investigator && hasRosters && (
          <Button size="xs" variant="default" onClick={() => openSighting('roster', person.faces[0]!)}>
            Search a standing roster…
          </Button>
        )}
        <Button
          size="xs"
          variant="default"
          disabled={ticked.size === 0}
          loading={split.isPending}
          onClick={() => split.mutate()}
        >
          Split the ticked off
        </Button>
      </Group>
      <PagedList
        role="group"
        aria-label="Sightings"
        style={{ margin: 6 }}
        count={person.sightings}
        rowHeight={236}
        cellWidth={172}
        page={(page) => query('listSightings', { caseId, personId, ...page })}
      >
        {(face) => (
          <Box p={6} title={sentences(face.file, timeSourceText(face))}>
            <Picture face={face} view="thumbnail" size={160} />
            <Checkbox
              pos="absolute"
              top={12}
              left={12}
              size="sm"
              aria-label={`Choose sighting ${face.id}`}
              checked={ticked.has(face.id)}
              onChange={() => ticked.delete(face.id) || ticked.add(face.id)}
            />
            <SightingMenu face={face} pos="absolute" top={138} right={12} />
            <Text size="xs" fw={600} mt={4} truncate>
              {bestTimeOf(face) ?? 'Time not known'}
            </Text>
            <Text size="xs" truncate>
              {joined([face.origins[0]?.exhibit, face.origins[0]?.camera])}
            </Text>
            <Text size="xs" c="dimmed" truncate>
              {joined([baseName(face.file), face.track && positionText(face.track.seconds)])}
            </Text>
          </Box>
        )}
      </PagedList>
    </>
  );
}
