import { Group, Modal, Text, UnstyledButton } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { Face } from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';
import { act, query } from '../shared/api.ts';
import { FaceBox, Original, Picture } from '../shared/pictures.tsx';
import { useWorkbench } from '../shared/state.ts';
import { startSearch } from './start.ts';

function close(): void {
  useWorkbench.setState({ choosingFor: undefined });
}

function Faces({ faceId }: { faceId: number }) {
  const { caseId, picked } = useCase();
  const { data: faces } = useQuery(query('listFacesBeside', { faceId }));
  if (!faces) return null;

  async function choose({ id }: Face): Promise<void> {
    close();
    await act('chooseFace', { caseId, insteadOf: faceId, faceId: id });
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
  const faceId = useWorkbench((state) => state.choosingFor);
  return (
    <Modal opened={faceId !== undefined} onClose={close} title="Which face?" size="xl">
      {faceId !== undefined && <Faces faceId={faceId} />}
    </Modal>
  );
}
