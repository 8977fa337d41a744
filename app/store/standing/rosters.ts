import { ROSTER_RIGHTS, type Roster, type RosterRight, type RosterVersion } from '../../domain/rosters/standing.ts';
import type { Stamp } from '../../domain/shared/records.ts';
import { Database } from '../shared/database.ts';

const SELECT = 'SELECT id, name, created_at AS createdAt, created_by AS createdBy FROM rosters';

export const rosterRepository = (db: Database) => {
  const versions = (id: number, limit = -1): RosterVersion[] =>
    db
      .all<Omit<RosterVersion, 'headings'> & { headings: string }>(
        `SELECT version, entries, added, changed, removed, headings, created_at AS createdAt, created_by AS createdBy
         FROM roster_versions WHERE roster_id = ? ORDER BY version DESC LIMIT ?`,
        [id, limit],
      )
      .map((row) => ({ ...row, headings: JSON.parse(row.headings) }));

  const select = (rest: string, ...parameters: unknown[]): Roster[] =>
    db
      .all<Omit<Roster, 'latest'>>(`${SELECT} ${rest}`, ...parameters)
      .map((row) => ({ ...row, latest: versions(row.id, 1)[0] ?? null }));

  function setRight(id: number, accountId: number, right: RosterRight, given: boolean): void {
    db.run(
      given
        ? 'INSERT OR IGNORE INTO roster_rights VALUES (?, ?, ?)'
        : 'DELETE FROM roster_rights WHERE (roster_id, account_id, may) = (?, ?, ?)',
      [id, accountId, right],
    );
  }

  return {
    /** The latest first. */
    versions,
    setRight,
    list: () => select('ORDER BY name'),
    get: (id: number) => select('WHERE id = ?', id)[0],
    named: (name: string) => select('WHERE same_name(name, ?)', name)[0],
    add: (name: string, { createdAt, createdBy }: Stamp) =>
      db.run('INSERT INTO rosters VALUES (NULL, ?, ?, ?)', name, createdAt, createdBy),
    remove: (id: number) => void db.run('DELETE FROM rosters WHERE id = ?', id),

    rights: (id: number) =>
      db.all<{ accountId: number; right: RosterRight }>(
        'SELECT account_id AS accountId, may AS "right" FROM roster_rights WHERE roster_id = ?',
        id,
      ),

    grantAll: (id: number, accountId: number) => ROSTER_RIGHTS.forEach((right) => setRight(id, accountId, right, true)),

    /** The rosters that have a face among their photos. */
    holding: (faceId: number) =>
      db
        .all<{ id: number }>(
          'SELECT DISTINCT roster_id AS id FROM roster_photos JOIN roster_entries ON roster_entries.id = entry_id WHERE face_id = ?',
          faceId,
        )
        .map(({ id }) => id),

    addVersion(
      id: number,
      counts: Record<'added' | 'changed' | 'removed', number>,
      headings: string[],
      stamp: Stamp,
    ): RosterVersion {
      db.run(
        `INSERT INTO roster_versions SELECT @id, coalesce(max(version), 0) + 1, (SELECT count(*) FROM roster_entries WHERE roster_id = @id),
           @added, @changed, @removed, @headings, @createdAt, @createdBy FROM roster_versions WHERE roster_id = @id`,
        { ...counts, ...stamp, id, headings: JSON.stringify(headings) },
      );
      return versions(id, 1)[0]!;
    },
  };
};
