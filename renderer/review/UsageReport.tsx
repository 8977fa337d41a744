import { Alert, Group, Stack, Table, Text, TextInput, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { utcToday } from '../../app/contract/index.ts';
import { Form } from '../shared/Form.tsx';
import { act, query } from '../shared/api.ts';
import { withFile } from '../shared/files.tsx';

export function UsageReport() {
  const [period, setPeriod] = useState({ from: `${utcToday().slice(0, 4)}-01-01`, to: utcToday() });
  const { data, error } = useQuery({
    ...query('reportUsage', period),
    enabled: Boolean(period.from && period.to),
    meta: { shownInPlace: true },
  });
  const day = (end: 'from' | 'to', label: string) => (
    <TextInput
      type="date"
      label={label}
      value={period[end]}
      onChange={({ currentTarget }) => setPeriod({ ...period, [end]: currentTarget.value })}
    />
  );
  return (
    <Stack maw={600} gap="xs">
      <Title order={1} size="h4">
        Usage
      </Title>
      <Text size="sm">
        Searches, leads and review outcomes, by days in UTC. It names nobody, and erased cases still count.
      </Text>
      <Group>
        {day('from', 'From')}
        {day('to', 'Up to and including')}
      </Group>
      {error && <Alert color="red">{error.message}</Alert>}
      {data && (
        <Form
          action="Save the report…"
          onSubmit={() => withFile('usage', (file) => act('exportUsage', { ...period, file }))}
        >
          <Table
            verticalSpacing={3}
            data={{
              head: ['What', 'How many'],
              body: data.counts.map(({ label, amount }) => [label, amount.toLocaleString('en')]),
            }}
          />
        </Form>
      )}
    </Stack>
  );
}
