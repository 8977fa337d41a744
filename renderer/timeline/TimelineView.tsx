import { Button, Group, Stack, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import {
  baseName,
  joined,
  reviewStateOf,
  sentences,
  standingText,
  timelineText,
  timeSourceText,
  whenceText,
  type CaseFace,
  type Timeline,
  type TimelineSighting,
} from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { canBeGivenTime, openSighting } from '../search/Sighting.tsx';
import { Empty } from '../shared/Empty.tsx';
import { call, query } from '../shared/api.ts';
import { useKey } from '../shared/keys.ts';
import { FaceBox, Original, Picture } from '../shared/pictures.tsx';
import { show } from '../shared/state.ts';
import { Lanes, StateMark } from './Lanes.tsx';

async function compare({ searchId, face }: TimelineSighting): Promise<void> {
  show({ kind: 'search', searchId, candidate: await call('getCandidate', { searchId, faceId: face.id }) });
}

function Chosen({ sighting, among }: { sighting: TimelineSighting; among: CaseFace[] }) {
  const { face } = sighting;
  const investigator = useMay('investigate');
  return (
    <Stack
      component="section"
      aria-label="The sighting chosen"
      tabIndex={0}
      className="scroll"
      p="sm"
      gap="xs"
      style={{ borderLeft: 'var(--line)' }}
    >
      <Group gap="xs">
        <Button size="xs" onClick={() => void compare(sighting)}>
          Compare
        </Button>
        {face.track && (
          <Button size="xs" variant="default" onClick={() => openSighting('video', face, among)}>
            Play its video
          </Button>
        )}
        {investigator && canBeGivenTime(face) && (
          <Button size="xs" variant="default" onClick={() => openSighting('time', face)}>
            Give it a time…
          </Button>
        )}
      </Group>
      <Text size="xs" className="path">
        {sentences(`${joined([baseName(face.file), whenceText(face)])}.`, timeSourceText(face))}
      </Text>
      <Original face={face} height="32vh">
        <FaceBox face={face} />
      </Original>
    </Stack>
  );
}

function Sightings({ timeline }: { timeline: Timeline }) {
  const { sightings } = timeline;
  const [faceId, setFaceId] = useState<number>();
  const index = Math.max(
    0,
    sightings.findIndex(({ face }) => face.id === faceId),
  );
  const choose = (at: number): void => setFaceId(sightings[at]?.face.id ?? faceId);
  useKey('next', () => choose(index + 1));
  useKey('previous', () => choose(index - 1));
  useKey('open', () => compare(sightings[index]!));
  useEffect(() => {
    document.getElementById(`sighting-${index}`)?.scrollIntoView({ block: 'nearest' });
  }, [index]);

  return (
    <>
      <Lanes timeline={timeline} chosen={index} onChoose={choose} />
      <div className="columns">
        <div
          role="listbox"
          aria-label="Sightings"
          aria-activedescendant={`sighting-${index}`}
          tabIndex={0}
          className="scroll"
        >
          {sightings.map((each, i) => (
            <Group
              key={each.face.id}
              id={`sighting-${i}`}
              role="option"
              aria-selected={i === index}
              className="pick row"
              px="xs"
              h={64}
              gap="sm"
              wrap="nowrap"
              onClick={() => choose(i)}
            >
              <StateMark state={reviewStateOf(each)} />
              <Picture face={each.face} view="thumbnail" size={56} isLazy />
              <div className="column">
                <Text size="sm" fw={600} truncate>
                  {joined([each.time ?? 'Time not known', each.lane])}
                </Text>
                <Text size="xs" truncate>
                  {each.standing ? standingText(each.standing) : 'Not reviewed'}
                </Text>
              </div>
            </Group>
          ))}
        </div>
        <Chosen sighting={sightings[index]!} among={sightings.map(({ face }) => face)} />
      </div>
    </>
  );
}

/** Where and when one subject may have been. */
export function TimelineView({ searchId }: { searchId: number }) {
  const { data: timeline, error } = useQuery({ ...query('getTimeline', { searchId }), meta: { shownInPlace: true } });
  const back = (): void => show({ kind: 'search', searchId });
  useKey('back', back);
  useKey('timeline', back);
  return (
    <>
      <Group className="bar" gap="xs" wrap="nowrap">
        <Button variant="default" size="xs" flex="none" onClick={back}>
          Back to the list
        </Button>
        {timeline && !error && (
          <div className="column">
            <Title order={1} size="h4" lineClamp={1}>
              Timeline: <bdi>{timeline.subject}</bdi>
            </Title>
            <Text size="xs" c="dimmed">
              {timelineText(timeline)}
            </Text>
          </div>
        )}
      </Group>
      {error ? (
        <Empty title="There is no timeline to show" hint={error.message} />
      ) : timeline?.sightings.length === 0 ? (
        <Empty
          title="No sighting yet"
          hint="A face comes here once it stands out, or an analyst judges it a potential candidate or inconclusive."
        />
      ) : (
        timeline && <Sightings timeline={timeline} />
      )}
    </>
  );
}
