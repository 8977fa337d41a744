import { Group, NavLink, Text } from '@mantine/core';
import { useMay } from '../accounts/session.ts';
import { SealedFile } from '../handover/files.tsx';
import { Queue } from '../review/Queue.tsx';
import { act } from '../shared/api.ts';
import { ModalButton } from '../shared/ModalButton.tsx';
import { NameForm } from '../shared/NameForm.tsx';
import { openCase } from '../shared/state.ts';
import { Sheet } from '../shell/Sheet.tsx';
import { useCases } from './recent.ts';

export function CaseList() {
  const { recent = [], others = [] } = useCases() ?? {};
  const cases = [...recent, ...others];
  const [investigator, analyst] = [useMay('investigate'), useMay('judge')];
  const next = investigator
    ? cases.length
      ? 'Open one, or name a new one.'
      : 'Name your first.'
    : 'You see those that you review in. An investigator or an admin adds you to them.';
  return (
    <Sheet title="Cases">
      <Text c="dimmed" size="sm">
        A case holds ID photos, stills and the searches between them. {next}
      </Text>
      {investigator && (
        <NameForm
          label="Name of a new case"
          action="Create case"
          onSubmit={async (name) => openCase((await act('createCase', { name })).id)}
        />
      )}
      {analyst && <Queue />}
      <div>
        {cases.map(({ id, name, reference, createdAt, createdBy }) => (
          <NavLink
            key={id}
            component="button"
            label={name}
            description={`${reference && `${reference}. `}Created ${new Date(createdAt).toLocaleString()}${createdBy && ` by ${createdBy}`}`}
            onClick={() => openCase(id)}
          />
        ))}
      </div>
      {(investigator || analyst) && (
        <Group>
          <ModalButton label="Open a file from another workspace">
            <SealedFile
              hint="An exported case, a review package, or a review that has come back."
              action="Choose the file…"
              dialog="sealed"
              use={(sealed) => act('openArchive', sealed)}
            />
          </ModalButton>
        </Group>
      )}
    </Sheet>
  );
}
