// All that the window knows of the rest of Likeness.
import type { View } from '../domain/faces/faces.ts';
import type { Input, Method, Results } from './calls.ts';
import type { Reply } from './reply.ts';

export type { Input, Method, Results };
export * from './reply.ts';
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
export {
  baseName,
  fullName,
  offsetText,
  positionText,
  provenanceIn,
  spanIn,
  type TypedDetails,
} from '../domain/shared/origin.ts';
export { machineZone, stampText, timeIn, timesOf } from '../domain/shared/times.ts';
export * from '../domain/handover/backups.ts';
export * from '../domain/erasure/erasure.ts';
export type { Point, Size } from '../domain/faces/geometry.ts';
export { isOverdue } from '../domain/cases/records.ts';
export { nextDepth } from '../domain/search/searches.ts';
export * from '../domain/review/judgements.ts';
export type { Label, PairToLabel, Queue } from '../domain/training/pairs.ts';
export { flawOf, KINDS, type Filter, type Kind } from '../domain/faces/condition.ts';
export { codeOf, messageOf, NOT_A_MEMBER, NOT_FOUND, SIGNED_OUT } from '../domain/shared/errors.ts';
export { sameName } from '../domain/shared/names.ts';
export { OTHER_ROLE, regionOf, type Role, type View } from '../domain/faces/faces.ts';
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
export { outcomeText, rowText } from '../domain/search/outcome-wording.ts';
export * from '../domain/shared/wording.ts';
export * from '../domain/faces/wording.ts';
export * from '../domain/imports/wording.ts';
export * from '../domain/models/wording.ts';
export * from '../domain/statistics/wording.ts';
export { verificationText } from '../domain/accounts/audit.ts';
export type * from '../domain/shared/records.ts';
export type * from '../domain/imports/imports.ts';
export type * from '../domain/search/searches.ts';
export type * from '../domain/search/reviews.ts';

/** What a file dialog asks for. One dialog cannot offer both files and folders on Windows or Linux. */
export const DIALOGS = [
  'files',
  'folders',
  'people',
  'sheet',
  'roster',
  'photos',
  'models',
  'sealed',
  'report',
  'validation',
  'list',
  'log',
  'case',
  'package',
  'review',
  'backup',
] as const;
export type Dialog = (typeof DIALOGS)[number];

/** @property key as the page writes its shortcuts, in which `mod` is Ctrl or Command */
export type MenuEntry =
  'separator' | { id: string; label: string; key?: string; enabled: boolean; entries?: MenuEntry[] };
export type Menus = Record<'File' | 'Go' | 'View' | 'Help', MenuEntry[]>;

/** What the preload gives the page, as `window.likeness`. */
export interface Bridge {
  call<M extends Method>(method: M, input: Input<M>): Promise<Reply<Results[M]>>;
  /** Both give a selection to pass to a call; a dialog gives null if it is dismissed. */
  select(files: File[]): Promise<Reply<string>>;
  browse(dialog: Dialog): Promise<Reply<string | null>>;
  /** The ids of the cases that this account opened last, the latest first. */
  recentCases(opened?: number): Promise<Reply<number[]>>;
  /** Fills the menu bar. `onChoice` gets the id of the entry that is chosen. */
  showMenus(menus: Menus, onChoice: (id: string) => void): Promise<Reply<void>>;
}

export const SCHEME = 'likeness';
export const ORIGIN = `${SCHEME}://app`;

/** Besides a face's views: the whole `still` of a detection, and a track's frame by its position. */
export type PictureKind = View | 'still' | number;

/** @param id a face's, or for a `still` a detection's */
export function pictureUrl(id: number, view: PictureKind): string {
  return `${ORIGIN}/faces/${id}/${view}`;
}
