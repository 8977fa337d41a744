import { Alert, Badge, Checkbox, Group, Stack, Table, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { isOverdue } from '../../app/contract/index.ts';
import { CaseDetails } from '../cases/CaseDetails.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { act, query } from '../shared/api.ts';
import { Erase } from './Erase.tsx';

function choicesIn(caseId: number) {
  return {
    'A file': { of: 'files', caseId },
    'A subject': { of: 'subjects', caseId },
    'The whole case': { kind: 'case', caseId },
  } as const;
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
        <ModalButton
          label="Erase"
          title={`Erase from ${each.name}`}
          size="compact-xs"
          width="xl"
          disabled={each.legalHold}
        >
          {(close) => <Erase choices={choicesIn(each.id)} onErased={(text) => (setOutcome(text), close())} />}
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
