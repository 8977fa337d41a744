import { NavLink, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { act, query } from '../shared/api.ts';
import { NameForm } from '../shared/NameForm.tsx';
import { openCase } from '../shared/state.ts';
import { Sheet } from '../shell/Sheet.tsx';

export function CaseList() {
  const { data: cases } = useQuery(query('listCases', {}));
  return (
    <Sheet title="Cases">
      <Text c="dimmed" size="sm">
        A case holds ID photos, stills and the searches between them.{' '}
        {cases?.length ? 'Open one, or name a new one.' : 'Name your first.'}
      </Text>
      <NameForm
        label="Name of a new case"
        action="Create case"
        onSubmit={async (name) => openCase((await act('createCase', { name })).id)}
      />
      <div>
        {cases?.map(({ id, name, createdAt, createdBy }) => (
          <NavLink
            key={id}
            component="button"
            label={name}
            description={`Created ${new Date(createdAt).toLocaleString()} by ${createdBy}`}
            onClick={() => openCase(id)}
          />
        ))}
      </div>
    </Sheet>
  );
}
