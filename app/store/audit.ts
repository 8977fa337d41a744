import { hash } from 'node:crypto';
import type { AuditEntry, NamedEntry, Verification } from '../domain/audit.ts';
import type { Page } from '../domain/records.ts';
import type { Database } from './database.ts';

const AT_ONCE = 5000;

function hashOf(before: string, { number, at, actor, action, ids }: Omit<AuditEntry, 'hash'>): string {
  return hash('sha256', JSON.stringify([before, number, at, actor, action, ids]));
}

const NAMED = "SELECT audit.*, name FROM audit LEFT JOIN accounts ON accounts.id = actor AND actor NOT LIKE 'os%'";

export const auditRepository = (db: Database) => {
  const last = () => db.get<AuditEntry>('SELECT * FROM audit ORDER BY number DESC LIMIT 1');
  /** SQLite remembers the highest number that it gave out, even when that row is gone. */
  const issued = () => db.get<{ seq: number }>("SELECT seq FROM sqlite_sequence WHERE name = 'audit'")?.seq ?? 0;

  function head(): string | null {
    const entry = last();
    return entry ? `${entry.number}:${entry.hash}` : null;
  }

  function* all(): Generator<NamedEntry> {
    for (
      let after = -Infinity, some;
      (some = db.all<NamedEntry>(`${NAMED} WHERE number > ? ORDER BY number LIMIT ?`, after, AT_ONCE)).length > 0;
      after = some.at(-1)!.number
    )
      yield* some;
  }

  /** @param known a head from a report, which the log must still hold */
  function firstFault(known?: string): Verification['fault'] {
    let before = { number: 0, hash: '' };
    const knownNumber = known ? Number.parseInt(known) : 0;
    for (const entry of all()) {
      const number = before.number + 1;
      if (entry.number !== number) return { number, problem: 'is missing' };
      if (entry.hash !== hashOf(before.hash, entry)) return { number, problem: 'was altered' };
      if (number === knownNumber && known !== `${number}:${entry.hash}`) {
        return { number, problem: 'differs from the given head, so the log was rewritten at or before it' };
      }
      before = entry;
    }
    return Math.max(issued(), knownNumber) > before.number
      ? { number: before.number + 1, problem: 'is missing: the end was cut off' }
      : null;
  }

  const count = () => db.get<{ entries: number }>('SELECT count(*) AS entries FROM audit')!.entries;

  return {
    head,
    all,
    count,

    append(entry: Omit<AuditEntry, 'number' | 'hash'>): void {
      const numbered = { ...entry, number: issued() + 1 };
      db.run('INSERT INTO audit VALUES (@number, @at, @actor, @action, @ids, @hash)', {
        ...numbered,
        hash: hashOf(last()?.hash ?? '', numbered),
      });
    },

    /** The newest first. */
    list: ({ offset, limit }: Page) =>
      db.all<NamedEntry>(`${NAMED} ORDER BY number DESC LIMIT ? OFFSET ?`, limit, offset),

    verify: (known?: string): Verification => ({ entries: count(), head: head(), fault: firstFault(known) }),
  };
};
