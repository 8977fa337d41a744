import { Group, Stack, Text, Title, UnstyledButton } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import {
  count,
  pictureUrl,
  positionText,
  type CaseFace,
  type InVideo,
  type TrackFrame,
} from '../../app/contract/index.ts';
import { Player } from '../player/Player.tsx';
import type { Extras } from '../player/StreamPlayer.tsx';
import { query } from '../shared/api.ts';
import { FaceBox, Original, Picture } from '../shared/pictures.tsx';

const HEIGHT = 'max(160px, 100vh - 400px)';

interface Props {
  face: CaseFace;
  track: InVideo;
}

/** The scene around a face's best frame, as its import stored it. This needs no ffmpeg. */
function StoredScenes({ face, track, frames }: Props & { frames: TrackFrame[] }) {
  const [shown, show] = useState(track.seconds);
  const scenes = [
    { seconds: track.seconds, url: pictureUrl(face.id, 'original') },
    ...frames.flatMap(({ combined, seconds, position }) =>
      combined ? [] : { seconds, url: pictureUrl(face.id, position) },
    ),
  ].toSorted((p, q) => p.seconds - q.seconds);
  return (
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
  );
}

/** A face's video, beside the frames that made its score. */
export function Video({ face, track, ...extras }: Props & Extras) {
  const { data: frames = [] } = useQuery(query('listTrackFrames', { faceId: face.id }));
  const combined = frames.filter((frame) => frame.combined);
  return (
    <Group align="stretch" wrap="nowrap" gap="md" h="100%">
      <Player face={face} fallback={<StoredScenes key={face.id} {...{ face, track, frames }} />} {...extras} />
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
