// Starts a batch: many subjects against the picked gallery of stills.
import { Button } from '@mantine/core';
import { STANDS_OUT_BELOW, type Gallery, type Input } from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';
import { ModalButton } from '../shared/ModalButton.tsx';
import { act, showError } from '../shared/api.ts';
import { useKey } from '../shared/keys.ts';
import { show } from '../shared/state.ts';
import { useAction } from '../shared/use-action.ts';
import { ChooseRoster, useSearchableRosters } from '../standing/ChooseRoster.tsx';

async function startBatch(request: Input<'searchBatch'>): Promise<void> {
  show({ kind: 'batch', batchId: await act('searchBatch', request) });
}

export function SearchAll({ gallery }: { gallery: Gallery }) {
  const galleryId = useCase().picked.spot.id;
  const hasRosters = useSearchableRosters().length > 0;
  const { mutate, isPending } = useAction({
    mutationFn: () => startBatch({ galleryId, subjectsIn: gallery.id }),
    onError: showError,
  });
  useKey('searchAll', () => mutate());
  return (
    <>
      {gallery.faces > 1 && (
        <Button size="xs" flex="none" loading={isPending} onClick={() => mutate()}>
          Search for all of them
        </Button>
      )}
      {hasRosters && (
        <ModalButton
          label="From a standing roster"
          title="Search the footage for a roster’s entries"
          flex="none"
          width="lg"
        >
          <ChooseRoster
            action="Search for all of them"
            hint={`Each entry gets a search in this case, so about 1 in ${1 / STANDS_OUT_BELOW} will have a chance hit. Narrow it to those who matter here.`}
            onSubmit={(choice) => startBatch({ galleryId, ...choice })}
          />
        </ModalButton>
      )}
    </>
  );
}
