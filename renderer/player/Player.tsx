import './player.css';
import { Alert, Group, Loader, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useMemo, useState, type ReactNode } from 'react';
import type { CaseFace } from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';
import { isGone, query } from '../shared/api.ts';
import { KeysHome } from '../shared/keys.ts';
import { FaceBox, Original } from '../shared/pictures.tsx';
import { Control } from './Control.tsx';
import { StreamPlayer, type Extras } from './StreamPlayer.tsx';

interface Props extends Extras {
  /** It opens at this one's best frame. */
  face: CaseFace;
  /** Those to jump between, as far as they are in this video. By default, all that the case has in it. */
  sightings?: CaseFace[];
  /** What to show in its place if the video cannot be played, as without ffmpeg. */
  fallback?: ReactNode;
}

/** Any video of the open case, even one in which no face was found. Give it the video as its key. */
export function VideoPlayer({
  detectionId: given,
  face,
  sightings,
  fallback,
  ...extras
}: Partial<Props> & { detectionId: number }) {
  const { caseId } = useCase();
  // Each face that was set by hand names its video by a detection of its own.
  const [detectionId] = useState(given);
  const [picked, pick] = useState<{ faceId?: number; stream: number }>();
  const stream = (picked?.faceId === face?.id ? picked?.stream : undefined) ?? face?.track?.stream ?? 1;
  const name = { caseId, detectionId, stream };
  const meta = { shownInPlace: true };
  const opened = useQuery({ ...query('openVideo', name), staleTime: 'static', gcTime: 0, meta });
  const listed = useQuery({ ...query('listVideoSightings', name), gcTime: 0, meta });
  const chosen = useMemo(() => sightings?.map(({ id }) => id), [sightings]);
  const [home, setHome] = useState<Element | null>(null);

  function contents(): ReactNode {
    if (isGone(listed.error)) return <Alert>This video has been erased, or is no longer yours to see.</Alert>;
    const { data: video } = opened;
    if (video && listed.data)
      return (
        <StreamPlayer key={stream} all={listed.data} {...{ name, video, face, chosen }} {...extras}>
          {video.streams > 1 && (
            <Control action="nextStream" run={() => pick({ faceId: face?.id, stream: (stream % video.streams) + 1 })}>
              Stream {stream} of {video.streams}
            </Control>
          )}
        </StreamPlayer>
      );
    const error = opened.error ?? listed.error;
    return (
      <>
        {(error && fallback) || (
          <div className="screen">
            {face && (
              <Original face={face} height="100%">
                <FaceBox face={face} />
              </Original>
            )}
          </div>
        )}
        {error ? (
          <Alert color="red" p="xs" flex="none">
            The video cannot be played. {error.message}
          </Alert>
        ) : (
          <Group gap="xs" h={112} align="start" wrap="nowrap">
            <Loader size="xs" role="progressbar" aria-label="Opening the video" />
            <Text size="xs" c="dimmed">
              Counting the video’s frames. For a long one that is damaged, this takes minutes the first time.
            </Text>
          </Group>
        )}
      </>
    );
  }

  return (
    <section ref={setHome} aria-label="Player" className="player" tabIndex={-1} data-autofocus>
      <KeysHome value={home}>{contents()}</KeysHome>
    </section>
  );
}

/** The video that a face is in. It fills the height that it is given, and its keys work in a dialog too. */
export function Player(props: Props) {
  const { sha256, marking, detectionId } = props.face;
  return <VideoPlayer key={sha256} detectionId={marking?.detectionId ?? detectionId} {...props} />;
}
