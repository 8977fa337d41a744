import { Loader, Stack, Table, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { diagnosisRows } from '../../app/contract/index.ts';
import { query } from '../shared/api.ts';
import { InstallModels } from './InstallModels.tsx';

export function System() {
  const { data: diagnosis } = useQuery(query('diagnose', {}));
  if (!diagnosis) return <Loader aria-label="Checking this machine" />;
  return (
    <Stack>
      <Table className="path" layout="fixed">
        <Table.Tbody>
          {diagnosisRows(diagnosis).map(([part, state]) => (
            <Table.Tr key={part}>
              <Table.Th w={140}>{part}</Table.Th>
              <Table.Td>{state}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {!diagnosis.models.readOnly && !diagnosis.models.problem && (
        <>
          <Title order={3} size="h5">
            Use another model
          </Title>
          <InstallModels status={diagnosis.models} />
        </>
      )}
    </Stack>
  );
}
