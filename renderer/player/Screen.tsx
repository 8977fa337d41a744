import { Loader, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQueries } from '@tanstack/react-query';
import { useLayoutEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { boxAt, frameUrl, type Box, type Size, type VideoSighting } from '../../app/contract/index.ts';
import { query } from '../shared/api.ts';
import { FaceBox } from '../shared/pictures.tsx';
import type { Shown } from './frame-decoder.ts';
import type { Transport } from './transport.ts';

/** A sighting's boxes are fetched so many frames before it comes into view. */
const EARLY = 60;
/** Magnified, the picture is so many times as high as the face. */
const FACES_HIGH = 3;
/** After so long on one frame, a magnified picture gets every pixel of it. */
const RESTED_MS = 250;

export function pathQuery(faceId: number) {
  return { ...query('getTrackPath', { faceId }), staleTime: 'static' } as const;
}

function scaled([x, y, width, height]: Box, from: Size, to: Size): Box {
  const [across, down] = [to.width / from.width, to.height / from.height];
  return [x * across, y * down, width * across, height * down];
}

/** The part of the picture around a face, in the picture's own proportions. */
function around([x, y, width, height]: Box, picture: Size): Box {
  const share = Math.min(1, (FACES_HIGH * height) / picture.height);
  const [across, down] = [share * picture.width, share * picture.height];
  const within = (start: number, most: number): number => Math.max(0, Math.min(most, start));
  return [
    within(x + (width - across) / 2, picture.width - across),
    within(y + (height - down) / 2, picture.height - down),
    across,
    down,
  ];
}

/** A part of a picture, drawn at the size of the whole. */
function Canvas({
  picture,
  x,
  y,
  width,
  height,
}: { picture: NonNullable<Shown['picture']> } & Size & Record<'x' | 'y', number>) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const context = canvas.current!.getContext('2d', { alpha: false })!;
    context.drawImage(picture.image, x, y, width, height, 0, 0, picture.width, picture.height);
  }, [picture, x, y, width, height]);
  return <canvas ref={canvas} width={picture.width} height={picture.height} />;
}

interface Props {
  transport: Transport;
  sightings: VideoSighting[];
  current?: VideoSighting;
  isMagnified: boolean;
  showsBoxes: boolean;
}

/** The picture, with the boxes of the faces in view. A box is dashed in a frame that the detector has not looked at. */
export function Screen({ transport, sightings, current, isMagnified, showsBoxes }: Props) {
  const { frame: wanted, shown, motion } = useStore(transport.state);
  const { frame = wanted, picture } = shown ?? {};
  const isLost = shown !== undefined && !picture;
  const size = { width: picture?.width ?? 16, height: picture?.height ?? 9 };

  const near = sightings.filter(({ id, track }) => {
    const own = frame - transport.shiftOf(track);
    return id === current?.id || (own >= track.firstFrame - EARLY && own <= track.lastFrame);
  });
  const paths = useQueries({ queries: near.map(({ id }) => pathQuery(id)) });
  // Outside its frames, a face is taken to be where it was first or last, so that a magnified view stays there.
  const faces = near.flatMap(({ id, image, track }, i) => {
    const path = paths[i]!.data ?? [];
    const own = frame - transport.shiftOf(track);
    const nearest = Math.max(path[0]?.[0] ?? 0, Math.min(path.at(-1)?.[0] ?? 0, own));
    const found = boxAt(path, nearest);
    return found ? { id, isFound: found.isFound, isInView: nearest === own, box: scaled(found.box, image, size) } : [];
  });
  const inView = faces.filter(({ isInView }) => isInView);
  const followed = isMagnified && faces.find(({ id }) => id === current?.id);
  const view: Box = followed ? around(followed.box, size) : [0, 0, size.width, size.height];
  const [x, y, width, height] = view;
  const [rested] = useDebouncedValue(frame, RESTED_MS);
  const isWhole = isMagnified && picture && motion === 'resting' && rested === frame;

  return (
    <div className="screen" data-frame={shown?.frame}>
      {picture && <Canvas picture={picture} {...{ x, y, width, height }} />}
      <svg
        role="img"
        aria-label={`Frame ${frame} of the video`}
        viewBox={view.join(' ')}
        display={isLost ? 'none' : undefined}
      >
        <svg {...{ x, y, width, height }} viewBox={view.join(' ')}>
          {isWhole && <image key={frame} href={frameUrl(transport.name, frame)} {...size} preserveAspectRatio="none" />}
          {showsBoxes &&
            inView.map(({ id, isFound, box }) => (
              <FaceBox key={id} face={{ box }} isDashed={!isFound} colour={id === current?.id ? undefined : '#fff'} />
            ))}
        </svg>
      </svg>
      {isLost && <Text size="sm">Frame {shown.frame} cannot be decoded, since the video is damaged there.</Text>}
      {shown?.frame !== wanted && motion === 'resting' && <Loader size="sm" role="progressbar" aria-label="Decoding" />}
    </div>
  );
}
