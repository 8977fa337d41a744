import { Alert, Button, Group, Loader, Modal, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import {
  boxAt,
  centreOf,
  frameUrl,
  type Input,
  type TakenFrame,
  type VideoName,
  type VideoSighting,
} from '../../app/contract/index.ts';
import { Marker } from '../shared/Marker.tsx';
import { act, query, queryClient, showError } from '../shared/api.ts';
import { FaceBox } from '../shared/pictures.tsx';
import { useAction } from '../shared/use-action.ts';
import { Control } from './Control.tsx';
import { pathQuery } from './Screen.tsx';
import type { Transport } from './transport.ts';

type Choice = Pick<Input<'takeFrame'>, 'at' | 'landmarks'>;

/** The button that had the focus is gone, and the keys must stay with the dialog. */
const takeFocus = (element: HTMLElement | null): void => element?.focus();

/** The faces that the detector finds in a frame, to choose from, or five points to set by hand. */
function ChooseFace({
  name,
  frame,
  onChosen,
}: {
  name: VideoName;
  frame: number;
  onChosen: (choice: Choice) => Promise<unknown>;
}) {
  const { data, error } = useQuery({
    ...query('listFacesInFrame', { ...name, frame }),
    staleTime: 'static',
    meta: { shownInPlace: true },
  });
  const [isMarking, setMarking] = useState(false);
  const { mutate: choose, isPending } = useAction({ mutationFn: onChosen, onError: showError });
  const boxes = data?.boxes.toSorted((p, q) => p[0] - q[0]) ?? [];
  if (error) return <Alert color="red">{error.message}</Alert>;
  if (!data) return <Loader size="sm" role="progressbar" aria-label="Looking for faces" />;
  const url = frameUrl(name, frame);
  if (isMarking || boxes.length === 0)
    return (
      <div ref={takeFocus} tabIndex={-1} style={{ outline: 'none' }}>
        {!isMarking && (
          <Text size="sm" mb="xs">
            The detector finds no face in this frame. Mark one by hand.
          </Text>
        )}
        <Marker still={{ ...name, image: data.image, url }} onSubmit={(landmarks) => onChosen({ landmarks })} />
      </div>
    );
  return (
    <>
      <Group gap="xs" mb="xs">
        {boxes.map((box, i) => (
          <Button
            key={box.join()}
            size="xs"
            autoFocus={i === 0}
            disabled={isPending}
            onClick={() => choose({ at: centreOf(box) })}
          >
            Take face {i + 1}
          </Button>
        ))}
        <Button size="xs" variant="default" onClick={() => setMarking(true)}>
          Mark a missed face
        </Button>
      </Group>
      <svg
        role="img"
        aria-label="The frame, with its faces numbered from the left"
        viewBox={`0 0 ${data.image.width} ${data.image.height}`}
        className="choose-face"
      >
        <image href={url} {...data.image} />
        {boxes.map((box, i) => (
          <g key={box.join()} onClick={() => choose({ at: centreOf(box) })}>
            <FaceBox face={{ box }} />
            <text x={box[0]} y={box[1]} dx="0.2em" dy="1em" fontSize={data.image.height / 25}>
              {i + 1}
            </text>
          </g>
        ))}
      </svg>
    </>
  );
}

interface Props {
  transport: Transport;
  current?: VideoSighting;
  /** The search that is open, to which the face is no news. */
  watched?: number;
  onTaken: (taken: TakenFrame) => unknown;
}

/** Takes the face that is being followed. Where there is none in the frame, it asks which is meant. */
export function TakeFrame({ transport, current, watched, onTaken }: Props) {
  const [choosingIn, setChoosingIn] = useState<number>();
  async function take(frame: number, choice: Choice): Promise<void> {
    const taken = await act('takeFrame', { ...transport.name, frame, watched, ...choice });
    setChoosingIn(taken ? undefined : frame);
    if (taken) await onTaken(taken);
  }
  function stopHere(): number {
    transport.pause();
    return transport.here;
  }
  const { mutate, isPending } = useAction({
    async mutationFn(frame: number) {
      const followed =
        current && boxAt(await queryClient.fetchQuery(pathQuery(current.id)), frame - transport.shiftOf(current.track));
      if (followed) await take(frame, { at: centreOf(followed.box) });
      else setChoosingIn(frame);
    },
    onError: showError,
  });
  return (
    <>
      <Control action="takeFrame" run={() => mutate(stopHere())} loading={isPending}>
        Take this frame
      </Control>
      <Control action="chooseInFrame" run={() => setChoosingIn(stopHere())}>
        Another face…
      </Control>
      <Modal
        opened={choosingIn !== undefined}
        onClose={() => setChoosingIn(undefined)}
        title={`Take a face of frame ${choosingIn ?? ''}`}
        fullScreen
      >
        {choosingIn !== undefined && (
          <ChooseFace name={transport.name} frame={choosingIn} onChosen={(choice) => take(choosingIn, choice)} />
        )}
      </Modal>
    </>
  );
}
