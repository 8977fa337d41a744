// Which cases each account opened last. This is kept outside the workspace, so it holds ids and nothing else.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { preference } from './preferences.ts';

const KEPT = 10;

/** Gives the ids, the latest first. @param account null where the workspace has no accounts */
export type RecentCases = (account: number | null, opened?: number) => number[];

export function recentCasesIn(workspace: () => string): RecentCases {
  return (account, opened) => {
    const kept = preference(`recent-cases/${hash('sha256', `${account} ${workspace()}`)}`, z.array(z.int()));
    const before = kept.read() ?? [];
    if (opened === undefined) return before;
    const ids = [...new Set([opened, ...before])].slice(0, KEPT);
    kept.write(ids);
    return ids;
  };
}
