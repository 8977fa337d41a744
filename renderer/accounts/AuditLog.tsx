import { Alert, Group, NativeSelect, Text, TextInput, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { count, stampText, verificationText } from '../../app/contract/index.ts';
import { Form, type Fields } from '../shared/Form.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { PagedList } from '../shared/PagedList.tsx';
import { act, call, query } from '../shared/api.ts';
import { withFile } from '../shared/files.tsx';
import { AuditFilters, type Filter } from './AuditFilters.tsx';

async function verify({ text }: Fields): Promise<string> {
  const verification = await call('verifyAudit', { head: text('head').replaceAll(/\s/g, '') || undefined });
  if (verification.fault) throw new Error(verificationText(verification));
  return verificationText(verification);
}

export function AuditLog() {
  const { data: sizes = [] } = useQuery(query('countAudit', {}));
  const [shown, show] = useState(0);
  const [filter, setFilter] = useState<Filter>({});
  const log = shown || undefined;
  const which = { ...filter, log, ofCase: log ? undefined : filter.ofCase };
  const { data: entries = 0, error } = useQuery({
    ...query('countMatchingAudit', which),
    meta: { shownInPlace: true },
  });
  return (
    <div className="column" style={{ height: '100%' }}>
      <Group mb="sm" align="start">
        <Title order={1} size="h4" flex={1}>
          {count(entries, 'entry', 'entries')}, the newest first
        </Title>
        {sizes.length > 1 && (
          <NativeSelect
            size="xs"
            aria-label="Which log"
            value={shown}
            data={sizes.map((_, i) => ({
              value: String(i),
              label: i ? `Of restored backup ${i}` : 'This workspace’s log',
            }))}
            onChange={({ currentTarget }) => show(currentTarget.selectedIndex)}
          />
        )}
        <ModalButton label="Verify">
          <Form action="Verify the chain" onSubmit={verify}>
            <TextInput
              name="head"
              label="Head from a report, if you have one"
              description="It shows a log that was cut off or rewritten since."
            />
          </Form>
        </ModalButton>
        <Form action="Export…" onSubmit={() => withFile('log', (file) => act('exportAudit', { file, log }))} />
      </Group>
      <AuditFilters filter={which} withCases={!log} onChange={(changes) => setFilter({ ...filter, ...changes })} />
      {error && <Alert color="red">{error.message}</Alert>}
      <PagedList
        role="list"
        aria-label="Audit log"
        count={entries}
        rowHeight={46}
        page={(page) => query('readAudit', { ...page, ...which })}
      >
        {({ number, at, action, sentence, seat }) => (
          <div role="listitem">
            <Text size="sm" truncate title={sentence}>
              {sentence}
            </Text>
            <Text size="xs" c="dimmed" truncate>
              {[`Entry ${number}`, stampText(at), action, seat].filter(Boolean).join(' · ')}
            </Text>
          </div>
        )}
      </PagedList>
    </div>
  );
}
