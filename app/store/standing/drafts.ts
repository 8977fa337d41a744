import type { RosterChanges, RosterDraft } from '../../domain/rosters/changes.ts';
import type { Stamp } from '../../domain/shared/records.ts';
import { Database } from '../shared/database.ts';

/** Each call takes a roster's id first. A roster has at most one draft. */
export const rosterDraftRepository = (db: Database) => {
  const part = (rosterId: number, name: string) =>
    db.get<Stamp & { json: string }>(
      'SELECT changes -> ? AS json, created_at AS createdAt, created_by AS createdBy FROM roster_drafts WHERE roster_id = ?',
      name,
      rosterId,
    );

  return {
    stampOf: (rosterId: number) =>
      db.get<Stamp>(
        'SELECT created_at AS createdAt, created_by AS createdBy FROM roster_drafts WHERE roster_id = ?',
        rosterId,
      ),

    get(rosterId: number): RosterDraft | undefined {
      const { json, ...stamp } = part(rosterId, 'summary') ?? {};
      return json === undefined ? undefined : { ...JSON.parse(json), ...stamp };
    },

    changes: (rosterId: number): RosterChanges => JSON.parse(part(rosterId, 'changes')!.json),

    put(
      rosterId: number,
      summary: Omit<RosterDraft, keyof Stamp>,
      changes: RosterChanges,
      { createdAt, createdBy }: Stamp,
    ): void {
      db.run(
        'INSERT OR REPLACE INTO roster_drafts VALUES (?, ?, ?, ?)',
        rosterId,
        createdAt,
        createdBy,
        JSON.stringify({ summary, changes }),
      );
    },

    /** Keeps a stored photo from being swept away before an entry has it. */
    hold: (rosterId: number, sha256: string) =>
      void db.run('INSERT OR IGNORE INTO roster_intake VALUES (?, ?)', sha256, rosterId),

    holds: (rosterId: number, sha256: string) =>
      db.get('SELECT 1 FROM roster_intake WHERE sha256 = ? AND roster_id = ?', sha256, rosterId) !== undefined,

    /** @returns the photos that were held for it */
    drop(rosterId: number): string[] {
      db.run('DELETE FROM roster_drafts WHERE roster_id = ?', rosterId);
      return db
        .all<{ sha256: string }>('DELETE FROM roster_intake WHERE roster_id = ? RETURNING sha256', rosterId)
        .map(({ sha256 }) => sha256);
    },
  };
};
