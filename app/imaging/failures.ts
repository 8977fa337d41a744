// What a decoder's error means for the user.
import { messageOf } from '../domain/shared/errors.ts';
import { MOST } from '../domain/shared/file-kinds.ts';
import type { Rejection } from '../domain/shared/receipts.ts';

export const TOO_SLOW = 'Its decoder did not finish in time';
const UNSUPPORTED =
  /not (configured|supported|implemented)|unsupported (compression|codec|image type|JPEG process|JPEG data precision)/i;
/** libtiff may take 50 MB, which a large page that is compressed in one piece exceeds. */
const OUT_OF_MEMORY = /(out of|not enough) memory|MemoryAllocationFailed|is beyond the \d+ .*byte limit/i;

function detailOf(error: unknown): string {
  return messageOf(error).split('\n')[0]!;
}

/** Whether a more lenient reading may get further. */
export function isDamage(error: unknown): boolean {
  return !UNSUPPORTED.test(messageOf(error)) && !OUT_OF_MEMORY.test(messageOf(error));
}

/** For an image that could be read in part. */
export function damageIn(error: unknown): string {
  return `It is damaged or cut off, and faces may be lost; copy it from its source again. (${detailOf(error)})`;
}

export function rejectionFor(error: unknown): Rejection {
  const detail = detailOf(error);
  if (detail === TOO_SLOW)
    return {
      status: 'refused',
      reason: `It was not read within ${MOST.decodingSeconds} seconds. Save a copy as a JPEG, or in parts.`,
    };
  if (UNSUPPORTED.test(detail))
    return { status: 'unreadable', reason: `It is saved in a rare way. Save a copy as PNG, and add that. (${detail})` };
  return OUT_OF_MEMORY.test(detail)
    ? { status: 'refused', reason: 'There is not enough memory to read it. Save a copy as a JPEG, or in parts.' }
    : { status: 'unreadable', reason: `It is damaged or cut off; copy it from its source again. (${detail})` };
}
