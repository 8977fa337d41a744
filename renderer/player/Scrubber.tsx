import { Group } from '@mantine/core';
import { useMemo, type PointerEvent } from 'react';
import { useStore } from 'zustand';
import { positionText, type VideoSighting } from '../../app/contract/index.ts';
import type { Transport } from './transport.ts';

/** The bar's own units. */
const WIDTH = 1000;
const NARROWEST = 3;
/** A longer video gets a second bar, of the seconds around the frame on show. */
const DETAIL = { above: 120, seconds: 30 };
/** That bar ends just before the next part begins, so that dragging to its end does not turn the page. */
const SHORT_OF_NEXT = 0.002;

/** The frames at which the part to search begins and ends, as far as they are set. */
export type Ends = Partial<Record<'first' | 'last', number>>;

interface Props {
  transport: Transport;
  sightings: VideoSighting[];
  current?: VideoSighting;
  ends: Ends;
}

function Bar({
  transport,
  sightings,
  current,
  ends,
  label,
  start,
  across,
}: Props & { label: string; start: number; across: number }) {
  const frame = useStore(transport.state, (state) => state.frame);
  const xOf = (seconds: number): number => (WIDTH * (seconds - start)) / across;
  const outlines = useMemo(() => {
    const outline = ({ track: { firstSeen, lastSeen } }: VideoSighting): string => {
      const width = Math.max(NARROWEST, (WIDTH * (lastSeen - firstSeen)) / across);
      return `M${(WIDTH * (firstSeen - start)) / across} 3h${width}v10h${-width}z`;
    };
    return { all: sightings.map(outline).join(''), current: current && outline(current) };
  }, [sightings, current, start, across]);
  function secondsAt({ currentTarget, clientX }: PointerEvent<SVGSVGElement>): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return start + across * Math.max(0, Math.min(1, (clientX - left) / width));
  }
  const xOfFrame = (each: number): number => xOf(transport.secondsOf(each));

  return (
    <svg
      className="scrubber"
      role="slider"
      tabIndex={0}
      data-shares-keys
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={transport.last}
      aria-valuenow={frame}
      aria-valuetext={`Frame ${frame}, at ${positionText(transport.secondsOf(frame), 2)}`}
      viewBox={`0 0 ${WIDTH} 16`}
      preserveAspectRatio="none"
      onPointerEnter={() => transport.prepareToScrub()}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        transport.scrubTo(secondsAt(event), across);
      }}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && transport.scrubTo(secondsAt(event), across)
      }
      onLostPointerCapture={() => transport.goTo(transport.here)}
    >
      <rect className="ground" y={3} width={WIDTH} height={10} />
      <path className="sightings" d={outlines.all} />
      <path className="current" d={outlines.current} />
      {ends.first !== undefined && <path className="mark" d={`M${xOfFrame(ends.first) + 5} 1h-5v14h5`} />}
      {ends.last !== undefined && <path className="mark" d={`M${xOfFrame(ends.last) - 5} 1h5v14h-5`} />}
      <path className="mark" d={`M${xOfFrame(frame)} 0v16`} />
    </svg>
  );
}

/** The whole video as a bar, with the times for which faces are in view. */
export function Scrubber(props: Props) {
  const { transport } = props;
  const whole = transport.secondsOf(transport.last) || 1;
  const part = useStore(transport.state, ({ frame }) => Math.floor(transport.secondsOf(frame) / DETAIL.seconds));
  const start = part * DETAIL.seconds;
  return (
    <div>
      <Bar {...props} label="The whole video" start={0} across={whole} />
      {whole > DETAIL.above && (
        <Group gap="xs" wrap="nowrap" fz="xs" c="dimmed">
          <span>{positionText(start)}</span>
          <Bar
            {...props}
            label={`These ${DETAIL.seconds} seconds`}
            start={start}
            across={DETAIL.seconds - SHORT_OF_NEXT}
          />
          <span>{positionText(start + DETAIL.seconds)}</span>
        </Group>
      )}
    </div>
  );
}
