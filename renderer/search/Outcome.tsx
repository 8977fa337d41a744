import { Button, Group, Loader, Text } from '@mantine/core';
import { count, outcomeText, type Results } from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';

interface Props {
  search: Results['getSearch'];
  filling: boolean;
  onCatchUp: (() => void) | undefined;
}

/** What the list as a whole says, and what it leaves out. */
export function Outcome({ search, filling, onCatchUp }: Props) {
  const { headline, detail } = outcomeText(search);
  const jobs = useCase().imports.filter(({ id, galleryId }) =>
    search.importId ? id === search.importId : galleryId === search.galleryId,
  );
  const unsearched = jobs.reduce(
    (sum, { files, counts: { ok = 0, duplicate = 0 } }) => sum + files - ok - duplicate,
    0,
  );
  return (
    <div className="bar" role="status">
      <Group gap="xs">
        <Text fw={700}>{headline}</Text>
        {filling && (
          <>
            <Loader size="xs" />
            <Text size="xs" c="dimmed">
              Still filling in: ranks and rates will change.
            </Text>
          </>
        )}
      </Group>
      <Text size="sm" c="dimmed">
        {detail}
        {!filling &&
          unsearched > 0 &&
          ` ${count(unsearched, 'file is', 'files are')} not in this search; the receipts say why.`}
      </Text>
      {onCatchUp && (
        <Button mt={6} size="compact-sm" variant="light" onClick={onCatchUp}>
          Include {count(search.unscored, 'face')} added since
        </Button>
      )}
    </div>
  );
}
