import { Alert, Button, Group, Text } from '@mantine/core';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import {
  count,
  positionText,
  spanResultText,
  takenText,
  type CaseFace,
  type OpenVideo,
  type VideoName,
  type VideoSighting,
} from '../../app/contract/index.ts';
import { Control } from './Control.tsx';
import { Controls, Readout } from './Controls.tsx';
import { Screen } from './Screen.tsx';
import { Scrubber, type Ends } from './Scrubber.tsx';
import { SearchSpan } from './SearchSpan.tsx';
import { TakeFrame } from './TakeFrame.tsx';
import { Transport } from './transport.ts';

/** The longer side of the frames that are fetched: more only where the window can show it. */
function sideForWindow(): number {
  return window.innerWidth * window.devicePixelRatio > 2000 ? 1920 : 1280;
}

export interface Extras {
  /** The search that is open, to which a taken face is no news. */
  watched?: number;
  /** Gets the face of a frame that has been taken. */
  onTaken?: (face: CaseFace) => unknown;
}

interface Props extends Extras {
  name: VideoName;
  video: OpenVideo;
  /** It opens at this one's best frame, if that is in this stream. */
  face?: CaseFace;
  /** All that the case has in this stream. */
  all: VideoSighting[];
  /** The faces to jump between, if not all. */
  chosen?: number[];
  /** More controls. */
  children?: ReactNode;
}

function sightingText(sightings: VideoSighting[], current?: VideoSighting): string {
  if (!current) return sightings.length > 0 ? count(sightings.length, 'sighting') : 'No face was found here';
  const { firstSeen, lastSeen } = current.track;
  const when =
    firstSeen === lastSeen
      ? `at ${positionText(firstSeen, 2)}`
      : `${positionText(firstSeen, 1)} to ${positionText(lastSeen, 1)}`;
  return `Sighting ${sightings.indexOf(current) + 1} of ${sightings.length.toLocaleString('en')}, ${when}`;
}

/** One stream of a video. Give it the stream as its key. */
export function StreamPlayer({ name, video, face, all, chosen, watched, onTaken, children }: Props) {
  const [transport] = useState(() => new Transport(name, video, sideForWindow()));
  const error = useStore(transport.state, (state) => state.error);
  /** Another face to open at outdates it. */
  const [jumped, setJumped] = useState<{ from?: number; to: number }>();
  const [added, setAdded] = useState<number[]>([]);
  const [ends, setEnds] = useState<Ends>({});
  const [isMagnified, setMagnified] = useState(false);
  const [showsBoxes, setShowsBoxes] = useState(true);
  const [news, setNews] = useState('');

  const own = useMemo(
    () => (face?.track?.stream === name.stream ? { ...face, track: face.track } : undefined),
    [face, name.stream],
  );
  const sightings = useMemo(() => {
    const wanted = chosen && new Set([...chosen, ...added]);
    const others = all.filter(({ id }) => id !== own?.id && (wanted?.has(id) ?? true));
    return [...others, ...(own ? [own] : [])].toSorted((p, q) => p.track.firstSeen - q.track.firstSeen || p.id - q.id);
  }, [all, chosen, added, own]);
  const currentId = jumped && jumped.from === face?.id ? jumped.to : face?.id;
  const current = sightings.find(({ id }) => id === currentId);

  function jumpTo({ id, track }: VideoSighting): void {
    setJumped({ from: face?.id, to: id });
    transport.goTo(transport.bestFrameOf(track));
  }
  const opensAt = own ? transport.bestFrameOf(own.track) : 0;
  useEffect(() => transport.goTo(opensAt), [transport, opensAt]);
  useEffect(() => () => transport.close(), [transport]);

  /** From within the current sighting it goes down the list, and from elsewhere by time. */
  function jump(by: 1 | -1): void {
    const frame = transport.here;
    const hasBegun = ({ track }: VideoSighting): boolean => track.firstFrame + transport.shiftOf(track) <= frame;
    const goesOn = ({ track }: VideoSighting): boolean => track.lastFrame + transport.shiftOf(track) >= frame;
    const isWithin = current && hasBegun(current) && goesOn(current);
    const byTime = by > 0 ? sightings.find(goesOn) : sightings.findLast(hasBegun);
    const next = isWithin ? sightings[sightings.indexOf(current) + by] : byTime;
    if (next) jumpTo(next);
  }

  return (
    <>
      <Screen {...{ transport, sightings, current, isMagnified, showsBoxes }} />
      {error && (
        <Alert color="red" p="xs" flex="none">
          {error.message}{' '}
          <Button variant="default" size="compact-xs" onClick={() => transport.goTo(transport.here)}>
            Try again
          </Button>
        </Alert>
      )}
      <Readout {...{ transport, face }} />
      <Scrubber {...{ transport, sightings, current, ends }} />
      <Controls transport={transport} />
      <Group gap={4}>
        <Control action="previousSighting" run={() => jump(-1)} disabled={sightings.length === 0} isSign>
          ‹
        </Control>
        <Control action="nextSighting" run={() => jump(1)} disabled={sightings.length === 0} isSign>
          ›
        </Control>
        <Text size="xs" flex="1 0 auto" px={4}>
          {sightingText(sightings, current)}
        </Text>
        <Control action="bestFrame" run={() => current && jumpTo(current)} disabled={!current}>
          Best frame
        </Control>
        <Control action="magnify" run={() => setMagnified(!isMagnified)} isPressed={isMagnified} disabled={!current}>
          Magnify
        </Control>
        <Control action="boxes" run={() => setShowsBoxes(!showsBoxes)} isPressed={showsBoxes}>
          Boxes
        </Control>
        {children}
      </Group>
      <Group gap={4}>
        <TakeFrame
          {...{ transport, current, watched }}
          onTaken={(taken) => {
            setAdded((ids) => [...ids, taken.face.id]);
            setNews(takenText(taken));
            return onTaken?.(taken.face);
          }}
        />
        <SearchSpan
          {...{ transport, ends }}
          onEnds={(moved) => (setEnds(moved), setNews(''))}
          onSearched={(result) => {
            setAdded((ids) => [...ids, ...result.added]);
            setNews(spanResultText(result));
          }}
        />
      </Group>
      <Text aria-live="polite" size="xs">
        {news ||
          (video.isRenumbered &&
            'This video is damaged, and its import counted its frames otherwise. Sightings are found by their times.')}
      </Text>
    </>
  );
}
