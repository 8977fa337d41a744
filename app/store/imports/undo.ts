import { TAKEN_BACK } from '../../domain/shared/receipts.ts';
import type { Member } from '../cases/galleries.ts';
import { receiptsOf } from '../cases/origins.ts';
import type { Database } from '../shared/database.ts';

const UNDONE = "import_id = ? AND status = 'refused' AND reason = ?";

/** Each call takes the id of the import to undo. */
export const undoRepository = (db: Database) => ({
  /** The members of its gallery whose files no other import brought there. */
  broughtOnlyBy: (id: number) =>
    db
      .all<{ id: number }>(
        `SELECT DISTINCT faces.id FROM receipts AS given CROSS JOIN imports AS job ON job.id = given.import_id
         CROSS JOIN detections AS first ON first.id = given.detection_id CROSS JOIN detections ON detections.sha256 = first.sha256
         CROSS JOIN faces ON faces.detection_id = detections.id
         CROSS JOIN gallery_faces ON gallery_faces.face_id = faces.id AND gallery_faces.gallery_id = job.gallery_id
         LEFT JOIN places ON places.face_id = faces.id
         WHERE given.import_id = @id AND NOT EXISTS (SELECT 1 FROM ${receiptsOf('galleries.case_id', 'first.sha256')}
           AND imports.gallery_id = job.gallery_id AND imports.id != @id
           AND (stream IS NULL OR last_seen >= imports.span_start AND first_seen < imports.span_end))`,
        { id },
      )
      .map((face) => face.id),

  /** The faces, set by hand or not, that bear a name from its roster, and from no other in the case. */
  namedBy: (id: number, caseId: number) =>
    db
      .all<{ id: number }>(
        `SELECT DISTINCT face_id AS id FROM receipts AS given CROSS JOIN detections AS first ON first.id = given.detection_id
         CROSS JOIN detections USING (sha256) CROSS JOIN faces ON faces.detection_id = detections.id
         CROSS JOIN subject_faces ON face_id = faces.id CROSS JOIN subjects ON subjects.id = subject_id
         WHERE given.import_id = @id AND subjects.case_id = @caseId AND subjects.name = given.subject AND NOT EXISTS (
           SELECT 1 FROM ${receiptsOf('@caseId', 'first.sha256')} AND imports.id != @id AND receipts.subject = given.subject)`,
        { id, caseId },
      )
      .map((face) => face.id),

  originalsOf: (id: number) =>
    db
      .all<{ sha256: string }>(
        'SELECT DISTINCT sha256 FROM receipts JOIN detections ON detections.id = detection_id WHERE import_id = ?',
        id,
      )
      .map(({ sha256 }) => sha256),

  /** Marks the receipts of its stored and its waiting files, and remembers the members that are about to leave. */
  takeBack(id: number, faceIds: number[]): void {
    db.run(
      `UPDATE receipts SET status = 'refused', faces = 0, partial = 0, reason = ?
       WHERE import_id = ? AND (detection_id IS NOT NULL OR status IS NULL)`,
      [TAKEN_BACK, id],
    );
    for (const faceId of faceIds) {
      db.run(
        `INSERT OR REPLACE INTO undone_faces SELECT imports.id, face_id, undecided FROM imports JOIN gallery_faces USING (gallery_id)
         WHERE imports.id = ? AND face_id = ?`,
        [id, faceId],
      );
    }
  },

  count: (id: number) =>
    db.get<{ files: number }>(`SELECT count(*) AS files FROM receipts WHERE ${UNDONE}`, id, TAKEN_BACK)!.files,

  /** Gives the members that left, and forgets them. */
  membersToBringBack: (id: number) =>
    db
      .all<Member>('DELETE FROM undone_faces WHERE import_id = ? RETURNING face_id AS faceId, undecided', id)
      .toSorted((p, q) => p.faceId - q.faceId),

  /**
   * Has its files wait again. The stored ones keep their detection, and so are read from the workspace.
   * @returns how many they are
   */
  reopen: (id: number) =>
    db.all(
      `UPDATE receipts SET status = NULL, reason = NULL WHERE ${UNDONE}
       AND (detection_id IS NOT NULL OR coalesce(inbox_key, upload) IS NOT NULL OR NOT (SELECT arrived FROM imports WHERE id = import_id)) RETURNING 1`,
      [id, TAKEN_BACK],
    ).length,
});
