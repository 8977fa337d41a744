import { Button, Group, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import {
  baseName,
  handlingText,
  joined,
  scoreText,
  whenceText,
  type Candidate,
  type Input,
  type Search,
} from '../../app/contract/index.ts';
import { act, query } from '../shared/api.ts';
import { Picture } from '../shared/pictures.tsx';
import { offerUndo } from '../shared/undo.tsx';

async function split(candidate: Input<'splitGroup'>): Promise<void> {
  await act('splitGroup', candidate);
  offerUndo('It now has a row of its own.', 'Undo', () => act('rejoinGroup', candidate));
}

/** The frames that are listed under a candidate. */
export function Frames({ search: { id: searchId }, candidate }: { search: Search; candidate: Candidate }) {
  const { data: others = [] } = useQuery(query('listGroup', { searchId, faceId: candidate.face.id }));
  return (
    <Stack gap="xs">
      <Text size="sm">
        These look so alike that they are very likely one person. Split off any that may be somebody else: it gets a row
        of its own.
      </Text>
      <Group gap="sm" align="start">
        {[candidate, ...others].map(({ face, score }) => (
          <Stack key={face.id} gap={2} w={144}>
            <Picture face={face} view="thumbnail" size={144} />
            <Text size="xs" truncate title={face.file}>
              {baseName(face.file)}
            </Text>
            <Text size="xs" c="dimmed">
              {joined([handlingText(face), whenceText(face) || 'Time not known'])}
            </Text>
            {face.id === candidate.face.id ? (
              <Text size="xs">The best frame, at {scoreText(score)}</Text>
            ) : (
              <Button variant="default" size="compact-xs" onClick={() => void split({ searchId, faceId: face.id })}>
                Split off
              </Button>
            )}
          </Stack>
        ))}
      </Group>
    </Stack>
  );
}
