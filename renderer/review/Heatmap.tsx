import { Group, Text } from '@mantine/core';
import { interpolateViridis } from 'd3-scale-chromatic';
import { GRID, pictureUrl } from '../../app/contract/index.ts';

export interface Scale {
  low: number;
  high: number;
  /** From 0 to 1. */
  colour: (position: number) => string;
  format: (value: number) => string;
}

/** One scale for maps of weights that stand side by side. */
export function weightScale(cells: number[]): Scale {
  return { low: 0, high: Math.max(...cells), colour: interpolateViridis, format: (value) => value.toFixed(3) };
}

interface Props {
  label: string;
  faceId: number;
  cells: number[];
  scale: Scale;
  opacity: number;
}

/** Padded strides centre cell n on pixel 16n of the crop, which is about half a cell before its even share. */
const SHIFT = 0.47;

/** 7×7 values over the crop that the tower saw, with a legend. Cells stay square, since nothing finer is known. */
export function Heatmap({ label, faceId, cells, scale: { low, high, colour, format }, opacity }: Props) {
  const ramp = Array.from({ length: 11 }, (_, i) => colour(i / 10)).join();
  return (
    <figure aria-label={label} style={{ margin: 0, width: 'min(100%, 44vh)' }}>
      <svg viewBox={`0 0 ${GRID} ${GRID}`} className="picture" width="100%" shapeRendering="crispEdges">
        <image
          key={faceId}
          href={pictureUrl(faceId, 'aligned')}
          width={GRID}
          height={GRID}
          style={{ filter: 'grayscale(1)' }}
        />
        {cells.map((value, cell) => (
          <rect
            key={cell}
            x={(cell % GRID) - SHIFT}
            y={Math.floor(cell / GRID) - SHIFT}
            width={1}
            height={1}
            fill={colour((value - low) / (high - low))}
            opacity={opacity}
          >
            <title>{format(value)}</title>
          </rect>
        ))}
      </svg>
      <figcaption>
        <Group gap={6} wrap="nowrap" mt={6}>
          <Text size="xs">{format(low)}</Text>
          <div style={{ flex: 1, height: 8, background: `linear-gradient(to right, ${ramp})` }} />
          <Text size="xs">{format(high)}</Text>
        </Group>
        <Text size="xs" fw={600}>
          {label}
        </Text>
      </figcaption>
    </figure>
  );
}
