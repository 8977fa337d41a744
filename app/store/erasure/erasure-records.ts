// What each erasure removed, kept so that it can be removed again. A thing is kept only as its HMAC under the erasure's own
// random key. That tells whether a thing at hand was erased, and gives no list of what was.
import { createHmac, randomBytes } from 'node:crypto';
import type { Database } from '../shared/database.ts';

export interface ErasureRecord {
  key: string;
  erasedAt: string;
  covers(thing: string): boolean;
}

function markOf(key: string, thing: string): string {
  return createHmac('sha256', Buffer.from(key, 'hex')).update(thing).digest('base64');
}

export const erasureRecordRepository = (db: Database) => ({
  add(erasedAt: string, things: string[]): void {
    const key = randomBytes(32).toString('hex');
    db.run('INSERT INTO erasures VALUES (?, ?)', key, erasedAt);
    for (const thing of things) db.run('INSERT OR IGNORE INTO erased VALUES (?, ?)', key, markOf(key, thing));
  },

  /** The oldest first. */
  list: (): ErasureRecord[] =>
    db
      .all<Record<'key' | 'erasedAt', string>>('SELECT key, erased_at AS erasedAt FROM erasures ORDER BY erased_at')
      .map(({ key, erasedAt }) => ({
        key,
        erasedAt,
        covers: (thing) =>
          db.get('SELECT 1 FROM erased WHERE key = ? AND mark = ?', key, markOf(key, thing)) !== undefined,
      })),
});
