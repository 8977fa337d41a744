import { Group, Stack, Text, Title, UnstyledButton } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { count, pictureUrl, positionText, type CaseFace, type InVideo } from '../../app/contract/index.ts';
import { query } from '../shared/api.ts';
import { FaceBox, Original, Picture } from '../shared/pictures.tsx';

const HEIGHT = 'max(200px, 100vh - 370px)';

/** The whole video as a bar, with the time for which the face is in view, and the frame on show. */
function Timeline({ track: { firstSeen, lastSeen, length, sightings }, at }: { track: InVideo; at: number }) {
  const whole = Math.max(length ?? 0, lastSeen, at) || 1;
  const share = (seconds: number): string => `${(100 * seconds) / whole}%`;
  const inView = `In view from ${positionText(firstSeen, 1)} to ${positionText(lastSeen, 1)}, seen in ${count(sightings, 'sampled frame')}`;
  return (
    <div>
      <div role="img" aria-label={`Timeline. ${inView}`} className="timeline">
        <div className="in-view" style={{ left: share(firstSeen), width: share(lastSeen - firstSeen) }} />
        <div className="playhead" style={{ left: share(at) }} />
      </div>
      <Group justify="space-between" fz="xs">
        <span>0:00</span>
        <span>{inView}</span>
        <span>{length === null ? 'Length not known' : positionText(length)}</span>
      </Group>
    </div>
  );
}

/** Where in its video a face is, the scene around its best frame, and the frames that made its score. */
export function Video({ face, track }: { face: CaseFace; track: InVideo }) {
  const { data: frames = [] } = useQuery(query('listTrackFrames', { faceId: face.id }));
  const [shown, show] = useState(track.seconds);
  const scenes = [
    { seconds: track.seconds, url: pictureUrl(face.id, 'original') },
    ...frames.flatMap(({ combined, seconds, position }) =>
      combined ? [] : { seconds, url: pictureUrl(face.id, position) },
    ),
  ].toSorted((p, q) => p.seconds - q.seconds);
  const combined = frames.filter((frame) => frame.combined);
  return (
    <Group align="start" wrap="nowrap" gap="md">
      <Stack gap={6} flex={1} miw={0}>
        {shown === track.seconds ? (
          <Original face={face} height={HEIGHT}>
            <FaceBox face={face} />
          </Original>
        ) : (
          <img
            className="scene"
            alt="The frame chosen"
            src={scenes.find(({ seconds }) => seconds === shown)?.url}
            style={{ height: HEIGHT }}
          />
        )}
        <Timeline track={track} at={shown} />
        <Group role="group" aria-label="Frames around it" gap={4} wrap="nowrap" justify="center">
          {scenes.map(({ seconds, url }) => (
            <UnstyledButton
              key={seconds}
              className="pick"
              p={4}
              flex="0 1 150px"
              aria-current={seconds === shown}
              onClick={() => show(seconds)}
            >
              <img className="scene" alt="" src={url} style={{ height: 72 }} />
              <Text size="xs" ta="center" fw={seconds === track.seconds ? 700 : undefined}>
                {positionText(seconds, 2)}
                {seconds === track.seconds && ', best'}
              </Text>
            </UnstyledButton>
          ))}
        </Group>
      </Stack>
      <Stack gap={6} w={232} flex="none">
        <Title order={2} size="h6">
          The score is{' '}
          {combined.length > 0 ? `the mean of ${count(combined.length + 1, 'frame')}` : 'that of one frame'}
        </Title>
        <Group gap={8}>
          <Stack gap={0}>
            <Picture face={face} view="aligned" size={112} />
            <Text size="xs">{positionText(track.seconds, 2)}, best</Text>
          </Stack>
          {combined.map(({ position, seconds }) => (
            <Stack key={position} gap={0}>
              <Picture face={face} view={position} size={112} />
              <Text size="xs">{positionText(seconds, 2)}</Text>
            </Stack>
          ))}
        </Group>
      </Stack>
    </Group>
  );
}
