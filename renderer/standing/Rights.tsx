import { Checkbox, Table, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { may, ROSTER_RIGHTS, type RosterRight } from '../../app/contract/index.ts';
import { act, query } from '../shared/api.ts';

const LABELS: Record<RosterRight, string> = { keep: 'Keeps it', search: 'May search it' };

export function Rights({ rosterId }: { rosterId: number }) {
  const { data: accounts } = useQuery(query('listRosterRights', { rosterId }));
  if (accounts?.length === 0)
    return <Text size="sm">This workspace has no accounts, so whoever uses it may do both.</Text>;
  const body = accounts?.map((account) => [
    account.name,
    ...ROSTER_RIGHTS.map((right) => (
      <Checkbox
        key={right}
        aria-label={`${LABELS[right]}: ${account.name}`}
        checked={account.rights.includes(right)}
        disabled={right === 'search' && !may(account, 'investigate') && !account.rights.includes(right)}
        onChange={({ currentTarget }) =>
          void act('setRosterRight', { rosterId, name: account.name, right, given: currentTarget.checked })
        }
      />
    )),
  ]);
  return <Table data={{ head: ['Account', ...Object.values(LABELS)], body }} />;
}
