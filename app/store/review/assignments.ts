import type { Database } from '../shared/database.ts';

export interface Assignment {
  faceId: number;
  blind: 0 | 1;
  judged: 0 | 1;
}

/** The searches that would give away a pair's score: those of its case that were made with one of its faces, or a copy. */
const TELLING = `
  WITH pair AS (SELECT face_id FROM search_probes WHERE search_id = @searchId UNION SELECT @faceId),
    images AS (SELECT sha256 FROM pair JOIN faces ON faces.id = face_id JOIN detections ON detections.id = detection_id)
  SELECT DISTINCT search_id AS id FROM search_probes JOIN faces ON faces.id = face_id JOIN detections ON detections.id = detection_id
  WHERE sha256 IN images`;

/** Who was given what to review, and who has seen what. */
export const assignmentRepository = (db: Database) => ({
  list: (searchId: number, reviewer: string) =>
    db.all<Assignment>(
      `SELECT face_id AS faceId, blind, EXISTS (
         SELECT 1 FROM judgements WHERE (search_id, face_id) = (given.search_id, given.face_id) AND same_name(created_by, reviewer)) AS judged
       FROM assignments AS given WHERE search_id = ? AND same_name(reviewer, ?) ORDER BY position`,
      searchId,
      reviewer,
    ),

  /** Takes the place of what the reviewer had. */
  replace(searchId: number, reviewer: string, faceIds: number[], blind: boolean): void {
    db.run('DELETE FROM assignments WHERE search_id = ? AND same_name(reviewer, ?)', searchId, reviewer);
    faceIds.forEach((faceId, position) =>
      db.run('INSERT INTO assignments VALUES (?, ?, ?, ?, ?)', searchId, reviewer, faceId, position, Number(blind)),
    );
  },

  /** Takes a face out of everybody's review. */
  withdraw: (searchId: number, faceId: number) =>
    void db.run('DELETE FROM assignments WHERE search_id = ? AND face_id = ?', searchId, faceId),

  searchesRevealingPair: (searchId: number, faceId: number | null) =>
    db.all<{ id: number }>(TELLING, { searchId, faceId }).map(({ id }) => id),

  isExposed: (searchId: number, person: string) =>
    db.get('SELECT 1 FROM exposures WHERE search_id = ? AND same_name(person, ?)', searchId, person) !== undefined,

  expose(searchId: number, person: string): void {
    db.run('INSERT OR IGNORE INTO exposures VALUES (?, ?)', searchId, person);
  },

  /** Gives somebody's new name all that they saw or judged under their old one. */
  inherit(from: string, to: string): void {
    db.run(
      `INSERT OR IGNORE INTO exposures SELECT search_id, @to FROM exposures WHERE same_name(person, @from)
       UNION SELECT search_id, @to FROM judgements WHERE same_name(created_by, @from)`,
      { from, to },
    );
  },

  packaged: (id: string) =>
    db.all<{ searchId: number; faceId: number; position: number }>(
      'SELECT search_id AS searchId, face_id AS faceId, position FROM packages WHERE package = ?',
      id,
    ),

  addPackage(id: string, searchId: number, faceIds: number[]): void {
    faceIds.forEach((faceId, position) =>
      db.run('INSERT INTO packages VALUES (?, ?, ?, ?)', id, searchId, faceId, position),
    );
  },

  dropPackage(id: string): void {
    db.run('DELETE FROM packages WHERE package = ?', id);
  },
});
