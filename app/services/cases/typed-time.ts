import { z } from 'zod';
import { found } from '../../domain/shared/errors.ts';
import { positionText, spanIn } from '../../domain/shared/origin.ts';
import { secondsFinder, statedTimeIn } from '../../domain/shared/times.ts';
import { defineCall } from '../shared/call.ts';
import { ID, NAME } from '../shared/fields.ts';

/**
 * Gives a time to a file that states none: what its camera's clock showed, at `position` in a video. An empty one clears it.
 * @returns the time of the file's start
 */
export const typeTime = defineCall(
  'investigate',
  { caseId: ID, sha256: z.hash('sha256'), time: NAME, position: NAME.optional() },
  (context, { caseId, sha256, time: typed, position }) => {
    const { start } = spanIn({ from: position });
    const time = typed.trim() ? statedTimeIn(typed, start) : null;
    return context.write((store, stamp, log) => {
      found(store.cases.fileName(caseId, sha256), 'file in this case');
      const stated = store.typedTimes.statedBy(sha256);
      if (stated)
        throw new Error(
          `This file states its own time, ${stated}. If its camera’s clock was wrong, give its import a clock offset.`,
        );
      if (position?.trim() && !store.faces.isVideo(sha256))
        throw new Error('This file is no video, so it has no place to give a time to.');
      const length = store.faces.lengthOf(sha256);
      if (length && start > Math.ceil(length))
        throw new Error(`This video ends at ${positionText(length)}, before that place.`);
      store.typedTimes.set(caseId, sha256, time, stamp);
      log('typed-time', { case: caseId, time: time === null ? null : secondsFinder('UTC')(time) });
      return time;
    });
  },
);
