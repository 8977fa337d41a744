import { Badge, Button, Group, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { count, leftOutText, outcomeText, scopeText, type Results } from '../../app/contract/index.ts';
import { useOfImports } from '../imports/use-imports.ts';
import { act, query } from '../shared/api.ts';

interface Props {
  search: Results['getSearch'];
  filling: boolean;
  onCatchUp: (() => void) | undefined;
}

/** What the list as a whole says, and what it leaves out. */
export function Outcome({ search, filling, onCatchUp }: Props) {
  const { headline, detail } = outcomeText(search);
  const { data: rows } = useQuery({
    ...query('countCandidates', { searchId: search.id, filter: { grouped: true, standingOut: true } }),
    enabled: search.standingOut > 1,
  });
  const waiting = useOfImports((imports) =>
    imports
      .filter(({ id, galleryId }) => (search.importId ? id === search.importId : galleryId === search.galleryId))
      .reduce((sum, { state, files, done }) => sum + (state === 'stopped' ? files - done : 0), 0),
  );
  return (
    <div className="bar" role="status">
      <Group gap="xs">
        <Text fw={700}>{headline}</Text>
        {rows !== undefined && rows > 0 && rows < search.standingOut && (
          <Text size="sm">
            They share {count(rows, 'row')}, as very likely the same {rows > 1 ? 'people' : 'person'}.
          </Text>
        )}
        {filling && (
          <Text size="xs" c="dimmed">
            Still filling in: ranks and rates will change.
          </Text>
        )}
        {waiting > 0 && !filling && (
          <Badge color="orange" variant="light" tt="none">
            Not complete: {count(waiting, 'file waits', 'files wait')} in a stopped import
          </Badge>
        )}
      </Group>
      <Text size="sm" c="dimmed">
        {detail}
        {!filling && ` ${leftOutText(search.leftOut)}`} {scopeText(search)}
      </Text>
      {search.fresh > 0 && (
        <Button
          mt={6}
          mr={6}
          size="compact-sm"
          variant="light"
          onClick={() => void act('markSeen', { searchId: search.id })}
        >
          {count(search.fresh, 'new face stands', 'new faces stand')} out. Mark as seen
        </Button>
      )}
      {onCatchUp && (
        <Button mt={6} size="compact-sm" variant="light" onClick={onCatchUp}>
          Include {count(search.unscored, 'face')} added since
        </Button>
      )}
    </div>
  );
}
