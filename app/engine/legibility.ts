// Whether a network can read a face at all. It sends all that it cannot read to much the same place, whatever the defect, so
// strangers who share one would score as one person. There its output is short, and hardly changes when the crop is upside down.
import type { Condition } from '../domain/faces/condition.ts';
import { norm, scoreOf, unit } from '../domain/faces/embeddings.ts';
import type { Checks } from '../domain/models/models.ts';
import { upsideDown, type Pixels } from '../imaging/pixels.ts';
import type { Reading, Tower } from './tower.ts';

/** As shares of the usual length. Between them, the look upside down decides. */
const LENGTH = { sure: 0.75, least: 0.43 };
/** No negative of a face gave a longer output than this, so only a shorter one is tried with its tones reversed. */
const LONGEST_NEGATIVE = 0.85;
/** What the score upside down takes off the length. */
const UPSIDE_DOWN_WEIGHT = 0.5;

export async function legibilityOf(
  tower: Tower,
  crop: Pixels,
  { firstLook, byBase }: Reading,
  { usualLength, alwaysUpsideDown }: Checks,
): Promise<Pick<Condition, 'unreadable' | 'upsideDown'>> {
  const isSure = (output: Float32Array): boolean => norm(output) >= LENGTH.sure * usualLength;
  if (isSure(firstLook) && !alwaysUpsideDown) return { unreadable: false };
  // Distillation teaches directions alone, and evens out the lengths.
  const output = byBase ? firstLook : await tower.baseLook(crop);
  const length = norm(output) / usualLength;
  if (!alwaysUpsideDown && (isSure(output) || length < LENGTH.least)) return { unreadable: !isSure(output) };
  const score = scoreOf(unit(output), unit(await tower.baseLook(upsideDown(crop))));
  const rest = length - UPSIDE_DOWN_WEIGHT * Math.max(0, score);
  if (!alwaysUpsideDown) return { unreadable: rest < LENGTH.least };
  // A negative passes the other signs, but reads better with its tones reversed. With no ID photo like it, it misleads nobody.
  const reversed = { ...crop, data: crop.data.map((level) => 255 - level) };
  const isNegative = length < LONGEST_NEGATIVE && norm(await tower.baseLook(reversed)) > norm(output);
  return { unreadable: isNegative || (!isSure(output) && rest < LENGTH.least), upsideDown: score };
}
