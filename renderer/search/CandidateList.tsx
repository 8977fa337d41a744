import { Badge, Box, Group, Text, type BadgeProps } from '@mantine/core';
import {
  baseName,
  chanceHitsText,
  changeText,
  conditionText,
  count,
  flawOf,
  rangeText,
  scoreText,
  standingText,
  rowText,
  joined,
  type Candidate,
  type Filter,
  type Search,
} from '../../app/contract/index.ts';
import { query } from '../shared/api.ts';
import { PagedList } from '../shared/PagedList.tsx';
import { Picture } from '../shared/pictures.tsx';
import { ROLE_WORDS } from '../shared/roles.ts';
import type { Cursor } from './use-cursor.ts';

const FACE = 104;

function Figure({ label, value, width }: { label: string; value: string; width: number }) {
  return (
    <Box w={width} flex="none">
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Text size="sm" fw={600}>
        {value}
      </Text>
    </Box>
  );
}

/** A score never stands without what it means. */
export function Figures({ candidate, search }: { candidate: Candidate; search: Search }) {
  return (
    <Group gap="xs" wrap="nowrap" flex="none">
      <Figure width={56} label="Score" value={scoreText(candidate.score)} />
      <Figure
        width={candidate.falseMatchRange ? 250 : 170}
        label="False match rate"
        value={rangeText(candidate, search.rarestRate)}
      />
      <Figure width={200} label={`Chance hits in ${count(search.faces, 'face')}`} value={chanceHitsText(candidate)} />
    </Group>
  );
}

function Mark({ children, ...look }: BadgeProps) {
  return (
    <Badge tt="none" flex="none" {...look}>
      {children}
    </Badge>
  );
}

export function Badges({ candidate: { standsOut, unsuitable, face, standing, fresh } }: { candidate: Candidate }) {
  return (
    <>
      {standsOut && <Mark>Stands out</Mark>}
      {unsuitable && (
        <Mark color="gray" variant="light">
          Unsuitable: {face.condition && flawOf(face.condition)}
        </Mark>
      )}
      {(standing || standsOut) && <Mark variant="default">{standingText(standing)}</Mark>}
      {face.marking && (
        <Mark color="orange" variant="light">
          {face.marking.kind === 'corrected' ? 'Corrected' : 'Marked'} by hand
        </Mark>
      )}
      {face.repairs && (
        <Mark color="orange" variant="light">
          Picture corrected
        </Mark>
      )}
      {fresh && <Mark variant="light">New</Mark>}
    </>
  );
}

/** What the last change of landmarks did to a candidate. */
export function Change({ candidate: { change } }: { candidate: Candidate }) {
  if (!change) return null;
  const act = change.takesBack
    ? 'A correction was taken back.'
    : `The ${ROLE_WORDS[change.role].face}’s landmarks were set by hand.`;
  return (
    <Text size="xs" fw={600}>
      {act} {changeText(change)}
    </Text>
  );
}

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
