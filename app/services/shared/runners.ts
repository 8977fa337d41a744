// Long work is stored with the name of its runner, so that any process can tell whether it is still under way.
import { randomUUID } from 'node:crypto';
import { isRunning } from '../../store/shared/processes.ts';
import type { Store } from '../../store/workspace.ts';

const own = new Set<string>();

export function isAlive(runner: string | null): boolean {
  if (runner === null) return false;
  return Number.parseInt(runner) === process.pid ? own.has(runner) : isRunning(runner);
}

/** A name that is alive until it is ended. */
export function newRunner(): { name: string; end: () => void } {
  const name = `${process.pid} ${randomUUID()}`;
  own.add(name);
  return { name, end: () => void own.delete(name) };
}

export function requireQuiet(store: Store): void {
  if (store.erasure.runners().some(isAlive))
    throw new Error('An import or a retraining is running. Wait for it to end, or stop it.');
}
