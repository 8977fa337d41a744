import { LIMITS, type Condition, type Covering, type reported } from './condition.ts';

export const COVERING_TEXTS: Record<Covering, string> = {
  clear: 'Clear',
  mask: 'Mask',
  sunglasses: 'Sunglasses',
  both: 'Mask and sunglasses',
};

export function conditionText(condition: Condition | ReturnType<typeof reported> | null): string {
  if (!condition) return 'Condition not known';
  const { covering, eyeDistance, sharpness, turn, unreadable } = condition;
  if (unreadable || covering === 'unknown')
    return `Not readable by the model, eyes ${Math.round(eyeDistance)} px apart`;
  const pose = turn <= LIMITS.turn.frontal ? 'frontal' : `turned about ${5 * Math.round(turn / 5)}°`;
  const detail = sharpness >= LIMITS.sharpness.poor ? 'sharp' : 'blurred';
  return `${COVERING_TEXTS[covering]}, eyes ${Math.round(eyeDistance)} px apart, ${detail}, ${pose}`;
}
