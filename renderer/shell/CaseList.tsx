import { Checkbox, Group, NavLink, Text } from '@mantine/core';
import { stampText } from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { useCases } from '../cases/recent.ts';
import { Queue } from '../review/Queue.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { NameForm } from '../shared/NameForm.tsx';
import { Sheet } from '../shared/Sheet.tsx';
import { act } from '../shared/api.ts';
import { SealedFile } from '../shared/files.tsx';
import { openCase } from '../shared/state.ts';

export function CaseList() {
  const { recent = [], others = [] } = useCases() ?? {};
  const cases = [...recent, ...others];
  const investigator = useMay('investigate');
  const analyst = useMay('judge');
  const admin = useMay('administer');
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
        {cases.map(({ id, name, reference, legalHold, createdAt, createdBy }) => (
          <NavLink
            key={id}
            component="button"
            label={name}
            description={`${legalHold ? 'Under a legal hold. ' : ''}${reference && `${reference}. `}Created ${stampText(createdAt)}${createdBy && ` by ${createdBy}`}`}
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
              use={(sealed, { ticked }) => act('openArchive', { ...sealed, withErased: ticked('erased') })}
            >
              {admin && <Checkbox name="erased" label="Also bring back what was erased here since the file was made" />}
            </SealedFile>
          </ModalButton>
        </Group>
      )}
    </Sheet>
  );
}
