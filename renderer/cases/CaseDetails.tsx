import { Autocomplete, Checkbox, Group, Stack, Textarea, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { machineZone, type Case } from '../../app/contract/index.ts';
import { Form } from '../shared/Form.tsx';
import { Heading } from '../shared/Heading.tsx';
import { act, call, query } from '../shared/api.ts';
import { useEdit } from '../shared/use-edit.ts';

function Members({ caseId }: { caseId: number }) {
  const { data: accounts = [] } = useQuery(query('listAccounts', {}));
  const { data: members = [] } = useQuery(query('listMembers', { caseId }));
  if (accounts.length === 0) return null;
  return (
    <Stack gap={6}>
      <Heading>Members</Heading>
      {accounts.map(({ id, name, roles, disabled }) => (
        <Checkbox
          key={id}
          label={`${name} (${disabled ? 'disabled' : roles.join(', ')})`}
          checked={members.some((member) => member.id === id)}
          onChange={(event) => void act('setMember', { caseId, name, member: event.currentTarget.checked })}
        />
      ))}
    </Stack>
  );
}

export function CaseDetails({ of }: { of: Case }) {
  const { id: caseId, reference, purpose, retainUntil, zone, authorisedBy, authorisedOn, authority } = of;
  const shown = { reference, purpose, retainUntil, zone: zone ?? '', authorisedBy, authorisedOn, authority };
  const edit = useEdit(shown, { ...shown, zone }, async () =>
    (await call('listCases', {})).find(({ id }) => id === caseId)!,
  );
  return (
    <>
      <Form
        action="Save details"
        onSubmit={({ text }) =>
          edit
            .save(
              {
                reference: text('reference'),
                purpose: text('purpose'),
                retainUntil: text('until') || null,
                zone: text('zone'),
                authorisedBy: text('authorisedBy'),
                authorisedOn: text('authorisedOn') || null,
                authority: text('authority'),
              },
              (changes, seen) => act('setCaseDetails', { caseId, ...changes, seen }),
            )
            .then(() => 'Saved.')
        }
      >
        <TextInput name="reference" label="Reference" defaultValue={edit.initial.reference} />
        <Textarea name="purpose" label="Purpose or legal basis" defaultValue={edit.initial.purpose} />
        <TextInput name="until" type="date" label="Keep until" defaultValue={edit.initial.retainUntil ?? ''} />
        <TextInput name="authorisedBy" label="Searches authorised by" defaultValue={edit.initial.authorisedBy} />
        <Group grow>
          <TextInput
            name="authorisedOn"
            type="date"
            label="Authorised on"
            defaultValue={edit.initial.authorisedOn ?? ''}
          />
          <TextInput name="authority" label="Authorisation number" defaultValue={edit.initial.authority} />
        </Group>
        <Autocomplete
          name="zone"
          label="Time zone"
          description="Recorded times are shown and compared in it. A file that names no zone is taken to be in it."
          placeholder={`${machineZone()}, until a still states another`}
          data={Intl.supportedValuesOf('timeZone')}
          limit={8}
          defaultValue={edit.initial.zone}
        />
      </Form>
      <Members caseId={caseId} />
    </>
  );
}
