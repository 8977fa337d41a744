import { Fragment } from 'react';
import { Group, Text } from '@mantine/core';
import {
  count,
  keysOf,
  nameKey,
  reviewStateOf,
  shownAt,
  standingText,
  type Timeline,
} from '../../app/contract/index.ts';

const TICKS = [0, 0.25, 0.5, 0.75, 1];

const STATES = {
  unreviewed: 'Not reviewed',
  judged: 'Judged, not settled',
  'peer reviewed': 'Potential candidate, peer reviewed',
  'ruled out': 'No candidate',
};

export function StateMark({ state }: { state: keyof typeof STATES }) {
  return <span className="sighting" data-state={state} />;
}

interface Props {
  timeline: Timeline;
  chosen: number;
  onChoose: (index: number) => void;
}

/** A lane for each camera, with a mark for each sighting whose time is known. The list beside it has them all, for the keyboard too. */
export function Lanes({ timeline: { sightings, zone }, chosen, onChoose }: Props) {
  const timed = sightings.flatMap((each, index) =>
    each.seconds === null ? [] : { ...each, seconds: each.seconds, index },
  );
  if (timed.length === 0)
    return (
      <Text className="bar" size="sm">
        None of these files states a time. Choose a sighting, and give it one.
      </Text>
    );
  const margin = Math.max(10, (timed.at(-1)!.seconds - timed[0]!.seconds) / 20);
  const start = timed[0]!.seconds - margin;
  const length = timed.at(-1)!.seconds + margin - start;

  return (
    <section aria-label="Lanes" className="bar" tabIndex={0} style={{ maxHeight: '42%', overflowY: 'auto' }}>
      <div className="lanes">
        {Array.from(
          Map.groupBy(timed, ({ lane }) => nameKey(lane)),
          ([key, own]) => (
            <Fragment key={key}>
              <Text size="xs" fw={600} truncate title={own[0]!.lane}>
                {own[0]!.lane}
              </Text>
              <div className="lane" role="img" aria-label={`${own[0]!.lane}: ${count(own.length, 'sighting')}`}>
                {own.map((each) => (
                  <span
                    key={each.face.id}
                    className="sighting"
                    data-state={reviewStateOf(each)}
                    data-chosen={each.index === chosen || undefined}
                    title={`${each.time}. ${standingText(each.standing)}`}
                    style={{ left: `${(100 * (each.seconds - start)) / length}%` }}
                    onClick={() => onChoose(each.index)}
                  />
                ))}
              </div>
            </Fragment>
          ),
        )}
        <span />
        <Group justify="space-between" fz="xs" c="dimmed" wrap="nowrap">
          {TICKS.map((share) => (
            <span key={share}>
              {shownAt(zone, start + share * length).slice(share === 0 || length > 43_200 ? 0 : 11)}
            </span>
          ))}
        </Group>
      </div>
      <Group gap="md" mt={6} fz="xs">
        {keysOf(STATES).map((state) => (
          <Group key={state} gap={6}>
            <StateMark state={state} />
            {STATES[state]}
          </Group>
        ))}
      </Group>
    </section>
  );
}
