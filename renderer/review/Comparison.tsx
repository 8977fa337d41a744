// Two faces side by side, never blended or wiped, which makes different people look alike.
import { Button, Checkbox, Group, Slider, Text, Title } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';
import {
  baseName,
  conditionText,
  handlingText,
  joined,
  stretchedLandmarks,
  UNADJUSTED,
  type Adjustment,
  type Face,
  type Role,
} from '../../app/contract/index.ts';
import { RegionImage } from '../shared/RegionImage.tsx';
import { call } from '../shared/api.ts';
import { useKey } from '../shared/keys.ts';
import { useViewport, type Viewport } from '../shared/use-viewport.ts';
import { sideWords, type Pair } from './SideBySide.tsx';

/** In a frontal face, the distance between the eyes as a share of that from them to the mouth. */
const FRONTAL = 0.865;

/** Puts the middle of the eyes at the origin, levels them, and makes their distance, as if seen from the front, 1. */
function levelling(face: Face): string {
  const landmarks = stretchedLandmarks(face);
  const stretch = face.repairs?.stretch ?? [1, 1];
  const [[leftX, leftY] = [0, 0], [rightX, rightY] = [0, 0], , first = [0, 0], second = [0, 0]] = landmarks;
  const x = (leftX + rightX) / 2;
  const y = (leftY + rightY) / 2;
  const toMouth = Math.hypot((first[0] + second[0]) / 2 - x, (first[1] + second[1]) / 2 - y);
  const size = Math.max(Math.hypot(rightX - leftX, rightY - leftY), FRONTAL * toMouth);
  return `scale(${1 / size}) rotate(${(-Math.atan2(rightY - leftY, rightX - leftX) * 180) / Math.PI}) translate(${-x} ${-y}) scale(${stretch.join(' ')})`;
}

const SLIDERS = [
  { name: 'brightness', label: 'Brightness', min: 0.25, max: 4, step: 0.05 },
  { name: 'contrast', label: 'Contrast', min: 0.25, max: 4, step: 0.05 },
  { name: 'rotation', label: 'Rotation', min: -180, max: 180, step: 1 },
] as const;

interface PaneProps {
  of: Role;
  pair: Pair;
  viewport: Viewport;
  smooth: boolean;
  onAdjusted: (settings: Adjustment) => void;
  children: ReactNode;
}

function Pane({ of: role, pair, viewport, smooth, onAdjusted, children }: PaneProps) {
  const face = pair[role];
  const [settings, setSettings] = useState(UNADJUSTED);
  const { brightness, contrast, rotation, mirrored } = settings;
  const [original, showOriginal] = useState(false);
  const shown = original ? { ...face, repairs: undefined } : face;
  const words = sideWords(pair, role);
  const about = joined([original ? 'As recorded' : handlingText(face), conditionText(face.condition)]);
  function settle(changes: Partial<Adjustment>): void {
    setSettings({ ...settings, ...changes });
    onAdjusted({ ...settings, ...changes });
  }

  return (
    <section aria-label={words.Face}>
      <Title order={2} size="h6" lineClamp={1} title={face.file}>
        {words.Face}{' '}
        <Text span size="xs" c="dimmed">
          {baseName(face.file)}
        </Text>
      </Title>
      <svg
        role="img"
        aria-label={`The face in the ${words.picture}`}
        className="stage"
        viewBox="-2.4 -2.5 4.8 5.8"
        {...viewport.handlers}
      >
        <g transform={`${viewport.transform} rotate(${rotation}) scale(${mirrored ? -1 : 1} 1) ${levelling(shown)}`}>
          <RegionImage
            face={shown}
            filter={`brightness(${brightness}) contrast(${contrast})`}
            imageRendering={smooth ? 'auto' : 'pixelated'}
          />
        </g>
      </svg>
      <Text size="xs" truncate title={about}>
        {about}
      </Text>
      <Group gap="xs" wrap="nowrap" grow>
        {SLIDERS.map(({ name, label, ...range }) => (
          <div key={name}>
            <Text size="xs" c="dimmed">
              {label} {settings[name]}
            </Text>
            <Slider
              size="xs"
              label={null}
              thumbLabel={`${label} of the ${words.face}`}
              {...range}
              value={settings[name]}
              onChange={(value) => setSettings({ ...settings, [name]: value })}
              onChangeEnd={(value) => settle({ [name]: value })}
            />
          </div>
        ))}
      </Group>
      <Group gap="xs" mt={4} style={{ alignSelf: 'start' }}>
        <Checkbox size="xs" label="Mirror" checked={mirrored} onChange={() => settle({ mirrored: !mirrored })} />
        {face.repairs && (
          <Checkbox size="xs" label="Original" checked={original} onChange={() => showOriginal(!original)} />
        )}
        <Button
          variant="default"
          size="compact-xs"
          disabled={settings === UNADJUSTED}
          onClick={() => (settle(UNADJUSTED), setSettings(UNADJUSTED))}
        >
          Reset
        </Button>
        {children}
      </Group>
    </section>
  );
}

interface Props {
  searchId: number;
  /** The candidate's. */
  faceId: number;
  pair: Pair;
  /** More controls for each side. */
  tools?: Partial<Record<Role, ReactNode>>;
}

/** Opening it and each adjustment are logged. Give it the candidate as its key. */
export function Comparison({ searchId, faceId, pair, tools }: Props) {
  const viewport = useViewport();
  const [smooth, setSmooth] = useState(true);
  useEffect(() => void call('viewCandidate', { searchId, faceId }), [searchId, faceId]);
  useKey('zoomIn', () => viewport.zoomBy(1.4));
  useKey('zoomOut', () => viewport.zoomBy(1 / 1.4));

  return (
    <div className="column" style={{ gap: 8, padding: 'var(--mantine-spacing-sm)' }}>
      <div className="panes">
        {(['id', 'spot'] as const).map((role) => (
          <Pane
            key={`${role} ${pair[role].id}`}
            of={role}
            pair={pair}
            {...{ viewport, smooth }}
            onAdjusted={(settings) => void call('adjust', { searchId, faceId, role, settings })}
          >
            {tools?.[role]}
          </Pane>
        ))}
      </div>
      <Group gap="xs" wrap="nowrap">
        <Checkbox size="xs" flex="none" label="Smoothing" checked={smooth} onChange={() => setSmooth(!smooth)} />
        <Button variant="default" size="compact-xs" flex="none" onClick={viewport.reset}>
          Fit
        </Button>
        <Text size="xs" c="dimmed" truncate>
          Scroll to zoom and drag to pan, both at once. Adjustments are logged, and never touch the originals.
        </Text>
      </Group>
    </div>
  );
}
