import { TAKEN_BACK } from '../domain/receipts.ts';
import type { Database } from './database.ts';
import { receiptsOf } from './origins.ts';

/** Each call takes the id of the import to undo. */
export const undoRepository = (db: Database) => ({
  /** The members of its gallery whose files no other import brought there. */
  broughtOnlyBy: (id: number) =>
    db
      .all<{ id: number }>(
        `SELECT DISTINCT faces.id FROM receipts AS given JOIN imports AS job ON job.id = given.import_id
         JOIN detections AS first ON first.id = given.detection_id JOIN detections ON detections.sha256 = first.sha256
         JOIN faces ON faces.detection_id = detections.id JOIN gallery_faces ON gallery_faces.face_id = faces.id AND gallery_faces.gallery_id = job.gallery_id
         LEFT JOIN places ON places.face_id = faces.id
         WHERE job.id = @id AND NOT EXISTS (SELECT 1 FROM ${receiptsOf('galleries.case_id', 'first.sha256')}
           AND imports.gallery_id = job.gallery_id AND imports.id != @id
           AND (stream IS NULL OR last_seen >= imports.span_start AND first_seen < imports.span_end))`,
        { id },
      )
      .map((face) => face.id),

  /** The faces that bear a name from its roster, and from no other. */
  namedBy: (id: number) =>
    db
      .all<{ id: number }>(
        `SELECT faces.id FROM receipts AS given JOIN faces USING (detection_id) JOIN subject_faces ON face_id = faces.id
         JOIN subjects ON subjects.id = subject_id AND name = subject WHERE import_id = ? AND NOT EXISTS (
           SELECT 1 FROM receipts WHERE detection_id = given.detection_id AND subject = given.subject AND import_id != given.import_id AND faces > 0)`,
        id,
      )
      .map((face) => face.id),

  takeBack(id: number): void {
    db.run(
      `UPDATE receipts SET status = 'refused', faces = 0, partial = 0, reason = ?
       WHERE import_id = ? AND (faces > 0 OR status IS NULL)`,
      [TAKEN_BACK, id],
    );
  },
});
