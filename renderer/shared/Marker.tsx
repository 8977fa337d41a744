import { SegmentedControl, Text } from '@mantine/core';
import { useRef, useState } from 'react';
import { pictureUrl, regionOf, type Face, type Point, type Size } from '../../app/contract/index.ts';
import { Form } from './Form.tsx';
import { RegionImage } from './RegionImage.tsx';
import { pointIn, useViewport } from './use-viewport.ts';

const POINTS = ['Eye on the left', 'Eye on the right', 'Tip of the nose', 'Mouth, left corner', 'Mouth, right corner'];
/** A press that moves further than this pans the picture. */
const CLICK_PIXELS = 4;

interface Props {
  /** With a face's id, the page or frame that it is on. With a `url`, a frame that is not stored. */
  still: { id?: number; url?: string; detectionId: number; image: Size };
  /** The face to correct. Without one, a new face is marked anywhere in the still. */
  face?: Face;
  onSubmit: (landmarks: Point[]) => Promise<unknown>;
}

/** Sets a face's five landmarks by hand. It fills its dialog, so that no score is in sight. */
export function Marker({ still: { id, url, detectionId, image }, face, onSubmit }: Props) {
  const [points, setPoints] = useState<(Point | undefined)[]>(face?.landmarks ?? POINTS.map(() => undefined));
  const [next, setNext] = useState(0);
  const pressed = useRef<Point>([0, 0]);
  const viewport = useViewport();
  const frame = face ? regionOf(face) : [0, 0, image.width, image.height];
  const radius = Math.max(frame[2], frame[3]) / 130 / viewport.zoom;

  async function submit(): Promise<unknown> {
    if (points.includes(undefined))
      throw new Error('Mark all five points. Where one is hidden, mark where it would be.');
    return onSubmit(points.filter((point) => point !== undefined));
  }

  return (
    <Form action="Search with these points" onSubmit={submit}>
      <SegmentedControl
        size="xs"
        value={String(next)}
        onChange={(value) => setNext(Number(value))}
        data={POINTS.map((label, i) => ({ label: `${i + 1} ${label}`, value: String(i) }))}
      />
      <svg
        role="img"
        aria-label="The picture to mark"
        className="stage"
        style={{ flex: 'none', height: 'calc(100vh - 230px)', cursor: 'crosshair' }}
        viewBox={frame.join(' ')}
        {...viewport.handlers}
      >
        <g
          transform={viewport.transform}
          onPointerDown={({ clientX, clientY }) => (pressed.current = [clientX, clientY])}
          onClick={(event) => {
            if (Math.hypot(event.clientX - pressed.current[0], event.clientY - pressed.current[1]) > CLICK_PIXELS)
              return;
            setPoints(points.with(next, pointIn(event.currentTarget, event)));
            setNext((next + 1) % POINTS.length);
          }}
        >
          {face ? (
            <RegionImage face={face} />
          ) : (
            <image
              href={url ?? (id ? pictureUrl(id, 'original') : pictureUrl(detectionId, 'still'))}
              {...image}
              preserveAspectRatio="none"
            />
          )}
          {points.map(
            (point, i) =>
              point && (
                <g
                  key={POINTS[i]}
                  transform={`translate(${point.join(' ')}) scale(${radius})`}
                  fill="#ffe14d"
                  stroke="#000"
                  strokeWidth={0.3}
                  paintOrder="stroke"
                >
                  <circle r={0.7} />
                  <text x={1.2} y={-1} fontSize={3}>
                    {i + 1}
                  </text>
                </g>
              ),
          )}
        </g>
      </svg>
      <Text size="xs" c="dimmed">
        Click each point; left and right are the picture’s. Scroll to zoom and drag to pan.{' '}
        {face ? 'The corrected face takes this one’s place' : 'The marked face joins the gallery'}, until you take that
        back. The report says so.
      </Text>
    </Form>
  );
}
