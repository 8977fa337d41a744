import { SCHEMA } from '../../domain/shared/schema.ts';
import casesAndSearches from './001-cases-and-searches.ts';
import conditionsAndRetraining from './002-conditions-and-retraining.ts';
import reviewAndAccountability from './003-review-and-accountability.ts';
import evidence from './004-evidence.ts';
import largeGalleries from './005-large-galleries.ts';
import wideCodeBlocks from './006-wide-code-blocks.ts';
import nothingLost from './007-nothing-lost.ts';
import honestLeads from './008-honest-leads.ts';
import jobs from './009-jobs.ts';
import seats from './010-seats.ts';
import videoFrames from './011-video-frames.ts';
import investigations from './012-investigations.ts';

/** A database's `user_version` is the number of these that it has had. Add to the end; never edit a released one. */
export const MIGRATIONS = [
  casesAndSearches,
  conditionsAndRetraining,
  reviewAndAccountability,
  evidence,
  largeGalleries,
  wideCodeBlocks,
  nothingLost,
  honestLeads,
  jobs,
  seats,
  videoFrames,
  investigations,
] as const satisfies { length: typeof SCHEMA };
