import { Alert, Button, Group, Modal, Table, Text, TextInput, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import {
  changeCountsText,
  erasedRosterText,
  isSheetName,
  sameName,
  stampText,
  unwrap,
  type Reply,
  type Results,
  type RosterEntry,
} from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { DropArea } from '../shared/DropArea.tsx';
import { Empty } from '../shared/Empty.tsx';
import { Form, type Fields } from '../shared/Form.tsx';
import { Lines } from '../shared/Lines.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { act, query, tell } from '../shared/api.ts';
import { Draft } from './Draft.tsx';
import { Entries } from './Entries.tsx';
import { EntryForm } from './EntryForm.tsx';
import { Rights } from './Rights.tsx';

type OwnRoster = Results['listRosters'][number];

function Versions({ rosterId }: { rosterId: number }) {
  const { data: versions = [] } = useQuery(query('listRosterVersions', { rosterId }));
  const body = versions.map((each) => [
    each.version,
    stampText(each.createdAt),
    each.createdBy,
    each.entries.toLocaleString('en'),
    changeCountsText(each),
  ]);
  return <Table data={{ head: ['Version', 'Made', 'By', 'Entries', 'Changes'], body }} />;
}

function EraseRoster({ roster: { id: rosterId, name } }: { roster: OwnRoster }) {
  async function erase({ text }: Fields): Promise<void> {
    if (!sameName(text('name'), name)) throw new Error(`Type “${name}”, to be sure of it.`);
    tell(erasedRosterText(await act('eraseRoster', { rosterId })));
  }
  return (
    <Form action="Erase for good" color="red.9" onSubmit={erase}>
      <Lines
        color="orange"
        lines={['This erases the roster with all its entries. Those that a case’s report lists stay with that case.']}
      />
      <TextInput name="name" label={`Type “${name}”`} autoComplete="off" />
    </Form>
  );
}

export function RosterView({ roster }: { roster: OwnRoster }) {
  const { id: rosterId, name: rosterName, latest, rights, draft } = roster;
  const keeper = rights.includes('keep');
  const admin = useMay('administer');
  const [outcome, setOutcome] = useState<string>();
  const [editing, setEditing] = useState<{ entry?: RosterEntry }>();

  async function bring(selecting: Promise<Reply<string | null>>): Promise<void> {
    const file = await unwrap(selecting);
    if (file === null) return;
    setOutcome(undefined);
    await act('draftRoster', { rosterName, file });
  }
  function drop(files: File[]): Promise<void> {
    if (!keeper) throw new Error('Only its keeper can update this roster.');
    if (files.length !== 1 || !isSheetName(files[0]!.name)) throw new Error('Drop one sheet here, as CSV or XLSX.');
    return bring(window.likeness.select(files));
  }

  return (
    <DropArea
      className="column"
      label="Drop a sheet here"
      hint={`Compare this sheet with “${rosterName}”`}
      onFiles={drop}
    >
      <Group className="bar" gap="xs">
        <div className="column" style={{ minWidth: 240 }}>
          <Title order={1} size="h4" lineClamp={1}>
            {rosterName}
          </Title>
          <Text size="xs" c="dimmed" truncate>
            {latest
              ? `Version ${latest.version} of ${stampText(latest.createdAt)}, by ${latest.createdBy}`
              : 'No version yet'}
          </Text>
        </div>
        {keeper && (
          <Button
            size="xs"
            variant={draft ? 'default' : 'filled'}
            onClick={() => void bring(window.likeness.browse('roster'))}
          >
            Update from a sheet…
          </Button>
        )}
        {keeper && !draft && (
          <Button size="xs" variant="default" onClick={() => setEditing({})}>
            Add an entry…
          </Button>
        )}
        {latest && rights.length > 0 && (
          <ModalButton label="Versions" width="xl">
            <Versions rosterId={rosterId} />
          </ModalButton>
        )}
        {admin && (
          <ModalButton label="Who may use it">
            <Rights rosterId={rosterId} />
          </ModalButton>
        )}
        {admin && (
          <ModalButton label="Erase" title={`Erase ${rosterName}`}>
            <EraseRoster roster={roster} />
          </ModalButton>
        )}
      </Group>
      {outcome && (
        <Alert role="status" radius={0} py={6} flex="none">
          {outcome}
        </Alert>
      )}
      {keeper && draft ? (
        <Draft key={draft.createdAt} rosterId={rosterId} onSaved={setOutcome} />
      ) : rights.length === 0 ? (
        <Empty
          title="You do not use this roster"
          hint="Under “Who may use it”, say who keeps it and who may search it."
        />
      ) : latest ? (
        <Entries roster={roster} onOpen={keeper ? (entry) => setEditing({ entry }) : undefined} />
      ) : (
        <Empty
          title={keeper ? 'Drop a sheet here' : 'It has no entries yet'}
          hint="A CSV or XLSX file with a name, a reference and a photo in each row. Its other columns are kept, and can narrow a search."
        />
      )}
      <Modal
        opened={editing !== undefined}
        onClose={() => setEditing(undefined)}
        title={editing?.entry ? 'Change an entry' : 'Add an entry'}
        size="lg"
      >
        {editing && (
          <EntryForm
            roster={roster}
            entry={editing.entry}
            onSaved={(text) => (setOutcome(text), setEditing(undefined))}
          />
        )}
      </Modal>
    </DropArea>
  );
}
