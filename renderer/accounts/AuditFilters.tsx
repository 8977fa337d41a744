import { Group, NativeSelect, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { ACTIONS, type Input } from '../../app/contract/index.ts';
import { query } from '../shared/api.ts';

export type Filter = Omit<Input<'countMatchingAudit'>, 'log'>;

interface Props {
  filter: Filter;
  withCases: boolean;
  onChange: (changes: Filter) => void;
}

const ANY = { value: '', label: 'Any' };

export function AuditFilters({ filter, withCases, onChange }: Props) {
  const { data: cases = [] } = useQuery(query('listCases', {}));
  const { data: accounts = [] } = useQuery(query('listAccounts', {}));
  const day = (end: 'from' | 'to', label: string) => (
    <TextInput
      type="date"
      size="xs"
      label={label}
      value={filter[end] ?? ''}
      onChange={({ currentTarget }) => onChange({ [end]: currentTarget.value || undefined })}
    />
  );
  return (
    <Group mb="sm" gap="xs">
      <NativeSelect
        size="xs"
        w={170}
        label="Case"
        disabled={!withCases}
        value={filter.ofCase ?? ''}
        data={[ANY, ...cases.map(({ id, name }) => ({ value: String(id), label: name }))]}
        onChange={({ currentTarget }) => onChange({ ofCase: Number(currentTarget.value) || undefined })}
      />
      <NativeSelect
        size="xs"
        w={150}
        label="Person"
        value={filter.person ?? ''}
        data={[ANY, ...accounts.map(({ name }) => name)]}
        onChange={({ currentTarget }) => onChange({ person: currentTarget.value || undefined })}
      />
      <NativeSelect
        size="xs"
        w={150}
        label="Act"
        value={filter.action ?? ''}
        data={[ANY, ...ACTIONS.toSorted()]}
        onChange={({ currentTarget }) => onChange({ action: ACTIONS.find((each) => each === currentTarget.value) })}
      />
      {day('from', 'From (UTC)')}
      {day('to', 'Up to and including')}
    </Group>
  );
}
