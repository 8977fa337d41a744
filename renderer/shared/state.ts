import { create } from 'zustand';
import type { Gallery, Role } from '../../app/contract/index.ts';

export type Screen = { kind: 'new' } | { kind: 'search'; searchId: number } | { kind: 'gallery'; galleryId: number };

/** Where the user is. What the workspace holds is not kept here, but asked for through queries. */
interface Workbench {
  caseId?: number;
  screen: Screen;
  /** Shown in place of the case, which stays where it was. */
  retraining?: boolean;
  /** The gallery of each role that new files go to and new searches look in. */
  picked: Partial<Record<Role, number>>;
  /** The face that stands for an ID photo with several, while the user is asked which is meant. */
  choosingFor?: number;
  receiptsOf?: number;
}

export const useWorkbench = create<Workbench>(() => ({ screen: { kind: 'new' }, picked: {} }));

export function openCase(caseId: number | undefined): void {
  useWorkbench.setState({ caseId, screen: { kind: 'new' }, picked: {} }, true);
}

export function show(screen: Screen): void {
  useWorkbench.setState({ screen });
}

export function pickGallery({ role, id }: Gallery): void {
  useWorkbench.setState(({ picked }) => ({ picked: { ...picked, [role]: id } }));
}
