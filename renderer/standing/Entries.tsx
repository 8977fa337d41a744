import { useDebouncedValue } from '@mantine/hooks';
import { Box, Group, Text, TextInput, UnstyledButton } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { count, entryLabel, fieldsText, type Roster, type RosterEntry } from '../../app/contract/index.ts';
import { PagedList } from '../shared/PagedList.tsx';
import { query } from '../shared/api.ts';
import { Picture } from '../shared/pictures.tsx';

const FACE = 64;

/** A roster's entries, found by name or reference. A keeper opens one to change it. */
export function Entries({ roster, onOpen }: { roster: Roster; onOpen?: (entry: RosterEntry) => void }) {
  const [typed, setTyped] = useState('');
  const [text] = useDebouncedValue(typed, 150);
  const wanted = { rosterId: roster.id, text };
  const { data: all } = useQuery({ ...query('countEntries', wanted), placeholderData: keepPreviousData });
  return (
    <>
      <Group className="bar" gap="xs">
        <TextInput
          size="xs"
          w={320}
          maxLength={200}
          aria-label="Find by name or reference"
          placeholder="Find by name or reference"
          value={typed}
          onChange={({ currentTarget }) => setTyped(currentTarget.value)}
        />
        <Text size="xs" c="dimmed">
          {all !== undefined && count(all, 'entry', 'entries')}
        </Text>
      </Group>
      <PagedList
        key={text}
        role="group"
        aria-label="Entries"
        count={all ?? 0}
        rowHeight={FACE + 8}
        page={(page) => query('findEntries', { ...wanted, ...page })}
      >
        {(entry) => (
          <UnstyledButton
            key={entry.id}
            className="pick"
            w="100%"
            h="100%"
            px="sm"
            disabled={!onOpen}
            onClick={() => onOpen?.(entry)}
          >
            <Group wrap="nowrap" gap="sm">
              {entry.photos[0] ? (
                <Picture face={{ id: entry.photos[0].faceId }} view="thumbnail" size={FACE} />
              ) : (
                <Box className="picture" w={FACE} flex="none" />
              )}
              <div className="column">
                <Text size="sm" fw={600} truncate>
                  <bdi>{entryLabel(entry)}</bdi>
                </Text>
                <Text size="xs" truncate>
                  {fieldsText(entry.fields)}
                </Text>
                {entry.photos.length !== 1 && (
                  <Text size="xs" c="dimmed">
                    {entry.photos.length > 0
                      ? count(entry.photos.length, 'photo')
                      : 'No usable photo, so no search finds this entry'}
                  </Text>
                )}
              </div>
            </Group>
          </UnstyledButton>
        )}
      </PagedList>
    </>
  );
}
