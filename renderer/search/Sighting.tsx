// What can be done with one face in the footage, wherever it is shown.
import { Button, Group, Menu, Modal, Text, TextInput, type ButtonProps } from '@mantine/core';
import { baseName, joined, placeText, positionText, type CaseFace } from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { useCase } from '../cases/current.ts';
import { Player } from '../player/Player.tsx';
import { Form } from '../shared/Form.tsx';
import { act } from '../shared/api.ts';
import { FaceBox, Original, Picture } from '../shared/pictures.tsx';
import { show, useWorkbench } from '../shared/state.ts';
import { ChooseRoster, useSearchableRosters } from '../standing/ChooseRoster.tsx';
import { searchFootage } from './start.ts';

type Opened = NonNullable<ReturnType<typeof useWorkbench.getState>['sighting']>;

/** @param among the sightings that a video's player jumps between */
export function openSighting(dialog: Opened['dialog'], face: CaseFace, among?: CaseFace[]): void {
  useWorkbench.setState({ sighting: { dialog, face, among } });
}

function close(): void {
  useWorkbench.setState({ sighting: undefined });
}

export function canBeGivenTime({ takenAt, timeTyped }: CaseFace): boolean {
  return takenAt === null || timeTyped !== null;
}

export function SightingMenu({ face, children, ...look }: { face: CaseFace } & ButtonProps) {
  const { picked } = useCase();
  const investigator = useMay('investigate');
  const hasRosters = useSearchableRosters().length > 0;
  if (!investigator && !face.track) return null;
  return (
    <Menu position="bottom-end" transitionProps={{ duration: 0 }} withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <Button
          variant="default"
          size="compact-xs"
          aria-label={
            children ? undefined : `Actions for the face in ${joined([baseName(face.file), placeText(face)])}`
          }
          {...look}
        >
          {children ?? '⋯'}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {investigator && (
          <Menu.Item onClick={() => void searchFootage(picked.spot.id, { faceId: face.id })}>
            Search the other footage
          </Menu.Item>
        )}
        {investigator && hasRosters && (
          <Menu.Item onClick={() => openSighting('roster', face)}>Search a standing roster…</Menu.Item>
        )}
        {face.track && <Menu.Item onClick={() => openSighting('video', face)}>Play its video</Menu.Item>}
        {investigator && canBeGivenTime(face) && (
          <Menu.Item onClick={() => openSighting('time', face)}>Give it a time…</Menu.Item>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}

function TypeTime({ face }: { face: CaseFace }) {
  const { caseId } = useCase();
  const { sha256, track, takenAt, zone } = face;
  return (
    <Form
      action="Save"
      onSubmit={({ text }) =>
        act('typeTime', { caseId, sha256, time: text('time'), position: text('position') }).then(close)
      }
    >
      <Original face={face} height="34vh">
        <FaceBox face={face} />
      </Original>
      <Text size="sm" className="path">
        {baseName(face.file)} states no time. Type what its camera’s clock showed, in {zone}. Its import’s clock offset
        is added to that, and the report says that you typed it.
      </Text>
      <Group grow>
        <TextInput
          name="time"
          label="Its clock showed"
          placeholder="2030-01-31 14:05:09"
          defaultValue={takenAt ?? ''}
          data-autofocus
        />
        {track && (
          <TextInput name="position" label="At this place in the video" defaultValue={positionText(track.seconds)} />
        )}
      </Group>
    </Form>
  );
}

function SearchRoster({ face }: { face: CaseFace }) {
  const { caseId } = useCase();
  return (
    <Group align="start" wrap="nowrap">
      <Picture face={face} view="portrait" size={180} alt="The face to search for" />
      <div className="column">
        <ChooseRoster
          action="Search"
          hint="The search is logged, and belongs to this case."
          onSubmit={async (choice) => {
            show({ kind: 'search', searchId: await act('searchRoster', { caseId, faceId: face.id, ...choice }) });
            close();
          }}
        />
      </div>
    </Group>
  );
}

const TITLES = { roster: 'Search a standing roster', time: 'Give it a time', video: 'Video' };

export function SightingDialog() {
  const { dialog, face, among } = useWorkbench((state) => state.sighting) ?? {};
  return (
    <Modal
      opened={face !== undefined}
      onClose={close}
      title={dialog && TITLES[dialog]}
      size="xl"
      fullScreen={dialog === 'video'}
    >
      {face && dialog === 'roster' && <SearchRoster face={face} />}
      {face && dialog === 'time' && <TypeTime face={face} />}
      {face && dialog === 'video' && <Player face={face} sightings={among} />}
    </Modal>
  );
}
