import { Badge, Group, Text } from '@mantine/core';
import { baseName, conditionText, joined, rowText, type Filter, type Search } from '../../app/contract/index.ts';
import { Badges, Figures } from '../review/Figures.tsx';
import { PagedList } from '../shared/PagedList.tsx';
import { query } from '../shared/api.ts';
import { Picture } from '../shared/pictures.tsx';
import type { Cursor } from './use-cursor.ts';

const FACE = 104;

export function CandidateList({ search, filter, cursor }: { search: Search; filter: Filter; cursor: Cursor }) {
  return (
    <PagedList
      role="listbox"
      autoFocus
      aria-label="Candidates"
      aria-activedescendant={`candidate-${cursor.index}`}
      count={cursor.length}
      rowHeight={FACE + 12}
      reveal={cursor.index}
      page={(page) => query('listCandidates', { searchId: search.id, filter, ...page })}
    >
      {(candidate, index) => (
        <Group
          id={`candidate-${index}`}
          role="option"
          aria-selected={index === cursor.index}
          className="pick"
          h="100%"
          px="xs"
          wrap="nowrap"
          style={{ cursor: 'pointer' }}
          onClick={() => cursor.open(candidate)}
        >
          <Text miw={28} ta="right" fw={600} c="dimmed">
            {candidate.rank}
          </Text>
          <Picture face={candidate.face} view="thumbnail" size={FACE} />
          <div className="column">
            <Group gap="xs" wrap="nowrap" mb={2}>
              <Text size="sm" truncate title={candidate.face.file}>
                {joined([candidate.face.subject, baseName(candidate.face.file)])}
              </Text>
              <Badges candidate={candidate} />
              {candidate.face.undecided && (
                <Badge color="orange" variant="light" tt="none" flex="none">
                  One of several faces in this ID photo; pick it in its gallery
                </Badge>
              )}
            </Group>
            <Figures candidate={candidate} search={search} />
            <Text size="xs" c="dimmed" mt={2} truncate>
              {conditionText(candidate.face.condition)}
            </Text>
            <Text size="xs" truncate title={rowText(candidate)}>
              {rowText(candidate)}
            </Text>
          </div>
        </Group>
      )}
    </PagedList>
  );
}
