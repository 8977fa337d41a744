// A lease shows that some work is still under way. It is a lock on an empty file, so the system ends it with the process that
// holds it: unlike a process id it never passes to another program, and unlike a timer it outlasts a sleeping laptop.
import { randomUUID } from 'node:crypto';
import { chmodSync, globSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { codeOf } from '../../domain/shared/errors.ts';
import { makeFolder, modesIn } from '../../formats/files/files.ts';
import { NAMES, OWN_FILES } from '../../formats/files/workspace-layout.ts';

/** A file is made a moment before it is locked, so a younger one may be about to be held. */
const ABANDONED_AFTER_MS = 60_000;

export interface Lease extends Disposable {
  name: string;
}

/** Those of this thread, which need no look at their files. */
const own = new Set<string>();

export class Leases {
  readonly #folder: string;

  constructor(workspace: string) {
    this.#folder = join(workspace, NAMES.leases);
  }

  take(): Lease {
    const name = randomUUID();
    const path = join(this.#folder, name);
    makeFolder(this.#folder);
    writeFileSync(path, '');
    chmodSync(path, modesIn(this.#folder).file);
    // Node has no file locks, and SQLite has them on every system.
    const lock = new Sqlite(path).exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    own.add(name);
    return {
      name,
      [Symbol.dispose]() {
        own.delete(name);
        lock.close();
        rmSync(path, { force: true });
      },
    };
  }

  isHeld(name: string): boolean {
    if (own.has(name)) return true;
    let probe;
    try {
      probe = new Sqlite(join(this.#folder, name), { readonly: true, timeout: 0 });
      probe.pragma('schema_version');
      return false;
    } catch (error) {
      return codeOf(error) === 'SQLITE_BUSY';
    } finally {
      probe?.close();
    }
  }

  /** Removes the files of processes that were killed. */
  clear(): void {
    for (const name of globSync(OWN_FILES.leases, { cwd: this.#folder })) {
      const path = join(this.#folder, name);
      const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity);
      if (age > ABANDONED_AFTER_MS && !this.isHeld(name)) rmSync(path, { force: true });
    }
  }
}
