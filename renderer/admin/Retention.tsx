import { Alert, Badge, Checkbox, Group, Select, Stack, Table, Text, TextInput, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { erasedText, isOverdue, type Case, type ErasureTarget } from '../../app/contract/index.ts';
import { CaseDetails } from '../cases/CaseDetails.tsx';
import { act, query } from '../shared/api.ts';
import { Form } from '../shared/Form.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { forgetAll } from '../shared/state.ts';

function Erase({ of: { id: caseId, name }, onErased }: { of: Case; onErased: (text: string) => void }) {
  const { subjects = [], files = [] } = useQuery(query('listHoldings', { caseId })).data ?? {};
  const targets: [label: string, target: ErasureTarget][] = [
    ['The whole case', { caseId }],
    ...subjects.map((subject): [string, ErasureTarget] => [
      `Subject ${subject.name}`,
      { caseId, subjectId: subject.id },
    ]),
    ...files.map(({ file, sha256 }): [string, ErasureTarget] => [
      `${file} (${sha256.slice(0, 8)})`,
      { caseId, sha256 },
    ]),
  ];
  return (
    <Form
      action="Erase for good"
      color="red.9"
      onSubmit={async ({ text }) => {
        if (text('name').trim().normalize() !== name) throw new Error('Type the name of the case, to be sure of it.');
        const erased = await act('erase', targets[Number(text('what'))]![1]);
        forgetAll();
        onErased(erasedText(erased));
      }}
    >
      <Select
        name="what"
        label="What to erase"
        searchable
        limit={50}
        allowDeselect={false}
        defaultValue="0"
        data={targets.map(([label], i) => ({ label, value: String(i) }))}
      />
      <Text size="sm">
        Its originals, pictures, embeddings, searches, judgements and training pairs go too. Backups, exports and
        reports are not touched.
      </Text>
      <TextInput name="name" label={`Type “${name}”`} />
    </Form>
  );
}

export function Retention() {
  const { data: cases = [] } = useQuery(query('listCases', {}));
  const [outcome, setOutcome] = useState<string>();
  const body = cases
    .toSorted((p, q) => Number(isOverdue(q)) - Number(isOverdue(p)))
    .map((each) => [
      each.name,
      each.reference,
      <Group key="until" gap="xs">
        {each.retainUntil ?? 'Not set'}
        {isOverdue(each) && (
          <Badge color="orange" variant="light" tt="none">
            Past retention
          </Badge>
        )}
      </Group>,
      <Checkbox
        key="hold"
        aria-label={`Legal hold on ${each.name}`}
        checked={each.legalHold}
        onChange={() => void act('setLegalHold', { caseId: each.id, held: !each.legalHold })}
      />,
      <Group key={each.id} gap="xs" wrap="nowrap">
        <ModalButton label="Details" title={each.name} size="compact-xs">
          <CaseDetails of={each} />
        </ModalButton>
        <ModalButton label="Erase" title={`Erase from ${each.name}`} size="compact-xs" disabled={each.legalHold}>
          {(close) => <Erase of={each} onErased={(text) => (setOutcome(text), close())} />}
        </ModalButton>
      </Group>,
    ]);
  return (
    <Stack maw={1000}>
      <Title order={1} size="h4">
        All cases
      </Title>
      {outcome && <Alert>{outcome}</Alert>}
      {cases.length > 0 ? (
        <Table data={{ head: ['Case', 'Reference', 'Kept until', 'Legal hold', 'Actions'], body }} />
      ) : (
        <Text size="sm">
          There are no cases yet. Here you will see how long each is kept, put it on hold, or erase it. To set up a
          team, go to Accounts.
        </Text>
      )}
    </Stack>
  );
}
