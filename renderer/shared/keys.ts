import { useHotkeys } from '@mantine/hooks';
import { useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';

/** Every shortcut, as the help lists them. `mod` is Ctrl, or Command on a Mac. */
export const KEYS = {
  cases: ['mod+K', 'Open or create a case'],
  newSearch: ['mod+N', 'New search'],
  addId: ['mod+I', 'Add ID photos'],
  addStills: ['mod+O', 'Add stills'],
  addFolder: ['mod+shift+O', 'Add a folder of stills'],
  newGallery: ['mod+G', 'New gallery'],
  people: ['mod+shift+P', 'People in the footage'],
  searchAll: ['mod+shift+N', 'Search for all subjects of the gallery'],
  timeline: ['T', 'Timeline of the subject, or back'],
  rosters: ['mod+shift+S', 'Standing rosters, or back from them'],
  rename: ['F2', 'Rename the gallery'],
  receipts: ['mod+J', 'Receipts of the latest import'],
  undoImport: ['mod+U', 'Undo the latest import'],
  cancel: ['mod+.', 'Cancel running imports'],
  next: ['ArrowDown', 'Next candidate'],
  previous: ['ArrowUp', 'Previous candidate'],
  open: ['Enter', 'Open the candidate'],
  heatmaps: ['H', 'Heatmaps, or back'],
  zoomIn: ['Z', 'Zoom in on both faces'],
  zoomOut: ['X', 'Zoom out'],
  nextFeature: ['J', 'Next feature; S, D and V mark it'],
  previousFeature: ['K', 'Previous feature'],
  clearFeature: ['Backspace', 'Clear the feature’s mark'],
  notes: ['N', 'Notes; Tab leaves them'],
  save: ['mod+Enter', 'Save the judgement; 1 to 4 choose its outcome'],
  nextToJudge: ['U', 'Next face that is not judged'],
  back: ['Escape', 'Back to the list'],
  retraining: ['mod+shift+R', 'Retraining, or back from it'],
  system: ['mod+,', 'Models and system'],
  lock: ['mod+L', 'Sign out'],
  theme: ['mod+shift+L', 'Light or dark'],
  help: ['F1', 'Keys'],
} as const;

export type Action = keyof typeof KEYS;

/** These only move the view, so they go on while their key is held down. */
const REPEATING = new Set<string>(
  (['next', 'previous', 'zoomIn', 'zoomOut', 'nextFeature', 'previousFeature'] as const).map(
    (action) => KEYS[action][0],
  ),
);

/** What keeps a key for itself while it has the focus. */
function ownersOf(key: string): string {
  if (/^(mod|F\d)/.test(key)) return '[role=dialog]';
  return `[role=dialog], [role=slider], select, textarea, input:not([type=radio], [type=checkbox])${key === 'Enter' ? ', button' : ''}`;
}

export function useKeys(bindings: (readonly [key: string, run: () => unknown])[]): void {
  const guarded = (key: string, run: () => unknown) => (event: KeyboardEvent) => {
    if (event.target instanceof Element && event.target.closest(ownersOf(key))) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.has(key)) void run();
  };
  useHotkeys(
    bindings.map(([key, run]) => [key, guarded(key, run), { preventDefault: false }]),
    [],
  );
}

/** The actions that what is on screen answers to, for the menu bar. */
export const useOffered = create<{ action: Action; run: () => unknown }[]>(() => []);

export function useKey(action: Action, run: () => unknown): void {
  useKeys([[KEYS[action][0], run]]);
  const runLatest = useEffectEvent(run);
  useEffect(() => {
    const offer = { action, run: () => runLatest() };
    useOffered.setState((offers) => [...offers, offer], true);
    return () => useOffered.setState((offers) => offers.filter((each) => each !== offer), true);
  }, [action]);
}
