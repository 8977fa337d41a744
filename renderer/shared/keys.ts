import { useHotkeys, type HotkeyItem } from '@mantine/hooks';
import { createContext, use, useEffect, useEffectEvent } from 'react';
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
  notes: ['N', 'Notes; Esc or Tab leaves them'],
  save: ['mod+Enter', 'Save the judgement; 1 to 4 choose its outcome'],
  nextToJudge: ['U', 'Next face that is not judged'],
  video: ['P', 'The candidate’s video, or back'],
  play: ['space', 'Play or pause'],
  previousFrame: ['ArrowLeft', 'Previous frame'],
  nextFrame: ['ArrowRight', 'Next frame'],
  secondBack: ['shift+ArrowLeft', 'A second back'],
  secondOn: ['shift+ArrowRight', 'A second on'],
  videoStart: ['Home', 'First frame'],
  videoEnd: ['End', 'Last frame'],
  goToFrame: ['G', 'Go to a frame or a time'],
  slower: ['Q', 'Play slower'],
  faster: ['W', 'Play faster'],
  previousSighting: ['PageUp', 'Previous sighting'],
  nextSighting: ['PageDown', 'Next sighting'],
  bestFrame: ['B', 'The sighting’s best frame'],
  magnify: ['M', 'Magnify the face, or show the whole frame'],
  boxes: ['R', 'Hide or show the boxes'],
  nextStream: ['C', 'The video’s next stream'],
  takeFrame: ['F', 'Take this frame for the comparison'],
  chooseInFrame: ['shift+F', 'Take or mark another face of this frame'],
  spanStart: ['I', 'Begin the span here'],
  spanEnd: ['O', 'End the span here'],
  searchSpan: ['E', 'Search every frame of the span, or of 10 seconds'],
  cancelSpan: ['shift+E', 'Cancel that search'],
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
  (
    [
      'next',
      'previous',
      'zoomIn',
      'zoomOut',
      'nextFeature',
      'previousFeature',
      'previousFrame',
      'nextFrame',
      'secondBack',
      'secondOn',
    ] as const
  ).map((action) => KEYS[action][0]),
);

const MOD = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';

/** A key as it is written for the user. */
export function keyText(key: string): string {
  return key
    .replace('mod', MOD)
    .replace('shift', 'Shift')
    .replace(/^space/, 'Space')
    .replace('Arrow', '');
}

const PRESSED_BY: Record<string, string> = { Enter: ', button', space: ', button, [type=checkbox]' };

/** What keeps a key for itself while it has the focus. */
function ownersOf(key: string): string {
  if (/^(mod|F\d)/.test(key)) return '[role=dialog]';
  const slider = /Arrow|Home|End|Page/.test(key) ? '[role=slider]:not([data-shares-keys]), ' : '';
  return `[role=dialog], ${slider}select, textarea, input:not([type=radio], [type=checkbox])${PRESSED_BY[key] ?? ''}`;
}

/** The element that keys belong to. A dialog lets those of what is inside it through. */
export const KeysHome = createContext<Element | null>(null);

export function useKeys(bindings: (readonly [key: string, run: () => unknown])[]): void {
  const home = use(KeysHome);
  const guarded = (key: string, run: () => unknown) => (event: KeyboardEvent) => {
    // By now Escape may have closed a dialog, and taken the target out of it.
    const path = event.composedPath().filter((each) => each instanceof Element);
    const owner = path.find((each) => each.matches(ownersOf(key)));
    if (owner && !owner.contains(home)) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.has(key)) void run();
  };
  useHotkeys(
    bindings.flatMap(([key, run]): HotkeyItem[] => [
      [key, guarded(key, run), { preventDefault: false }],
      // Where the layout types another script, a key counts by its place.
      [
        key.replace(/^\d$/, 'Digit$&'),
        (event) => /^\P{ASCII}/u.test(event.key) && guarded(key, run)(event),
        { preventDefault: false, usePhysicalKeys: true },
      ],
    ]),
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
