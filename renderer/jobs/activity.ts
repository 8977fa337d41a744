// Keeps the window up to date with what the engine sends: its jobs, the session, and that the workspace has changed.
import { create } from 'zustand';
import { isExclusive, screenStateOf, unwrap, type Activity, type Job, type Method } from '../../app/contract/index.ts';
import { queryClient, refresh } from '../shared/api.ts';
import { reloadFailedPictures } from '../shared/failed-pictures.ts';
import { useWorkbench } from '../shared/state.ts';

/** Reading everything again is followed by a pause, so that the cores are left to the job that changes things. */
const PAUSE = { timesTheWork: 8, leastMs: 250, mostMs: 1000 };

export const useActivity = create<Partial<Activity>>(() => ({}));

const NONE: Job[] = [];

export function useJobs(): Job[] {
  return useActivity((activity) => activity.jobs ?? NONE);
}

let isRefreshing = false;
let isBehind = false;

async function refreshSoon(): Promise<void> {
  isBehind = true;
  if (isRefreshing) return;
  isRefreshing = true;
  while (isBehind) {
    isBehind = false;
    const began = performance.now();
    await refresh();
    const pause = Math.min(PAUSE.mostMs, Math.max(PAUSE.leastMs, PAUSE.timesTheWork * (performance.now() - began)));
    await new Promise((resume) => setTimeout(resume, pause));
  }
  isRefreshing = false;
}

function follow(now: Activity): void {
  const before = useActivity.getState();
  const differs = (part: (activity: Partial<Activity>) => unknown): boolean =>
    JSON.stringify(part(now)) !== JSON.stringify(part(before));
  const readAgain = (...methods: Method[]): void =>
    methods.forEach((method) => void queryClient.invalidateQueries({ queryKey: [method] }));
  useActivity.setState(now, true);
  if (now.lost) return;
  if (before.lost) reloadFailedPictures();
  // Whatever failed meanwhile is read again.
  if (before.lost || !before.session)
    void queryClient.invalidateQueries({ predicate: ({ state }) => state.status === 'error' });
  if (differs(({ session }) => session)) readAgain('whoAmI');
  if (differs(({ gpu }) => gpu)) readAgain('deviceAtWork');
  if (differs(({ jobs }) => jobs)) readAgain('listImports', 'listRetrainings');
  // Halfway through an erasure or a restore, the screen that asked for it would lose what it shows.
  if (!now.session.actor || now.jobs.some(({ kind }) => isExclusive(kind))) return;
  const { caseId, area } = useWorkbench.getState();
  if (differs((activity) => screenStateOf(activity, area ? undefined : caseId))) void refreshSoon();
}

export function followEngine(): void {
  void unwrap(window.likeness.watch(follow));
}
