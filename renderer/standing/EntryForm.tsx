import { Button, Checkbox, Group, SimpleGrid, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import {
  baseName,
  entryLabel,
  savedVersionText,
  unwrap,
  type Roster,
  type RosterEntry,
} from '../../app/contract/index.ts';
import { Form, type Fields } from '../shared/Form.tsx';
import { Lines } from '../shared/Lines.tsx';
import { act } from '../shared/api.ts';
import { Picture } from '../shared/pictures.tsx';

interface Props {
  roster: Roster;
  /** Without one, it adds an entry. */
  entry?: RosterEntry;
  onSaved: (text: string) => void;
}

export function EntryForm({ roster: { id: rosterId, latest }, entry, onSaved }: Props) {
  const [before] = useState(entry);
  const [headings] = useState(latest?.headings ?? []);
  const [removing, setRemoving] = useState(false);
  const had = new Map(Object.entries(before?.fields ?? {}));

  async function save({ text, ticked }: Fields): Promise<void> {
    const photos = !before || ticked('photos') ? await unwrap(window.likeness.browse('files')) : undefined;
    if (photos === null) return;
    const typed = headings.map((heading, i) => [heading, text(`field ${i}`)] as const);
    const fields = Object.fromEntries(typed.filter(([heading, value]) => value !== (had.get(heading) ?? '')));
    const seen = before && { name: before.name, reference: before.reference };
    onSaved(
      savedVersionText(
        await act('putEntry', {
          rosterId,
          entryId: before?.id,
          name: text('name'),
          reference: text('reference'),
          fields,
          photos,
          seen,
        }),
      ),
    );
  }

  if (before && removing)
    return (
      <Form
        action="Remove for good"
        color="red.9"
        onSubmit={async () => onSaved(savedVersionText(await act('removeEntry', { rosterId, entryId: before.id })))}
      >
        <Lines
          color="orange"
          lines={[
            `No later search will find ${entryLabel(before)}. Their photos are erased, except from a case whose report lists them. Take them off the sheet too, or it will add them again.`,
          ]}
        />
      </Form>
    );
  return (
    <>
      <Form action={before ? 'Save' : 'Choose the photo…'} onSubmit={save}>
        <Group gap="xs">
          {before?.photos.map(({ faceId, file }) => (
            <Picture key={faceId} face={{ id: faceId }} view="portrait" size={140} alt={baseName(file)} />
          ))}
        </Group>
        <Group grow>
          <TextInput name="name" label="Name" defaultValue={before?.name} data-autofocus />
          <TextInput name="reference" label="Reference" defaultValue={before?.reference ?? ''} />
        </Group>
        <SimpleGrid cols={2} verticalSpacing="xs">
          {headings.map((heading, i) => (
            <TextInput key={heading} name={`field ${i}`} label={heading} defaultValue={had.get(heading)} />
          ))}
        </SimpleGrid>
        {before && <Checkbox name="photos" label="Choose other photos" />}
        <Text size="xs" c="dimmed">
          This makes a version. The next sheet decides again, so make the same change there.
        </Text>
      </Form>
      {before && (
        <Button mt="md" variant="default" size="xs" onClick={() => setRemoving(true)}>
          Remove this entry…
        </Button>
      )}
    </>
  );
}
