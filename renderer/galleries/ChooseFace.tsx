import { Group, Modal, Text, UnstyledButton } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { Face } from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';
import { startSearch } from '../search/start.ts';
import { act, query } from '../shared/api.ts';
import { FaceBox, Original, Picture } from '../shared/pictures.tsx';
import { useWorkbench, type FaceChoice } from '../shared/state.ts';

function close(): void {
  useWorkbench.setState({ choice: undefined });
}

function Faces({ galleryId, faceId }: FaceChoice) {
  const { picked } = useCase();
  const { data: faces } = useQuery(query('listFacesBeside', { faceId }));
  if (!faces) return null;

  async function choose({ id }: Face): Promise<void> {
    close();
    await act('chooseFace', { galleryId, faceId: id });
    await startSearch(id, picked.spot.id);
  }

  return (
    <>
      <Original face={faces[0]!} height="42vh">
        {faces.map((face) => (
          <g key={face.id} pointerEvents="all" cursor="pointer" onClick={() => void choose(face)}>
            <FaceBox face={face} />
          </g>
        ))}
      </Original>
      <Text size="sm" my="xs">
        This ID photo shows {faces.length} faces. Choose the person to search for.
      </Text>
      <Group gap={0}>
        {faces.map((face, i) => (
          <UnstyledButton key={face.id} className="pick" p={6} onClick={() => void choose(face)}>
            <Picture face={face} view="thumbnail" size={96} alt={`Face ${i + 1}`} />
          </UnstyledButton>
        ))}
      </Group>
    </>
  );
}

export function ChooseFace() {
  const choice = useWorkbench((state) => state.choice);
  return (
    <Modal opened={choice !== undefined} onClose={close} title="Which face?" size="xl">
      {choice && <Faces {...choice} />}
    </Modal>
  );
}
