import { Button } from '@mantine/core';
import { changeText, type CaseFace, type Point, type Role, type Search } from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';
import { Marker } from '../shared/Marker.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { act, call, refresh, showError, tell } from '../shared/api.ts';
import { moveDraft, show } from '../shared/state.ts';
import { useAction } from '../shared/use-action.ts';

const WHAT_WAS_ADDED = {
  corrected: 'correction',
  marked: 'mark',
  taken: 'frame',
  'taken and marked': 'frame',
  found: 'sighting',
};

export function TakeBack({ face: { id: faceId, marking } }: { face: CaseFace }) {
  const { caseId } = useCase();
  const { mutate, isPending } = useAction({
    mutationFn: () => act('takeBackMarking', { caseId, faceId }),
    onError: showError,
  });
  if (!marking || marking.kind === 'taken back') return null;
  return (
    <Button variant="default" size="compact-xs" loading={isPending} onClick={() => mutate()}>
      Take the {WHAT_WAS_ADDED[marking.kind]} back
    </Button>
  );
}

interface Props {
  search: Search;
  candidate: CaseFace;
  of: Role;
  /** Gets a face that was marked in the candidate's picture. */
  onMarked?: (faceId: number) => unknown;
}

/** The buttons that set landmarks by hand on one side of a comparison. */
export function Corrections({ search: { id: searchId, role, probe, roster }, candidate, of, onMarked }: Props) {
  const { id: faceId, detectionId } = candidate;
  const button = { size: 'compact-xs', width: 'full' } as const;

  async function searchAgain(landmarks: Point[]): Promise<void> {
    const again = await act('correctProbe', { searchId, faceId, landmarks });
    show({ kind: 'search', searchId: again });
    const { change } = await call('getCandidate', { searchId: again, faceId });
    tell(`This is a new search, with the corrected landmarks. The candidate that you had open: ${changeText(change!)}`);
  }

  async function correct(landmarks: Point[]): Promise<void> {
    moveDraft(searchId, faceId, await call('correctCandidate', { searchId, faceId, detectionId, landmarks }));
    await refresh();
  }

  async function mark(landmarks: Point[]): Promise<void> {
    const marked = await act('correctCandidate', { searchId, faceId: null, detectionId, beside: faceId, landmarks });
    await onMarked?.(marked);
  }

  // A search with a standing roster is not repeated by itself, and takes in no further face.
  if (roster && of !== role) return null;
  if (of !== role) {
    return (
      <>
        <ModalButton label="Correct landmarks" {...button}>
          <Marker still={probe} face={probe} onSubmit={searchAgain} />
        </ModalButton>
        <TakeBack face={probe} />
      </>
    );
  }
  return (
    <>
      <ModalButton label="Correct landmarks" {...button}>
        {(close) => <Marker still={candidate} face={candidate} onSubmit={(points) => correct(points).then(close)} />}
      </ModalButton>
      {!(roster && role === 'id') && (
        <ModalButton label="Mark a missed face" {...button}>
          {(close) => <Marker still={candidate} onSubmit={(points) => mark(points).then(close)} />}
        </ModalButton>
      )}
      <TakeBack face={candidate} />
    </>
  );
}
