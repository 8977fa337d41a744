// Puts a backup's rows in the place of the workspace's. The backup's database is attached as `other`, at the same schema.
import type { Losses } from '../../domain/handover/backups.ts';
import { logIdOf, namedEntriesSql } from '../accounts/audit.ts';
import type { Database } from '../shared/database.ts';

/** These say who may act and what was done, so they outlast a restore. */
const KEPT = ['accounts', 'sessions', 'policy', 'audit', 'jobs', 'sqlite_sequence'];
/** Of these, both sides' rows are kept. */
const JOINED = ['erasures', 'erased', 'other_logs'];

/** Rows are told apart by their id and their moment, since another workspace gives the same ids to other rows. */
function inBoth(table: string): string {
  return `(SELECT id FROM main.${table} JOIN other.${table} USING (id, created_at))`;
}

export const restoreRepository = (db: Database) => {
  const amount = (rows: string): number => db.get<{ rows: number }>(`SELECT count(*) AS rows FROM ${rows}`)!.rows;
  const onlyHere = (table: string): string => `main.${table} WHERE id NOT IN ${inBoth(table)}`;

  function keepLog(schema: string, head: string): number {
    const log = logIdOf(head);
    db.run(`INSERT OR IGNORE INTO main.other_logs SELECT ?, * FROM (${namedEntriesSql(schema)})`, log);
    return log;
  }

  /** @param more the table's columns after the account's */
  function keepRights(table: string, key: string, parent: string, more = ''): void {
    const rows = db.all<object>(
      `SELECT ${key}, account_id${more} FROM main.${table} WHERE ${key} IN ${inBoth(parent)}
       UNION SELECT ${key}, here.id${more} FROM other.${table} JOIN other.accounts AS theirs ON theirs.id = account_id
       JOIN main.accounts AS here ON same_name(here.name, theirs.name) WHERE ${key} NOT IN ${inBoth(parent)}`,
    );
    db.run(`DELETE FROM other.${table}`);
    for (const values of rows.map(Object.values))
      db.run(`INSERT INTO other.${table} VALUES (${values.map(() => '?').join()})`, values);
  }

  return {
    keepLog,

    /** It has no account, case or pair, and never erased one. */
    isEmpty: () =>
      ['accounts', 'cases', 'rosters', 'training_faces', "audit WHERE action = 'erasure'"].every(
        (rows) => amount(`main.${rows}`) === 0,
      ),

    losses: (): Losses => ({
      cases: db.all<{ name: string }>(`SELECT name FROM ${onlyHere('cases')} ORDER BY id`).map(({ name }) => name),
      files: amount(
        `main.case_files AS here WHERE case_id NOT IN ${inBoth('cases')}
         OR NOT EXISTS (SELECT 1 FROM other.case_files WHERE (case_id, sha256) = (here.case_id, here.sha256))`,
      ),
      searches: amount(onlyHere('searches')),
      judgements: amount(onlyHere('judgements')),
      pairs: amount(
        `(SELECT id_face, spot_face, label, created_at FROM main.training_pairs
          EXCEPT SELECT id_face, spot_face, label, created_at FROM other.training_pairs)`,
      ),
      rosterVersions: amount(
        `(SELECT roster_id, version, created_at FROM main.roster_versions EXCEPT SELECT roster_id, version, created_at FROM other.roster_versions)`,
      ),
      retrainings: amount(`${onlyHere('retrainings')} AND request IS NOT 'cancel'`),
    }),

    /**
     * Writes the workspace's own people into the backup. A case or a roster that both have keeps today's members, and whoever has
     * seen a list since still has. In other cases, an account here stands for the backup's of the same name.
     */
    keepPeople(): void {
      keepRights('members', 'case_id', 'cases');
      keepRights('roster_rights', 'roster_id', 'rosters', ', may');
      db.run(
        `INSERT OR IGNORE INTO other.exposures SELECT search_id, person FROM main.exposures WHERE search_id IN ${inBoth('searches')}
         UNION SELECT search_id, created_by FROM ${onlyHere('judgements')} AND search_id IN ${inBoth('searches')}`,
      );
    },

    takeAccountsAndLog(): void {
      for (const table of ['accounts', 'audit']) {
        db.run(`DELETE FROM main.${table}`);
        db.run(`INSERT INTO main.${table} SELECT * FROM other.${table}`);
      }
      db.run(
        "UPDATE main.sqlite_sequence SET seq = (SELECT seq FROM other.sqlite_sequence WHERE name = 'audit') WHERE name = 'audit'",
      );
      db.run(
        'UPDATE main.policy SET (require_details, require_authorisation, idle_minutes) = (SELECT require_details, require_authorisation, idle_minutes FROM other.policy)',
      );
    },

    /** @param staged the folder of the staging area from which the retrained models are then to move in */
    replaceContents(staged: string): void {
      const objects = (type: string) =>
        db.all<Record<'name' | 'sql', string>>('SELECT name, sql FROM main.sqlite_schema WHERE type = ?', type);
      // The rows come with all that the triggers made of them.
      const triggers = objects('trigger');
      for (const { name } of triggers) db.run(`DROP TRIGGER main.${name}`);
      for (const { name } of objects('table').filter((table) => !KEPT.includes(table.name))) {
        if (!JOINED.includes(name)) db.run(`DELETE FROM main.${name}`);
        db.run(`INSERT OR IGNORE INTO main.${name} SELECT * FROM other.${name}`);
      }
      for (const { sql } of triggers) db.run(sql);

      // No id that either log names is given out again.
      db.run(
        `UPDATE main.sqlite_sequence AS here SET seq = theirs.seq FROM other.sqlite_sequence AS theirs
         WHERE theirs.name = here.name AND theirs.seq > here.seq AND here.name NOT IN ('audit', 'accounts')`,
      );
      // No process may take a gallery for the one that it has in memory.
      db.run('UPDATE main.galleries SET epoch = random() >> 16');

      db.run('UPDATE main.policy SET restored_from = ?', staged);
    },

    /** The folder that a committed restore's models have yet to move in from. */
    unfinished: () => db.get<{ staged: string | null }>('SELECT restored_from AS staged FROM policy')!.staged,

    finished: () => void db.run('UPDATE policy SET restored_from = NULL'),
  };
};
