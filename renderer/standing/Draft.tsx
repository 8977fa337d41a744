import { Button, Group, Stack, Text, TextInput, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import {
  baseName,
  changeCountsText,
  fullName,
  greatLossText,
  isGreatLoss,
  lossOf,
  savedVersionText,
  stampText,
} from '../../app/contract/index.ts';
import { Form, type Fields } from '../shared/Form.tsx';
import { Heading } from '../shared/Heading.tsx';
import { Lines } from '../shared/Lines.tsx';
import { Problems } from '../shared/Problems.tsx';
import { act, query } from '../shared/api.ts';

function Part({ title, lines }: { title: string; lines: string[] }) {
  return (
    lines.length > 0 && (
      <section aria-label={title}>
        <Heading>
          {title}: {lines.length.toLocaleString('en')}
        </Heading>
        <Problems problems={lines} />
      </section>
    )
  );
}

/** What a sheet would change, for its keeper to accept or discard. */
export function Draft({ rosterId, onSaved }: { rosterId: number; onSaved: (text: string) => void }) {
  const { data: draft } = useQuery({ ...query('getRosterDraft', { rosterId }), gcTime: 0 });
  if (!draft) return null;
  const loss = lossOf(draft);
  const isGreat = isGreatLoss(draft);
  const remarks = draft.receipts.flatMap((receipt) =>
    receipt.reason ? `${receipt.reason} (${baseName(fullName(receipt))})` : [],
  );

  async function accept({ text }: Fields): Promise<void> {
    if (isGreat && text('loss').replaceAll(/[\s,]/g, '') !== String(loss))
      throw new Error(`Type ${loss}, to be sure of it.`);
    onSaved(savedVersionText(await act('acceptRosterDraft', { rosterId, draftOf: draft!.createdAt, loss })));
  }

  return (
    <div className="scroll" tabIndex={0} style={{ padding: 'var(--mantine-spacing-sm)' }}>
      <Stack maw={900} gap="xs">
        <Group justify="space-between">
          <Title order={2} size="h5">
            This sheet would have {changeCountsText(draft)}
          </Title>
          <Button variant="default" size="xs" onClick={() => void act('discardRosterDraft', { rosterId })}>
            Discard it
          </Button>
        </Group>
        <Text size="sm" c="dimmed">
          Brought by {draft.createdBy} on {stampText(draft.createdAt)}. Until it is accepted, searches use the roster as
          it is.
        </Text>
        <Form action="Accept these changes" color={loss > 0 ? 'red.9' : undefined} onSubmit={accept}>
          <div>
            <Part title="Removed for good" lines={draft.removed} />
            <Part title="Changed" lines={draft.changed.map(({ entry, how }) => `${entry}: ${how}`)} />
            <Part title="Added" lines={draft.added} />
            <Part title="Rows to look at" lines={remarks} />
          </div>
          {isGreat && (
            <>
              <Lines color="orange" lines={[greatLossText(draft)]} />
              <TextInput name="loss" w={260} label={`Type ${loss} to confirm`} autoComplete="off" />
            </>
          )}
        </Form>
      </Stack>
    </div>
  );
}
