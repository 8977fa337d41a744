import { setTimeout } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { codeOf } from '../../domain/shared/errors.ts';
import { sameName } from '../../domain/shared/names.ts';
import { MIGRATIONS } from '../migrations/index.ts';

/** How long to wait for another process that is writing. */
const WAIT_MS = 30_000;

/** Without `fullfsync`, macOS leaves a commit in the drive's cache. */
const SETTINGS = [
  'synchronous = FULL',
  'fullfsync = ON',
  'foreign_keys = ON',
  'secure_delete = ON',
  'cache_size = -64000',
];

/** SQLite compiles a join again for every new value of a bare parameter. A unary plus changes no value, and stops that. */
function withOnePlan(sql: string): string {
  return sql.replaceAll(/'[^']*'|\?|@\w+/g, (token) => (token.startsWith("'") ? token : `+${token}`));
}

export function isBusy(error: unknown): boolean {
  return codeOf(error) === 'SQLITE_BUSY';
}

/** One connection, with each statement prepared once. */
export class Database {
  readonly path: string;
  readonly #connection: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement<unknown[], any>>();
  readonly #transaction: Sqlite.Transaction<(work: () => any) => any>;

  constructor(path: string, migrations: readonly string[] = MIGRATIONS) {
    this.path = path;
    this.#connection = new Sqlite(path, { timeout: WAIT_MS });
    this.#transaction = this.#connection.transaction((work) => work());
    try {
      this.#useWriteAheadLog();
      for (const setting of SETTINGS) this.#connection.pragma(setting);
      // NOCASE folds only A to Z.
      this.#connection.function('same_name', { deterministic: true }, (first: string, second: string) =>
        Number(sameName(first, second)),
      );
      this.#migrate(migrations);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** When two processes create one database, SQLite refuses one of them this change at once, without the usual wait. */
  #useWriteAheadLog(): void {
    for (const deadline = Date.now() + WAIT_MS; ;) {
      try {
        return void this.#connection.pragma('journal_mode = WAL');
      } catch (error) {
        if (!isBusy(error) || Date.now() > deadline) throw error;
      }
    }
  }

  #migrate(migrations: readonly string[]): void {
    const version = (): number => Number(this.#connection.pragma('user_version', { simple: true }));
    if (version() > migrations.length) throw new Error('It was saved by a newer Likeness. Update Likeness to open it.');
    while (version() < migrations.length) {
      this.write(() => {
        // Read again under the lock: another process may have got here first.
        const done = version();
        if (done < migrations.length) this.#connection.exec(`${migrations[done]}; PRAGMA user_version = ${done + 1}`);
      });
    }
  }

  #prepare<Row>(sql: string): Sqlite.Statement<unknown[], Row> {
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.#connection.prepare(withOnePlan(sql)));
    return this.#statements.get(sql)!;
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#prepare<Row>(sql).all(...parameters);
  }

  each<Row>(sql: string, ...parameters: unknown[]): IterableIterator<Row> {
    return this.#prepare<Row>(sql).iterate(...parameters);
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.#prepare<Row>(sql).get(...parameters);
  }

  /** Runs a statement, and gives the id of the row that it inserted, if any. */
  run(sql: string, ...parameters: unknown[]): number {
    return Number(this.#prepare(sql).run(...parameters).lastInsertRowid);
  }

  read<T>(work: () => T): T {
    return this.#transaction.deferred(work);
  }

  /** Takes the write lock at once, so that a second process waits its turn instead of failing midway. */
  write<T>(work: () => T): T {
    return this.#transaction.immediate(work);
  }

  /** The same, but it fails with SQLITE_BUSY where it would have to wait, so that the thread stays free. */
  writeIfFree<T>(work: () => T): T {
    this.#connection.pragma('busy_timeout = 0');
    try {
      return this.write(work);
    } finally {
      this.#connection.pragma(`busy_timeout = ${WAIT_MS}`);
    }
  }

  /** Answers once no other connection is writing, however long that takes. */
  async whenFree(): Promise<void> {
    for (;;) {
      await setTimeout(10);
      try {
        return this.writeIfFree(() => {});
      } catch (error) {
        if (!isBusy(error)) throw error;
      }
    }
  }

  /** A copy as of one moment. */
  async copyTo(path: string): Promise<void> {
    for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await setTimeout(50)) {
      const copied = await this.#connection.backup(path, { progress: ({ totalPages }) => totalPages });
      // While either side is locked, better-sqlite3 reports a finished copy of no pages.
      if (copied.totalPages > 0) return;
    }
    throw new Error('Another program keeps writing to the workspace, so nothing was copied. Close it, and try again.');
  }

  /** @param work sees the other database as `other`. Foreign keys are not checked meanwhile, so that tables can be swapped. */
  withAttached<T>(path: string, work: () => T): T {
    this.run('ATTACH ? AS other', path);
    this.#connection.pragma('foreign_keys = OFF');
    try {
      return work();
    } finally {
      this.#connection.pragma('foreign_keys = ON');
      this.run('DETACH other');
    }
  }

  /** Rewrites every page and empties the log, so that nothing deleted is left in either. */
  compact(): void {
    this.#connection.exec('VACUUM');
    if (this.#connection.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) !== 0) {
      throw new Error(
        'Another program is reading the workspace. What was erased leaves its log when it is next opened.',
      );
    }
  }

  close(): void {
    this.#connection.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
