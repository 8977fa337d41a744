// What passes between the page and the main process.
import type { View } from '../domain/faces/faces.ts';
import type { Activity } from '../domain/models/activity.ts';
import type { VideoName } from '../domain/player/frames.ts';
import type { Reply } from '../domain/shared/reply.ts';
import type { ServerAddress } from '../domain/shared/seats.ts';
import type { Input, Method, Results } from './calls.ts';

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
  'usage',
  'case',
  'package',
  'review',
  'backup',
  'diagnostics',
] as const;
export type Dialog = (typeof DIALOGS)[number];

/** @property key as the page writes its shortcuts, in which `mod` is Ctrl or Command */
export type MenuEntry =
  'separator' | { id: string; label: string; key?: string; enabled: boolean; entries?: MenuEntry[] };
export type Menus = Record<'File' | 'Go' | 'View' | 'Help', MenuEntry[]>;

/** Where the window works: on this computer's workspace, or on a unit's server. */
export type Place = 'here' | ServerAddress;

export interface Whereabouts {
  /** Null until the user has chosen. */
  place: Place | null;
  /** The one that the user has just left. */
  left: Place | null;
  /** The server that was last in use, whose fingerprint a new one is held against. */
  lastServer: ServerAddress | null;
  /** An option or a variable has named the place, so the window offers no other. */
  isFixed: boolean;
}

/** What the preload gives the page, as `window.likeness`. */
export interface Bridge {
  call<M extends Method>(method: M, input: Input<M>): Promise<Reply<Results[M]>>;
  /** `onActivity` gets the engine's activity now, and after each change. */
  watch(onActivity: (activity: Activity) => void): Promise<Reply<void>>;
  /** Both give a handle to pass to a call; a dialog gives null if it is dismissed. */
  select(files: File[]): Promise<Reply<string>>;
  browse(dialog: Dialog): Promise<Reply<string | null>>;
  /** The ids of the cases that this account opened last, the latest first. */
  recentCases(opened?: number): Promise<Reply<number[]>>;
  /** Notes a fault of the page in the diagnostic log, which keeps no message. */
  logFailure(failure: Record<'name' | 'message' | 'stack', string>): Promise<Reply<void>>;
  /** Asks where to save them. It gives false if the dialog is dismissed. */
  saveDiagnostics(): Promise<Reply<boolean>>;
  whereabouts(): Promise<Reply<Whereabouts>>;
  /** Leaves the place, so that another can be chosen. This and `moveTo` load the page again. */
  leavePlace(): Promise<Reply<void>>;
  /** These two work only while no place is chosen. */
  askServer(typed: string): Promise<Reply<ServerAddress>>;
  moveTo(place: Place): Promise<Reply<void>>;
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

/** A video's frame with every pixel as it would be stored. */
export function frameUrl({ caseId, detectionId, stream }: VideoName, frame: number): string {
  return `${ORIGIN}/frames/${caseId}/${detectionId}/${stream}/${frame}`;
}
