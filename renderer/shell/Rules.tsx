import { Checkbox, Group, NumberInput, Stack, Title } from '@mantine/core';
import { leftOutOfBackupLines } from '../../app/contract/index.ts';
import { useSession } from '../accounts/session.ts';
import { Restore } from '../handover/Restore.tsx';
import { Form } from '../shared/Form.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { act, call } from '../shared/api.ts';
import { SealedFile } from '../shared/files.tsx';
import { useEdit } from '../shared/use-edit.ts';

function minutesIn(typed: string): number {
  if (Number(typed) >= 1) return Number(typed);
  throw new Error('Give the minutes before an idle window locks, from 1.');
}

export function Rules() {
  const { policy } = useSession()!;
  const edit = useEdit({ ...policy }, policy, async () => (await call('whoAmI', {})).policy);
  return (
    <Stack maw={600}>
      <Title order={1} size="h4">
        Rules
      </Title>
      <Form
        action="Save rules"
        onSubmit={({ text, ticked }) =>
          edit
            .save(
              {
                requireDetails: ticked('details'),
                requireAuthorisation: ticked('authorisation'),
                idleMinutes: minutesIn(text('idle')),
              },
              (changes, seen) => act('setPolicy', { ...changes, seen }),
            )
            .then(() => 'Saved.')
        }
      >
        <Checkbox
          name="details"
          label="A case needs a reference, a purpose and a retention date before any search"
          defaultChecked={edit.initial.requireDetails}
        />
        <Checkbox
          name="authorisation"
          label="A case must say who authorised its searches, when, and under which reference"
          defaultChecked={edit.initial.requireAuthorisation}
        />
        <NumberInput
          name="idle"
          w={260}
          label="Minutes before an idle window locks"
          min={1}
          allowDecimal={false}
          hideControls
          defaultValue={edit.initial.idleMinutes}
        />
      </Form>
      <Title order={2} size="h4" mt="md">
        Backup
      </Title>
      <Group>
        <ModalButton label="Back up">
          <SealedFile
            hint="The whole workspace in one encrypted file. Work can go on meanwhile."
            action="Save the backup…"
            dialog="backup"
            use={async (sealed) =>
              ['The backup is saved.', ...leftOutOfBackupLines(await act('backUp', sealed))].join('\n')
            }
          />
        </ModalButton>
        <ModalButton label="Restore" width="lg">
          <Restore />
        </ModalButton>
      </Group>
    </Stack>
  );
}
