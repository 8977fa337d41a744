// All that the window knows of the rest of Likeness.
import type { View } from '../domain/faces.ts';
import type { Input, Method, Results } from './calls.ts';
import type { Reply } from './reply.ts';

export type { Input, Method, Results };
export * from './reply.ts';
export type * from '../domain/records.ts';
export type * from '../domain/system.ts';
export {
  ACCOUNT_ROLES,
  may,
  SHORTEST_SECRET,
  type Account,
  type AccountRole,
  type Permission,
} from '../domain/access.ts';
export {
  baseName,
  fullName,
  offsetText,
  positionText,
  provenanceIn,
  spanIn,
  type TypedDetails,
} from '../domain/origin.ts';
export { machineZone, stampText, timeIn, timesOf } from '../domain/times.ts';
export * from '../domain/backups.ts';
export * from '../domain/erasure.ts';
export type { Point, Size } from '../domain/geometry.ts';
export { isOverdue, nextDepth } from '../domain/records.ts';
export * from '../domain/review.ts';
export type { Label, PairToLabel, Queue } from '../domain/pairs.ts';
export { flawOf, KINDS, type Filter, type Kind } from '../domain/condition.ts';
export { codeOf, messageOf, NOT_A_MEMBER, NOT_FOUND, SIGNED_OUT } from '../domain/errors.ts';
export { sameName } from '../domain/names.ts';
export { OTHER_ROLE, regionOf, type Role, type View } from '../domain/faces.ts';
export { GRID, kindOf, offerFor, type Use } from '../domain/models.ts';
export { chartOf, type Plot } from '../domain/plots.ts';
export { RECEIPT_STATUSES, statusText, type ReceiptStatus } from '../domain/receipts.ts';
export {
  PRESET_NAMES,
  type Preset,
  type Retraining,
  type RetrainingOutcome,
  type RetrainingProgress,
} from '../domain/retraining.ts';
export { stretchedLandmarks } from '../domain/repairs.ts';
export { validationLines, validationTables } from '../domain/validation-wording.ts';
export * from '../domain/retraining-wording.ts';
export * from '../domain/evidence-wording.ts';
export { outcomeText } from '../domain/outcome-wording.ts';
export * from '../domain/wording.ts';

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
