import type { Subject } from '../domain/records.ts';
import type { Database } from './database.ts';

export const subjectRepository = (db: Database) => {
  const select = (where: string, ...parameters: unknown[]): Subject[] =>
    db
      .all<{ id: number; name: string; faces: string }>(
        `SELECT id, name, json_group_array(face_id ORDER BY face_id) AS faces FROM subjects JOIN subject_faces ON subject_id = id
         WHERE ${where} GROUP BY id ORDER BY name`,
        ...parameters,
      )
      .map(({ faces, ...rest }) => ({ ...rest, faceIds: JSON.parse(faces) }));

  const of = (caseId: number, faceId: number): Subject | undefined =>
    select('+case_id = ? AND id IN (SELECT subject_id FROM subject_faces WHERE face_id = ?)', caseId, faceId)[0];

  return {
    list: (caseId: number) => select('case_id = ?', caseId),

    of,

    /** A face is of one subject in a case, or with no name of none. A subject lasts as long as they have a face. */
    assign(caseId: number, faceId: number, name: string | null): void {
      const before = of(caseId, faceId);
      if (before?.name === name) return;
      if (before?.faceIds.length === 1) db.run('DELETE FROM subjects WHERE id = ?', before.id);
      else if (before) db.run('DELETE FROM subject_faces WHERE subject_id = ? AND face_id = ?', before.id, faceId);
      if (name === null) return;
      db.run('INSERT OR IGNORE INTO subjects (case_id, name) VALUES (?, ?)', caseId, name);
      db.run(
        'INSERT INTO subject_faces SELECT id, ? FROM subjects WHERE case_id = ? AND name = ?',
        faceId,
        caseId,
        name,
      );
    },
  };
};
