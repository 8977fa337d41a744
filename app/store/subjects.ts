import type { Subject } from '../domain/records.ts';
import type { Database } from './database.ts';

export const subjectRepository = (db: Database) => ({
  list: (caseId: number): Subject[] =>
    db
      .all<{ id: number; name: string; faces: string }>(
        `SELECT id, name, json_group_array(face_id ORDER BY face_id) AS faces FROM subjects JOIN subject_faces ON subject_id = id
         WHERE case_id = ? GROUP BY id ORDER BY name`,
        caseId,
      )
      .map(({ faces, ...rest }) => ({ ...rest, faceIds: JSON.parse(faces) })),

  of(caseId: number, faceId: number): Subject | undefined {
    return this.list(caseId).find(({ faceIds }) => faceIds.includes(faceId));
  },

  /** A face is of one subject in a case, or with no name of none. A subject lasts as long as they have a face. */
  assign(caseId: number, faceId: number, name: string | null): void {
    db.run(
      'DELETE FROM subject_faces WHERE face_id = ? AND subject_id IN (SELECT id FROM subjects WHERE case_id = ?)',
      faceId,
      caseId,
    );
    if (name !== null) {
      db.run('INSERT OR IGNORE INTO subjects (case_id, name) VALUES (?, ?)', caseId, name);
      db.run(
        'INSERT INTO subject_faces SELECT id, ? FROM subjects WHERE case_id = ? AND name = ?',
        faceId,
        caseId,
        name,
      );
    }
    db.run('DELETE FROM subjects WHERE id NOT IN (SELECT subject_id FROM subject_faces)');
  },
});
