import { Alert, Loader, Stack, Table, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { diagnosisRows, kindOf, offerText, type ModelsStatus } from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { query } from '../shared/api.ts';
import { Cautions } from './Cautions.tsx';
import { InstallModels } from './InstallModels.tsx';
import { Promote } from './Promote.tsx';

function Offer({ status }: { status: ModelsStatus }) {
  const model = status.offer;
  if (!model) return null;
  return (
    <Alert title="Another model is recommended" role="note">
      <Stack gap="xs">
        <Text size="sm">
          {offerText(status)} {!model.installed && 'To install it, see “Install another model” below.'}
        </Text>
        {model.installed && <Promote name={model.name} />}
      </Stack>
    </Alert>
  );
}

/** The recognisers that this machine has besides the one in use. Retrained ones are promoted beside their results. */
function OtherModels({ status: { catalogue, others, offer } }: { status: ModelsStatus }) {
  const models = [...others, ...catalogue].filter(
    (model) =>
      model.installed &&
      !model.inUse &&
      model.name !== offer?.name &&
      kindOf(model) === 'recogniser' &&
      !/^retrained-\d+$/.test(model.name),
  );
  return models.map((model) => (
    <Stack key={model.name} gap={4}>
      <Text size="sm">
        <b>{model.name}</b>: {model.accuracy}. <Cautions model={model} />
      </Text>
      <Promote name={model.name} />
    </Stack>
  ));
}

export function System() {
  const { data: diagnosis } = useQuery(query('diagnose', {}));
  const admin = useMay('administer');
  if (!diagnosis) return <Loader aria-label="Checking this machine" />;
  return (
    <Stack>
      {admin && <Offer status={diagnosis.models} />}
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
      {admin && <OtherModels status={diagnosis.models} />}
      {admin && !diagnosis.models.readOnly && !diagnosis.models.problem && (
        <>
          <Title order={3} size="h5">
            Install another model
          </Title>
          <InstallModels status={diagnosis.models} />
        </>
      )}
    </Stack>
  );
}
