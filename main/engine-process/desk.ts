import type { Sealing } from '../../app/domain/accounts/access.ts';
import type { Installation } from '../../app/domain/models/system.ts';
import type { Selection } from '../../app/services/imports/jobs.ts';
import type { InstallWatcher } from '../../app/services/models/install.ts';
import type { Run } from '../../app/services/workbench.ts';

/** What a call's handler works with. */
export interface Desk {
  /** Acts for whoever is signed in to the window. */
  run: Run;
  fetch: InstallWatcher['fetch'];
  /** The files that the user picked. A selection is good for one call. */
  take: (selection: string) => Selection;
  /** The same, but it stays good for the next call. */
  peek: Desk['take'];
  /** What long calls tell the calls that watch them. */
  underWay: {
    installation: Installation;
    installing?: AbortController;
    shareOfPairs: number;
    validation?: { share: number; stop: AbortController };
  };
}

export function pathOf({ take }: Desk, selection: string): string {
  return take(selection).paths[0]!;
}

export function sealingOf(desk: Desk, { selection, passphrase }: Record<'selection' | 'passphrase', string>): Sealing {
  return { passphrase, path: pathOf(desk, selection) };
}

/** For a call that only reads what is under way. */
export function forAdmin<T>({ run }: Desk, value: T): T {
  run((context) => context.permit('administer'));
  return value;
}
