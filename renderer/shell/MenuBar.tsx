// What the system's menu bar offers. These components draw nothing in the page.
import { useEffect, useEffectEvent } from 'react';
import { unwrap, type Case, type MenuEntry, type Menus } from '../../app/contract/index.ts';
import { useMay, useSession } from '../accounts/session.ts';
import { useCases } from '../cases/recent.ts';
import { KEYS, useOffered, type Action } from '../shared/keys.ts';
import { useWhereabouts } from '../shared/place.ts';
import { openCase } from '../shared/state.ts';
import { leavePlace } from './ChoosePlace.tsx';
import { saveDiagnostics } from './Failure.tsx';

const caseEntry = ({ id, name }: Case) => ({ id: `case ${id}`, label: name, enabled: true });

function menusOf(offered: Action[], recent: Case[], mayMove: boolean): Menus {
  const entries = (...actions: Action[]): MenuEntry[] =>
    actions.map((id) => ({ id, key: KEYS[id][0], label: KEYS[id][1], enabled: offered.includes(id) }));
  return {
    File: [
      ...entries('cases'),
      { id: 'recent', label: 'Recent cases', enabled: recent.length > 0, entries: recent.map(caseEntry) },
      'separator',
      ...entries('newSearch', 'searchAll', 'newGallery', 'rename'),
      'separator',
      ...entries('addId', 'addStills', 'addFolder', 'cancel', 'undoImport'),
      'separator',
      ...entries('lock'),
      { id: 'place', label: 'Choose where to work…', enabled: mayMove },
    ],
    View: entries('theme'),
    Go: entries('people', 'timeline', 'rosters', 'receipts', 'retraining', 'system'),
    Help: [...entries('help'), { id: 'diagnostics', label: 'Save diagnostics…', enabled: true }],
  };
}

const OWN_CHOICES: Record<string, () => Promise<void>> = { diagnostics: saveDiagnostics, place: leavePlace };

function useMenus(offered: Action[], recent: Case[], onChoice: (id: string) => void): void {
  const menus = menusOf(offered, recent, useWhereabouts().data?.isFixed === false);
  const choose = useEffectEvent(onChoice);
  // Replacing the bar closes a menu that is open, so it is done only for a change.
  const contents = JSON.stringify(menus);
  useEffect(
    () =>
      void unwrap(
        window.likeness.showMenus(JSON.parse(contents), (id) =>
          OWN_CHOICES[id] ? void OWN_CHOICES[id]() : choose(id),
        ),
      ),
    [contents],
  );
}

/** Shows no case's name while nobody is signed in. */
export function SignedOutMenuBar() {
  useMenus([], [], () => {});
  return null;
}

export function MenuBar() {
  const recent = useCases()?.recent ?? [];
  const possible: Partial<Record<Action, boolean>> = {
    retraining: useMay('administer'),
    cancel: useMay('investigate'),
    undoImport: useMay('investigate'),
    newSearch: useMay('investigate'),
    lock: Boolean(useSession()?.actor?.id),
  };
  const offers = useOffered().filter(({ action }) => possible[action] ?? true);
  const offered = offers.map(({ action }) => action);
  useMenus(offered, recent, (id) => {
    // A dialog keeps the keys to itself, and so it does the menus.
    if (document.querySelector('[role=dialog]')) return;
    for (const each of recent) if (caseEntry(each).id === id) openCase(each.id);
    for (const { action, run } of offers) if (action === id) void run();
  });
  return null;
}
