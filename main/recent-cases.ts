// Which cases each account opened last. This is kept outside the workspace, so it holds ids and nothing else.
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron/main';
import { z } from 'zod';

const KEPT = 10;

/** Gives the ids, the latest first. @param account null where the workspace has no accounts */
export type RecentCases = (account: number | null, opened?: number) => number[];

function read(file: string): number[] {
  try {
    return z.array(z.int()).parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return [];
  }
}

export function recentCasesIn(workspace: () => string): RecentCases {
  return (account, opened) => {
    const file = join(app.getPath('userData'), 'recent-cases', `${hash('sha256', `${account} ${workspace()}`)}.json`);
    if (opened === undefined) return read(file);
    const ids = [...new Set([opened, ...read(file)])].slice(0, KEPT);
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, JSON.stringify(ids));
    return ids;
  };
}
