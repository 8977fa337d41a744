import { create } from 'zustand';
import type { Candidate, CaseFace, Gallery, Opinion, ReviewOutcome, Role } from '../../app/contract/index.ts';

export type Screen =
  | { kind: 'new' }
  /** With a candidate, it opens on that one. */
  | { kind: 'search'; searchId: number; candidate?: Candidate }
  | { kind: 'review' | 'timeline'; searchId: number }
  | { kind: 'gallery'; galleryId: number }
  | { kind: 'people'; personId?: number }
  | { kind: 'batch'; batchId: number };

/** Where the user is. What the workspace holds is not kept here, but asked for through queries. */
interface Workbench {
  /** The account whose place this is, or null where there are none. */
  user?: number | null;
  caseId?: number;
  screen: Screen;
  /** Shown in place of the case, which stays where it was. */
  area?: 'retraining' | 'admin' | 'rosters';
  /** The gallery of each role that new files go to and new searches look in. */
  picked: Partial<Record<Role, number>>;
  /** The face that stands for an ID photo with several, while the user is asked which is meant. */
  choosingFor?: number;
  receiptsOf?: number;
  askingOfNamesakes?: boolean;
  /** The dialog that is open for one sighting. */
  sighting?: { dialog: 'roster' | 'time' | 'video'; face: CaseFace; among?: CaseFace[] };
}

export const useWorkbench = create<Workbench>(() => ({ screen: { kind: 'new' }, picked: {} }));

export type Draft = Omit<Opinion, 'outcome'> & { outcome: ReviewOutcome | null };

/** Judgements that are begun and not saved, by search and face. They outlast a change of face or case, and a lock. */
export const useDrafts = create<Record<string, Draft | undefined>>(() => ({}));

/** A corrected face takes over what was begun on the one that it replaces. */
export function moveDraft(searchId: number, from: number, to: number): void {
  useDrafts.setState((drafts) => ({ [`${searchId} ${to}`]: drafts[`${searchId} ${from}`] }));
}

/** What a restore that ends everybody's session leaves to be read on the way back in. */
export const useNotice = create<{ lines?: string[] }>(() => ({}));

export function openCase(caseId: number | undefined): void {
  useWorkbench.setState(({ user }) => ({ user, caseId, screen: { kind: 'new' }, picked: {} }), true);
}

function startAfresh(): void {
  openCase(undefined);
  useDrafts.setState({}, true);
}

/** Somebody who unlocks the window is where they were, and anybody else starts afresh. */
export function handTo(user: number | null): void {
  const before = useWorkbench.getState().user;
  // The first account is the same person as the system user who made it.
  if (before !== user && before !== null) startAfresh();
  useWorkbench.setState({ user });
}

/** After an erasure or a restore, what was open may be gone. */
export function forgetAll(): void {
  const { area } = useWorkbench.getState();
  startAfresh();
  useWorkbench.setState({ area });
}

export function show(screen: Screen): void {
  useWorkbench.setState({ screen });
}

export function pickGallery({ role, id }: Gallery): void {
  useWorkbench.setState(({ picked }) => ({ picked: { ...picked, [role]: id } }));
}
