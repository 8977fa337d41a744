import { optionalName } from './names.ts';
import { offsetIn, offsetText, type Provenance, type TypedDetails } from './origin.ts';
import { offsetBetween, statedTimeIn } from './times.ts';

/** The clock offset is given either as such, or as what the camera's clock showed at a known time. */
export function provenanceIn({
  exhibit = '',
  camera = '',
  clockOffset = '',
  clockShowed = '',
  trueTime = '',
}: TypedDetails): Provenance {
  const names = { exhibit: optionalName(exhibit), camera: optionalName(camera) };
  const offset = offsetIn(clockOffset);
  if (!clockShowed.trim() && !trueTime.trim())
    return { ...names, clockOffset: offset, clockShowed: null, trueTime: null };
  if (!clockShowed.trim() || !trueTime.trim())
    throw new Error('A clock check needs both times: what the camera’s clock showed, and what time it was then.');
  const checked = offsetBetween(clockShowed, trueTime);
  if (offset !== null && offset !== checked)
    throw new Error(
      `These two times give a clock offset of ${offsetText(checked)}, not ${clockOffset}. Give either the times or the offset.`,
    );
  return { ...names, clockOffset: checked, clockShowed: statedTimeIn(clockShowed), trueTime: statedTimeIn(trueTime) };
}
