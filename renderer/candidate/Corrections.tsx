import type { CaseFace, Point, Role, Search } from '../../app/contract/index.ts';
import { act } from '../shared/api.ts';
import { ModalButton } from '../shared/ModalButton.tsx';
import { show } from '../shared/state.ts';
import { Marker } from './Marker.tsx';

interface Props {
  search: Search;
  candidate: CaseFace;
  of: Role;
}

/** The buttons that set landmarks by hand on one side of a comparison. */
export function Corrections({ search: { id: searchId, role, probe }, candidate, of }: Props) {
  const { id: faceId, detectionId } = candidate;
  const button = { size: 'compact-xs', width: 'full' } as const;
  async function searchAgain(landmarks: Point[]): Promise<void> {
    show({ kind: 'search', searchId: await act('correctProbe', { searchId, faceId, landmarks }) });
  }

  if (of !== role) {
    return (
      <ModalButton label="Correct landmarks" {...button}>
        <Marker still={probe} face={probe} onSubmit={searchAgain} />
      </ModalButton>
    );
  }
  return (
    <>
      <ModalButton label="Correct landmarks" {...button}>
        {(close) => (
          <Marker
            still={candidate}
            face={candidate}
            onSubmit={(landmarks) =>
              act('correctCandidate', { searchId, faceId, detectionId, beside: faceId, landmarks }).then(close)
            }
          />
        )}
      </ModalButton>
      <ModalButton label="Mark a missed face" {...button}>
        {(close) => (
          <Marker
            still={candidate}
            onSubmit={(landmarks) =>
              act('correctCandidate', { searchId, faceId: null, detectionId, beside: faceId, landmarks }).then(close)
            }
          />
        )}
      </ModalButton>
    </>
  );
}
