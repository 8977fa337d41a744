// The state of a face in its image, which decides what its scores mean. None of it says anything of the person.
import { boundOf } from '../shared/times.ts';
import { eyeDistance, type Detection } from './faces.ts';
import { distance, type Point } from './geometry.ts';

export const COVERINGS = ['clear', 'mask', 'sunglasses', 'both'] as const;
export type Covering = (typeof COVERINGS)[number];

/** What the aligned crop shows. */
export interface Appearance {
  covering: Covering;
  /** From 0 to 1: how much of the crop's contrast a further blur would take away. */
  sharpness: number;
}

export interface Condition extends Appearance {
  /** In the original's pixels. */
  eyeDistance: number;
  /** About how many degrees the head is turned to either side. */
  turn: number;
  /** The model cannot read it, so its covering is not known either. Only a calibrated model tells. */
  unreadable?: boolean;
  /** Of an ID photo, its score against itself upside down: what its picture alone gives, with no likeness of the face. */
  upsideDown?: number | null;
}

/** Below `poor` a face is rated among the small and blurred ones, and below `unsuitable` it never stands out. */
export const LIMITS = {
  sharpness: { poor: 0.4, unsuitable: 0.2 },
  eyeDistance: { poor: 16, unsuitable: 7 },
  turn: { frontal: 25, unsuitable: 75 },
};

/** How far the tip of the nose stands before the eyes, as a share of the distance between them. */
const NOSE_DEPTH = 0.5;

export function turnOf([left, right, nose, first, second]: readonly Point[]): number {
  const middle = (p: Point, q: Point): Point => [(p[0] + q[0]) / 2, (p[1] + q[1]) / 2];
  const eyes = middle(left!, right!);
  const mouth = middle(first!, second!);
  const aside = (mouth[0] - eyes[0]) * (nose![1] - eyes[1]) - (mouth[1] - eyes[1]) * (nose![0] - eyes[0]);
  return (Math.atan2(Math.abs(aside), NOSE_DEPTH * distance(left!, right!) * distance(eyes, mouth)) * 180) / Math.PI;
}

export function conditionOf(face: Pick<Detection, 'landmarks'>, appearance: Appearance): Condition {
  return { ...appearance, eyeDistance: eyeDistance(face), turn: turnOf(face.landmarks) };
}

/** Why a face is too poor to compare, if it is. */
export function flawOf({ covering, sharpness, eyeDistance: eyes, turn, unreadable }: Condition): string | undefined {
  if (covering === 'both' && !unreadable) return 'eyes and mouth are both covered';
  if (turn > LIMITS.turn.unsuitable) return 'turned too far';
  if (eyes < LIMITS.eyeDistance.unsuitable) return 'too small';
  if (sharpness < LIMITS.sharpness.unsuitable) return 'too blurred';
  return unreadable ? 'the model cannot read this picture of it' : undefined;
}

/** For programs. A defect that makes a face unreadable often passes for a mask or sunglasses. */
export function reported({ covering, sharpness, eyeDistance: eyes, turn, unreadable = false }: Condition) {
  return { covering: unreadable ? 'unknown' : covering, sharpness, eyeDistance: eyes, turn, unreadable } as const;
}

/** The kinds of face that a calibration measures apart. `poor` is small or blurred, whatever covers it. */
export const KINDS = ['clear', 'mask', 'sunglasses', 'poor'] as const;
export type Kind = (typeof KINDS)[number];

/** The quality groups that a search's faces fall into. Each shows for itself what chance looks like. */
export const QUALITY_GROUPS = [...KINDS, 'unsuitable'] as const;
export type QualityGroup = (typeof QUALITY_GROUPS)[number];

export function qualityGroupOf(condition: Condition): QualityGroup {
  const { covering, sharpness, eyeDistance: eyes } = condition;
  if (covering === 'both' || flawOf(condition)) return 'unsuitable';
  return sharpness < LIMITS.sharpness.poor || eyes < LIMITS.eyeDistance.poor ? 'poor' : covering;
}

export function poorestOf(groups: QualityGroup[]): QualityGroup | undefined {
  return QUALITY_GROUPS.findLast((group) => groups.includes(group));
}

/** Which candidates to show. It changes no rank and no rate. */
export interface Filter {
  covering?: Covering;
  minEyeDistance?: number;
  sharp?: boolean;
  frontal?: boolean;
  suitable?: boolean;
  standingOut?: boolean;
  fresh?: boolean;
  exhibit?: string;
  camera?: string;
  /** Both ends count, as far as they are spelt out. A face whose time or frame is not known does not pass. */
  recordedFrom?: string;
  recordedTo?: string;
  correctedFrom?: string;
  correctedTo?: string;
  frameFrom?: number;
  frameTo?: number;
  /** One row for each person, with their best face. */
  grouped?: boolean;
}

/** Fails for a range that nothing could lie in. */
export function checkRanges(
  { recordedFrom, recordedTo, correctedFrom, correctedTo, frameFrom = 0, frameTo = Infinity }: Filter,
  zone: string,
): void {
  const isEmpty = (from?: string, to?: string): boolean =>
    Boolean(from && to && boundOf(from, 'first', zone).instant > boundOf(to, 'last', zone).instant);
  if (isEmpty(recordedFrom, recordedTo) || isEmpty(correctedFrom, correctedTo) || frameFrom > frameTo)
    throw new Error('A range of times or frames must not end before it begins.');
}
