// Which standing roster to use for a search, and which of its entries.
import { NativeSelect, TagsInput, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { count, type Narrowing, type Roster } from '../../app/contract/index.ts';
import { Form } from '../shared/Form.tsx';
import { query } from '../shared/api.ts';

/** Those that the user may search, and that have entries. */
export function useSearchableRosters(): Roster[] {
  return (useQuery(query('listRosters', {})).data ?? []).filter(
    ({ rights, latest }) => rights.includes('search') && latest?.entries,
  );
}

function Values({
  rosterId,
  heading,
  values,
  onChange,
}: {
  rosterId: number;
  heading: string;
  values: string[];
  onChange: (values: string[]) => void;
}) {
  const { data = [] } = useQuery(query('listFieldValues', { rosterId, heading }));
  return (
    <TagsInput
      label={`${heading} is one of`}
      placeholder="Choose or type"
      data={data}
      splitChars={[]}
      limit={8}
      maxDropdownHeight={150}
      comboboxProps={{ position: 'top' }}
      value={values}
      onChange={onChange}
    />
  );
}

interface Props {
  action: string;
  hint: string;
  onSubmit: (choice: { rosterId: number; narrowing: Narrowing }) => Promise<unknown>;
}

export function ChooseRoster({ action, hint, onSubmit }: Props) {
  const rosters = useSearchableRosters();
  const [chosen, choose] = useState<number>();
  const [columns, setColumns] = useState<[heading: string, values: string[]][]>([]);
  const roster = rosters.find(({ id }) => id === chosen) ?? rosters[0];
  if (!roster) return <Text size="sm">There is no standing roster that you may search. An admin says who may.</Text>;
  const unused = roster.latest!.headings.filter((heading) => !columns.some(([used]) => used === heading));

  return (
    <Form
      action={action}
      onSubmit={() =>
        onSubmit({ rosterId: roster.id, narrowing: Object.fromEntries(columns.filter(([, { length }]) => length > 0)) })
      }
    >
      <Text size="sm">{hint}</Text>
      <NativeSelect
        data-autofocus
        label="Roster"
        value={roster.id}
        data={rosters.map(({ id, name, latest }) => ({
          value: String(id),
          label: `${name}: version ${latest!.version}, ${count(latest!.entries, 'entry', 'entries')}`,
        }))}
        onChange={({ currentTarget }) => (choose(Number(currentTarget.value)), setColumns([]))}
      />
      {columns.map(([heading, values], i) => (
        <Values
          key={heading}
          rosterId={roster.id}
          {...{ heading, values }}
          onChange={(now) => setColumns(columns.with(i, [heading, now]))}
        />
      ))}
      {unused.length > 0 && (
        <NativeSelect
          label="Narrow it by a column"
          description="Whoever is left out cannot be found."
          value=""
          data={[{ value: '', label: 'Choose a column' }, ...unused]}
          onChange={({ currentTarget }) => setColumns([...columns, [currentTarget.value, []]])}
        />
      )}
    </Form>
  );
}
