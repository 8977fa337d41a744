import { Group, Text, TextInput } from '@mantine/core';
import { useRef } from 'react';
import { useStore } from 'zustand';
import {
  joined,
  positionText,
  spanIn,
  timeByFace,
  timesOf,
  timeText,
  type CaseFace,
} from '../../app/contract/index.ts';
import { showError } from '../shared/api.ts';
import { useKey } from '../shared/keys.ts';
import { Control } from './Control.tsx';
import { SPEEDS, type Transport } from './transport.ts';

/** Names the frame on show. @param face any of this video, for its clock offset and its case's zone */
export function Readout({ transport, face }: { transport: Transport; face?: CaseFace }) {
  const shown = useStore(transport.state, (state) => state.shown);
  const { frame = transport.here, takenAt = null } = shown ?? {};
  const text = joined([
    `Frame ${frame}`,
    `${positionText(transport.secondsOf(frame), 2)} of ${positionText(transport.secondsOf(transport.last))}`,
    timeText(
      face
        ? timesOf({ ...face, takenAt: takenAt ?? timeByFace(face, transport.secondsOf(frame)) })
        : { recordedAt: takenAt, correctedAt: null },
    ),
    face?.timeTyped && 'time typed by hand',
  ]);
  return (
    <Text role="timer" size="xs" flex="none" truncate title={text}>
      {text}
    </Text>
  );
}

function frameIn(transport: Transport, typed: string): number {
  const frame = /^\d+$/.test(typed) ? Number(typed) : transport.frameAt(spanIn({ from: typed }).start);
  if (frame > transport.last) throw new Error(`This video has the frames 0 to ${transport.last}.`);
  return frame;
}

function GoTo({ transport }: { transport: Transport }) {
  const input = useRef<HTMLInputElement>(null);
  useKey('goToFrame', () => input.current!.focus());
  function go(field: HTMLInputElement): void {
    try {
      if (field.value.trim()) transport.goTo(frameIn(transport, field.value.trim()));
      field.value = '';
      field.blur();
    } catch (error) {
      field.select();
      showError(error);
    }
  }
  return (
    <TextInput
      ref={input}
      size="xs"
      w={112}
      flex="none"
      aria-label="Go to a frame or a time"
      placeholder="Frame or 1:30"
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && go(currentTarget)}
    />
  );
}

/** What moves through the video. */
export function Controls({ transport }: { transport: Transport }) {
  const isPlaying = useStore(transport.state, ({ motion }) => motion === 'playing');
  const speed = useStore(transport.state, (state) => state.speed);
  useKey('secondBack', () => transport.skip(-1));
  useKey('secondOn', () => transport.skip(1));
  useKey('videoStart', () => transport.goTo(0));
  useKey('videoEnd', () => transport.goTo(transport.last));
  return (
    <Group gap={4}>
      <Control action="play" run={() => transport.togglePlaying()} variant="filled" w={60}>
        {isPlaying ? 'Pause' : 'Play'}
      </Control>
      <Control action="previousFrame" run={() => transport.step(-1)} isSign>
        ‹ Frame
      </Control>
      <Control action="nextFrame" run={() => transport.step(1)} isSign mr="auto">
        Frame ›
      </Control>
      <Control action="slower" run={() => transport.changeSpeed(-1)} disabled={speed === SPEEDS[0]}>
        Slower
      </Control>
      <Text size="xs" w={30} ta="center" flex="none">
        {speed < 1 ? `1/${1 / speed}` : speed}×
      </Text>
      <Control action="faster" run={() => transport.changeSpeed(1)} disabled={speed === SPEEDS.at(-1)}>
        Faster
      </Control>
      <GoTo transport={transport} />
    </Group>
  );
}
