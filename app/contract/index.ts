// All that the window knows of the rest of Likeness.

export type { Input, Method, Results } from './calls.ts';
export * from './bridge.ts';
export * from '../domain/shared/reply.ts';
export * from '../domain/jobs/jobs.ts';
export * from '../domain/models/activity.ts';
export type * from '../domain/cases/records.ts';
export type * from '../domain/models/system.ts';
export {
  ACCOUNT_ROLES,
  may,
  SHORTEST_SECRET,
  type Account,
  type AccountRole,
  type Permission,
} from '../domain/accounts/access.ts';
export { baseName, fullName, offsetText, positionText, spanIn, type TypedDetails } from '../domain/shared/origin.ts';
export { provenanceIn } from '../domain/shared/provenance.ts';
export { bestTimeOf, machineZone, shownAt, stampText, timeIn, timesOf } from '../domain/shared/times.ts';
export * from '../domain/handover/backups.ts';
export * from '../domain/erasure/erasure.ts';
export type { Point, Size } from '../domain/faces/geometry.ts';
export { isOverdue } from '../domain/cases/records.ts';
export { isOfRoster, nextDepth } from '../domain/search/searches.ts';
export * from '../domain/review/judgements.ts';
export type { Label, PairToLabel, Queue } from '../domain/training/pairs.ts';
export { checkRanges, flawOf, KINDS, type Filter, type Kind } from '../domain/faces/condition.ts';
export type { ServerAddress } from '../domain/shared/seats.ts';
export type { Seen } from '../domain/shared/edits.ts';
export {
  CANCELLED,
  codeOf,
  CONFLICT,
  isOutOfReach,
  messageOf,
  NOT_A_MEMBER,
  NOT_FOUND,
  SIGNED_OUT,
} from '../domain/shared/errors.ts';
export { keysOf } from '../domain/shared/keyed.ts';
export { nameKey, sameName } from '../domain/shared/names.ts';
export { OTHER_ROLE, regionOf, type Role } from '../domain/faces/faces.ts';
export { GRID, kindOf, offerFor, type Use } from '../domain/models/models.ts';
export { chartOf, type Plot } from '../domain/shared/plots.ts';
export { RECEIPT_STATUSES, statusText, type ReceiptStatus } from '../domain/shared/receipts.ts';
export {
  PRESET_NAMES,
  type Preset,
  type Retraining,
  type RetrainingOutcome,
  type RetrainingProgress,
} from '../domain/training/retraining.ts';
export { stretchedLandmarks } from '../domain/faces/repairs.ts';
export { validationLines, validationTables } from '../domain/models/validation-wording.ts';
export * from '../domain/training/retraining-wording.ts';
export * from '../domain/cases/wording.ts';
export { outcomeText, rowText, scopeText, soughtText } from '../domain/search/outcome-wording.ts';
export * from '../domain/shared/wording.ts';
export * from '../domain/faces/wording.ts';
export * from '../domain/imports/wording.ts';
export * from '../domain/models/wording.ts';
export * from '../domain/statistics/wording.ts';
export { ACTIONS, verificationText } from '../domain/accounts/audit.ts';
export type * from '../domain/shared/records.ts';
export type * from '../domain/imports/imports.ts';
export type * from '../domain/search/searches.ts';
export type * from '../domain/search/reviews.ts';

export * from '../domain/player/frames.ts';

export * from '../domain/people/people.ts';
export * from '../domain/rosters/changes.ts';
export * from '../domain/rosters/standing.ts';
export * from '../domain/search/batches.ts';
export * from '../domain/search/timeline.ts';
export { utcToday } from '../domain/review/usage.ts';
export { isSheetName } from '../domain/shared/file-kinds.ts';

export { STANDS_OUT_BELOW } from '../domain/statistics/error-rates.ts';
