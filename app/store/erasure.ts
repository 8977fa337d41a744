import type { Database } from './database.ts';

const GALLERIES = '(SELECT id FROM galleries WHERE case_id = @caseId)';
const SEARCHES = `(SELECT id FROM searches WHERE gallery_id IN ${GALLERIES})`;
const IMAGES = '(SELECT value FROM json_each(@images))';
const DETECTIONS = `(SELECT id FROM detections WHERE sha256 IN ${IMAGES})`;
const FACES = `(SELECT id FROM faces WHERE detection_id IN ${DETECTIONS})`;

/** In order. Rows that hang on these by their foreign keys go with them. */
const FROM_CASE = [
  `searches WHERE gallery_id IN ${GALLERIES} AND id IN (SELECT search_id FROM search_probes WHERE face_id IN ${FACES})`,
  ...['scores', 'judgements', 'assignments', 'adjustments', 'corrections', 'packages'].map(
    (table) => `${table} WHERE search_id IN ${SEARCHES} AND face_id IN ${FACES}`,
  ),
  `gallery_faces WHERE gallery_id IN ${GALLERIES} AND face_id IN ${FACES}`,
  `subject_faces WHERE subject_id IN (SELECT id FROM subjects WHERE case_id = @caseId) AND face_id IN ${FACES}`,
  'subjects WHERE id NOT IN (SELECT subject_id FROM subject_faces)',
  `receipts WHERE import_id IN (SELECT id FROM imports WHERE gallery_id IN ${GALLERIES}) AND (file, coalesce(entry, '')) IN (
     SELECT file, coalesce(entry, '') FROM receipts WHERE detection_id IN ${DETECTIONS}) AND (detection_id IS NULL OR detection_id IN ${DETECTIONS})`,
  `offers WHERE case_id = @caseId AND (id_face IN ${FACES} OR spot_face IN ${FACES})`,
  `training_faces WHERE face_id IN ${FACES}`,
  `case_files WHERE case_id = @caseId AND sha256 IN ${IMAGES}`,
];

export const erasureRepository = (db: Database) => ({
  /** The retrainings whose plans hold a face from these originals. */
  retrainingsWith: (images: string[]) =>
    db.all<{ id: number; trained: 0 | 1 }>(
      `SELECT retrainings.id, max(fullkey LIKE '$.training%') AS trained FROM retrainings, json_tree(plan) AS part
       WHERE (fullkey LIKE '$.training%' OR fullkey LIKE '$.held%') AND atom IN ${FACES} GROUP BY retrainings.id`,
      { images: JSON.stringify(images) },
    ),

  /** Takes originals, and all that was made of them, out of a case and out of the training set. */
  fromCase(caseId: number, images: string[]): void {
    for (const rows of FROM_CASE) db.run(`DELETE FROM ${rows}`, { caseId, images: JSON.stringify(images) });
  },

  /** Forgets a roster's rows for a subject, and gives the originals among them in which no face was found. */
  rosterRowsOf(caseId: number, subject: string): string[] {
    const rows = db.all<{ sha256: string | null }>(
      `DELETE FROM receipts WHERE subject = @subject AND import_id IN (SELECT id FROM imports WHERE gallery_id IN ${GALLERIES})
       RETURNING (SELECT sha256 FROM detections WHERE id = detection_id AND NOT EXISTS (SELECT 1 FROM faces WHERE faces.detection_id = detections.id)) AS sha256`,
      { caseId, subject },
    );
    db.run(
      `UPDATE receipts SET reason = replace(reason, @subject, 'a subject since erased')
       WHERE sheet_row IS NOT NULL AND import_id IN (SELECT id FROM imports WHERE gallery_id IN ${GALLERIES})`,
      { caseId, subject },
    );
    return rows.flatMap(({ sha256 }) => sha256 ?? []);
  },

  wholeCase(caseId: number): void {
    db.run(`DELETE FROM searches WHERE gallery_id IN ${GALLERIES}`, { caseId });
    db.run('DELETE FROM cases WHERE id = ?', caseId);
  },

  /** Forgets the originals that no case and no training pair holds. Their files go in the sweep. */
  dropUnheld(): void {
    db.run(
      `DELETE FROM originals WHERE sha256 NOT IN (SELECT sha256 FROM case_files) AND sha256 NOT IN (
         SELECT sha256 FROM training_faces JOIN faces ON faces.id = face_id JOIN detections ON detections.id = detection_id)`,
    );
    db.run('DELETE FROM models WHERE id NOT IN (SELECT model_id FROM searches)');
    db.run('UPDATE policy SET sweep_due = 1');
  },

  isSweepDue: () => db.get('SELECT 1 FROM policy WHERE sweep_due') !== undefined,

  swept: () => void db.run('UPDATE policy SET sweep_due = 0'),

  /** With the pages and frames made of them. */
  originals: () =>
    db
      .all<{ sha256: string }>('SELECT sha256 FROM originals UNION SELECT picture FROM places')
      .map(({ sha256 }) => sha256),

  inboxKeys: () =>
    db
      .all<{ key: string }>('SELECT inbox_key AS key FROM receipts WHERE status IS NULL AND inbox_key IS NOT NULL')
      .map(({ key }) => key),

  runners: () =>
    db
      .all<{ runner: string }>(
        'SELECT runner FROM imports WHERE runner IS NOT NULL UNION SELECT runner FROM retrainings WHERE runner IS NOT NULL',
      )
      .map(({ runner }) => runner),
});
