// Plain arithmetic that makes a face readable again. It is done to a copy of the pixels around the face, and invents none.
import { count, listOf } from '../shared/wording.ts';
import type { Detection } from './faces.ts';
import type { Point } from './geometry.ts';

/** In the order in which they are done. */
export interface Repairs {
  /** The odd lines are replaced by the mean of their neighbours. */
  oneField?: true;
  /** Each value becomes `gain` · value + `offset`. */
  tones?: { gain: number; offset: number };
  /** By these factors across and down. */
  stretch?: Point;
}

/** In degrees. A head that lies over by more is said to have been turned upright. */
const LARGEST_TILT = 45;

type Repaired = Pick<Detection, 'landmarks' | 'repairs'>;

/** The landmarks as they lie in true proportions. */
export function stretchedLandmarks({ landmarks, repairs }: Repaired): Point[] {
  const [across, down] = repairs?.stretch ?? [1, 1];
  return landmarks.map(([x, y]) => [across * x, down * y]);
}

/** In degrees clockwise. */
export function tiltOf(face: Repaired): number {
  const [left, right] = stretchedLandmarks(face);
  return (Math.atan2(right![1] - left![1], right![0] - left![0]) * 180) / Math.PI;
}

/** Each thing done to a face, with how. */
function stepsOf(face: Repaired): [done: string, how: string][] {
  const { oneField, tones, stretch } = face.repairs ?? {};
  const tilt = Math.round(Math.abs(tiltOf(face)));
  const steps: [string, string][] = [];
  if (oneField) steps.push(['deinterlaced', '(even lines kept)']);
  if (tones)
    steps.push([
      'brightened',
      `(each value times ${tones.gain}, ${tones.offset < 0 ? 'less' : 'plus'} ${Math.abs(tones.offset)})`,
    ]);
  if (stretch) steps.push(['stretched', `to ${Math.max(...stretch)} times its ${stretch[0] > 1 ? 'width' : 'height'}`]);
  if (tilt > LARGEST_TILT) steps.push(['turned upright', `by ${tilt}°`]);
  return steps;
}

/** Empty for a face that is searched as it is. */
export function repairsText(face: Repaired): string {
  const steps = stepsOf(face).map((step) => step.join(' '));
  return steps.length > 0 ? `Corrected: ${listOf(steps)}` : '';
}

/** For a file's receipt. */
export function repairsNote(faces: readonly Repaired[]): string | undefined {
  const done = Map.groupBy(faces.flatMap(stepsOf), ([what]) => what);
  if (done.size === 0) return undefined;
  const parts = [...done].map(([what, steps]) =>
    steps.length === 1 ? `1 face was ${steps[0]!.join(' ')}` : `${count(steps.length, 'face')} were ${what}`,
  );
  return `For searching, ${listOf(parts)}. The original is unchanged.`;
}
