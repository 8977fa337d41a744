import { Button, Group, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useEffect } from 'react';
import { count, isOfRoster, nextDepth, type Search } from '../../app/contract/index.ts';
import { act, showError } from '../shared/api.ts';

/** Under the list of a large search: how far down it goes, and the way further. */
export function Unlisted({ search, short }: { search: Search; short: boolean }) {
  const { mutate, isPending, isError } = useMutation({
    mutationFn: () => act('listMore', { searchId: search.id, rows: nextDepth(search) }),
    onError: showError,
  });
  const { faces, unlisted } = search;
  const isFixed = isOfRoster(search);
  useEffect(() => {
    if (!isFixed && short && unlisted > 0 && !isPending && !isError) mutate();
  }, [isFixed, short, unlisted, isPending, isError, mutate]);
  if (unlisted === 0) return null;
  return (
    <Group px="sm" py={6} gap="xs" wrap="nowrap" style={{ borderTop: 'var(--line)' }}>
      <Text size="xs" flex={1}>
        All {count(faces, 'face')} were compared. The list and its filters cover the best{' '}
        {(faces - unlisted).toLocaleString('en')}.
      </Text>
      {!isFixed && (
        <Button variant="default" size="compact-xs" loading={isPending} onClick={() => mutate()}>
          List further down
        </Button>
      )}
    </Group>
  );
}
