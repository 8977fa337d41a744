// What is shown of a candidate wherever its score is.
import { Badge, Box, Group, Text, type BadgeProps } from '@mantine/core';
import {
  chanceHitsText,
  changeText,
  count,
  flawOf,
  markingText,
  rangeText,
  scoreText,
  standingText,
  type Candidate,
  type Search,
} from '../../app/contract/index.ts';
import { ROLE_WORDS } from '../shared/roles.ts';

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
          {face.marking.kind === 'corrected' ? 'Corrected by hand' : markingText(face)}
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
