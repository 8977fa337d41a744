import { hash } from 'node:crypto';
import type { AuditEntry, AuditFilter, LogSummary, NamedEntry, Verification } from '../../domain/accounts/audit.ts';
import { found } from '../../domain/shared/errors.ts';
import { keysOf } from '../../domain/shared/keyed.ts';
import type { Page } from '../../domain/shared/records.ts';
import type { Database } from '../shared/database.ts';

const AT_ONCE = 5000;

function hashOf(before: string, { number, at, actor, action, ids }: Omit<AuditEntry, 'hash'>): string {
  return hash('sha256', JSON.stringify([before, number, at, actor, action, ids]));
}

/** What a log that lies beside the workspace's own is known by. The restore's entry holds it, which ties the two. */
export function logIdOf(head: string): number {
  return Number.parseInt(head.split(':')[1]!.slice(0, 12), 16);
}

/** @param schema `main`, or `other` for an attached database */
export function namedEntriesSql(schema: string): string {
  return `SELECT audit.*, name FROM ${schema}.audit LEFT JOIN ${schema}.accounts ON accounts.id = actor AND actor NOT LIKE 'os%'`;
}

/**
 * Whether an entry's numbers stand for what has them today. A restore may have given them to another workspace's cases,
 * so before the last one that holds only for a case whose creation this log has.
 * @param caseId as SQL
 */
function isStillSql(caseId: string): string {
  return `(number > (SELECT coalesce(max(number), 0) FROM audit WHERE action = 'restore') OR ${caseId} IN (
    SELECT cases.id FROM audit AS made JOIN cases ON (cases.id, created_at) = (made.ids ->> 'case', made.at) WHERE made.action = 'case'))`;
}

const SEARCHES = 'searches JOIN galleries ON galleries.id = gallery_id';
const IMPORTS = 'imports JOIN galleries ON galleries.id = gallery_id';

/** Many entries name only a search or an import. */
const CASE_OF = `coalesce(ids ->> 'case',
  (SELECT case_id FROM ${SEARCHES} WHERE searches.id = ids ->> 'search' AND action != 'roster-access'),
  (SELECT case_id FROM ${IMPORTS} WHERE imports.id = ids ->> 'import'))`;

/** What was done with a search that has since been erased still belongs to the case in which it was started. */
const IN_CASE = `(${CASE_OF} = @caseId OR action != 'roster-access' AND ids ->> 'search' IN (
  SELECT ids ->> 'search' FROM audit WHERE action = 'search' AND ids ->> 'case' = @caseId)) AND ${isStillSql('@caseId')}`;

const CONDITIONS: Record<keyof AuditFilter, string> = {
  caseId: IN_CASE,
  person: 'same_name(coalesce(name, actor), @person)',
  action: 'action = @action',
  from: 'at >= @from',
  to: 'substr(at, 1, 10) <= @to',
};

function whereSql(filter: AuditFilter): string {
  const used = keysOf(CONDITIONS).filter((key) => filter[key] !== undefined);
  return used.length > 0 ? `WHERE ${used.map((key) => CONDITIONS[key]).join(' AND ')}` : '';
}

/** One chain of entries: the workspace's own or, by its id, another. */
function chain(db: Database, id?: number) {
  const rows = `(${id === undefined ? namedEntriesSql('main') : 'SELECT number, at, actor, action, ids, hash, name FROM other_logs WHERE log = @id'})`;
  const last = () => db.get<AuditEntry>(`SELECT * FROM ${rows} ORDER BY number DESC LIMIT 1`, { id });

  function head(): string | null {
    const entry = last();
    return entry ? `${entry.number}:${entry.hash}` : null;
  }

  function* all(): Generator<NamedEntry> {
    const after = (number: number) =>
      db.all<NamedEntry>(`SELECT * FROM ${rows} WHERE number > @number ORDER BY number LIMIT ${AT_ONCE}`, {
        id,
        number,
      });
    for (let some = after(-Infinity); some.length > 0; some = after(some.at(-1)!.number)) yield* some;
  }

  return {
    last,
    head,
    all,

    count: (filter: AuditFilter = {}) =>
      db.get<{ entries: number }>(`SELECT count(*) AS entries FROM ${rows} ${whereSql(filter)}`, { id, ...filter })!
        .entries,

    holds: (known: string) =>
      db.get(`SELECT 1 FROM ${rows} WHERE number = @number AND number || ':' || hash = @known`, {
        id,
        known,
        number: Number.parseInt(known),
      }) !== undefined,

    /** The newest first. */
    list: (page: Page, filter: AuditFilter = {}) =>
      db.all<NamedEntry>(`SELECT * FROM ${rows} ${whereSql(filter)} ORDER BY number DESC LIMIT @limit OFFSET @offset`, {
        id,
        ...page,
        ...filter,
      }),

    /** @param length how many entries it is known to have had */
    firstFault(length: number): Verification['fault'] {
      let before = { number: 0, hash: '' };
      for (const entry of all()) {
        const number = before.number + 1;
        if (entry.number !== number) return { number, problem: 'is missing' };
        if (entry.hash !== hashOf(before.hash, entry)) return { number, problem: 'was altered' };
        before = entry;
      }
      return length > before.number ? { number: before.number + 1, problem: 'is missing: the end was cut off' } : null;
    },
  };
}

export const auditRepository = (db: Database) => {
  const own = chain(db);
  /** SQLite remembers the highest number that it gave out, even when that row is gone. */
  const issued = () => db.get<{ seq: number }>("SELECT seq FROM main.sqlite_sequence WHERE name = 'audit'")?.seq ?? 0;
  const others = () =>
    db
      .all<{ log: number }>('SELECT log FROM other_logs GROUP BY log ORDER BY max(at), log')
      .map(({ log }) => chain(db, log));
  const summaryOf = (log: typeof own): LogSummary => ({ entries: log.count(), head: log.head() });

  function withAction(action: AuditEntry['action'], after = 0): AuditEntry[] {
    return db.all<AuditEntry>('SELECT * FROM audit WHERE action = ? AND number > ? ORDER BY number', action, after);
  }

  /** @param known a head from a report, which one of the logs must still hold */
  function firstFault(known?: string): Verification['fault'] {
    const beside = others();
    const sought = known && ![own, ...beside].some((log) => log.holds(known)) ? Number.parseInt(known) : 0;
    const fault = own.firstFault(Math.max(issued(), sought));
    if (sought && (!fault || fault.number > sought))
      return { number: sought, problem: 'differs from the given head, so the log was rewritten at or before it' };
    if (fault) return fault;

    for (const [i, log] of beside.entries()) {
      const inOther = log.firstFault(0);
      if (inOther) return { ...inOther, log: i + 1 };
    }
    const present = [undefined, ...beside.map((log) => logIdOf(log.head()!))];
    const orphan = withAction('restore').find(({ ids }) => !present.includes(JSON.parse(ids).log));
    return orphan
      ? { number: orphan.number, problem: 'kept a log beside this one, which is gone or was rewritten' }
      : null;
  }

  return {
    withAction,

    /** Those of these entries of the workspace's own log whose numbers can be looked up, each with its case if it has one. */
    casesOf: (numbers: number[]) =>
      new Map(
        db
          .all<{ number: number; caseId: number | null }>(
            `SELECT number, ${CASE_OF} AS caseId FROM audit WHERE number IN (SELECT value FROM json_each(?)) AND ${isStillSql(CASE_OF)}`,
            JSON.stringify(numbers),
          )
          .map(({ number, caseId }) => [number, caseId]),
      ),

    /** The workspace's own log or, counted from 1, one that a restore has put beside it. */
    log: (other?: number) => (other ? found(others()[other - 1], 'log of a restored backup') : own),

    others: () => others().map(summaryOf),

    append(entry: Omit<AuditEntry, 'number' | 'hash'>): void {
      const numbered = { ...entry, number: issued() + 1 };
      db.run('INSERT INTO audit VALUES (@number, @at, @actor, @action, @ids, @hash)', {
        ...numbered,
        hash: hashOf(own.last()?.hash ?? '', numbered),
      });
    },

    verify: (known?: string): Verification => ({
      ...summaryOf(own),
      fault: firstFault(known),
      others: others().map(summaryOf),
    }),
  };
};
