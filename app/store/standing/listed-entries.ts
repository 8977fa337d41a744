// The copies that a case has of a standing roster's entries: those that its searches list, or were made with.
import type { Entry } from '../../domain/rosters/standing.ts';
import { WORK } from '../search/scores.ts';
import { Database } from '../shared/database.ts';

export interface ListedRow {
  searchId: number;
  faceId: number;
}

export interface Unreported {
  rows: ListedRow[];
  images: string[];
}

const IN_CASE = `listed_entries JOIN searches ON searches.id = search_id JOIN galleries ON galleries.id = gallery_id
  JOIN faces ON faces.id = face_id JOIN detections ON detections.id = detection_id`;

/** An import that was undone counts, since its files stay in the case. */
function notImported(sha256: string): string {
  return `NOT EXISTS (SELECT 1 FROM detections AS own CROSS JOIN receipts ON receipts.detection_id = own.id CROSS JOIN imports ON imports.id = receipts.import_id
    CROSS JOIN galleries AS filled ON filled.id = imports.gallery_id WHERE own.sha256 = ${sha256} AND filled.case_id = @caseId)`;
}

/** Of a table with a search and a face, the rows that `@rows` names. */
export const AMONG_ROWS =
  "(search_id, face_id) IN (SELECT value ->> 'searchId', value ->> 'faceId' FROM json_each(@rows))";

export const listedEntryRepository = (db: Database) => ({
  get(searchId: number, faceId: number): Entry | undefined {
    const row = db.get<Omit<Entry, 'fields'> & { fields: string }>(
      'SELECT name, reference, fields FROM listed_entries WHERE search_id = ? AND face_id = ?',
      searchId,
      faceId,
    );
    return row && { ...row, fields: JSON.parse(row.fields) };
  },

  /** Gives a search a photo's entry as it is now, and its case the photo. @returns the photo's face */
  add(caseId: number, searchId: number, photoId: number): number {
    db.run(
      'INSERT OR IGNORE INTO case_files (case_id, sha256, file) SELECT ?, sha256, file FROM roster_photos WHERE id = ?',
      caseId,
      photoId,
    );
    db.run(
      `INSERT OR IGNORE INTO listed_entries SELECT ?, face_id, roster_photos.id, 0, name, reference, fields
       FROM roster_photos JOIN roster_entries ON roster_entries.id = entry_id WHERE roster_photos.id = ?`,
      [searchId, photoId],
    );
    return db.get<{ faceId: number }>('SELECT face_id AS faceId FROM roster_photos WHERE id = ?', photoId)!.faceId;
  },

  /** Whether a case has this photo only as a roster's. */
  isLent: (caseId: number, sha256: string) =>
    db.get(`SELECT 1 FROM ${IN_CASE} WHERE sha256 = @sha256 AND case_id = @caseId AND ${notImported('@sha256')}`, {
      caseId,
      sha256,
    }) !== undefined,

  /** Those that a case's searches of rosters have as rows. */
  candidatesIn: (caseId: number) =>
    db.all<ListedRow>(
      `SELECT search_id AS searchId, face_id AS faceId FROM ${IN_CASE} WHERE case_id = ? AND role = 'id'`,
      caseId,
    ),

  /** Each of a case's, with its photo. */
  photosIn: (caseId: number) =>
    db.all<Omit<Entry, 'fields'> & { sha256: string }>(
      `SELECT DISTINCT listed_entries.name, reference, sha256 FROM ${IN_CASE} WHERE case_id = ?`,
      caseId,
    ),

  /** The photos that a case holds for these rows, for no other, and by no import of its own. */
  heldOnlyFor: (caseId: number, rows: ListedRow[]): string[] =>
    db
      .all<{ sha256: string }>(
        `SELECT sha256 FROM (SELECT sha256 FROM ${IN_CASE} WHERE case_id = @caseId GROUP BY sha256 HAVING min(${AMONG_ROWS})) AS lent
         WHERE ${notImported('lent.sha256')}`,
        { caseId, rows: JSON.stringify(rows) },
      )
      .map(({ sha256 }) => sha256),

  /** Those whose photos have left their roster, and that are not yet kept or erased. A legal hold makes them wait. */
  orphans: () =>
    db.all<ListedRow & { caseId: number }>(
      `SELECT case_id AS caseId, search_id AS searchId, face_id AS faceId FROM ${IN_CASE} JOIN cases ON cases.id = case_id
       WHERE photo_id IS NULL AND NOT kept AND NOT legal_hold`,
    ),

  keep: (rows: ListedRow[]) =>
    void db.run(`UPDATE listed_entries SET kept = 1 WHERE ${AMONG_ROWS}`, { rows: JSON.stringify(rows) }),

  /** Only their scores stay. */
  erase(listed: ListedRow[]): void {
    const rows = JSON.stringify(listed);
    db.run(`INSERT INTO absent_scores SELECT search_id, score FROM scores WHERE ${AMONG_ROWS}`, { rows });
    for (const table of ['scores', 'listed_entries', ...WORK])
      db.run(`DELETE FROM ${table} WHERE ${AMONG_ROWS}`, { rows });
  },
});
