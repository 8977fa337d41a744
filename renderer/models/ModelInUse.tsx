import { Button, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { stampText } from '../../app/contract/index.ts';
import { act, query } from '../shared/api.ts';
import { changeModel, useModelInUse } from './in-use.ts';

export function ModelInUse() {
  const model = useModelInUse();
  const [last, before] = useQuery(query('listPromotions', {})).data ?? [];
  return (
    <Stack gap={4}>
      <Text size="sm" fw={600} className="path">
        {model?.name}
      </Text>
      {last && (
        <>
          <Text size="xs" c="dimmed">
            Promoted {stampText(last.createdAt)} by {last.createdBy}.
          </Text>
          <Button variant="default" size="xs" onClick={() => void changeModel(act('rollBack', {}))}>
            Roll back to {before?.model ?? 'the earlier model'}
          </Button>
        </>
      )}
    </Stack>
  );
}
