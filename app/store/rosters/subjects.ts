import type { Subject } from '../../domain/cases/records.ts';
import type { Database } from '../shared/database.ts';

const SHOWN = 'undone_by IS NULL';

/** A subject lasts as long as they have a face, even one that left with an undone import. */
export const subjectRepository = (db: Database) => {
  const select = (where: string, ...parameters: unknown[]): Subject[] =>
    db
      .all<Omit<Subject, 'faceIds'> & { faces: string }>(
        `SELECT id, name, reference, json_group_array(face_id ORDER BY face_id) AS faces
         FROM subjects JOIN subject_faces ON subject_id = id WHERE ${where} GROUP BY id ORDER BY name, id`,
        ...parameters,
      )
      .map(({ faces, ...rest }) => ({ ...rest, faceIds: JSON.parse(faces) }));

  const of = (caseId: number, faceId: number): Subject | undefined =>
    select(
      `${SHOWN} AND +case_id = ? AND id IN (SELECT subject_id FROM subject_faces WHERE face_id = ? AND ${SHOWN})`,
      caseId,
      faceId,
    )[0];

  function dropIfFaceless(id: number): void {
    db.run('DELETE FROM subjects WHERE id = @id AND NOT EXISTS (SELECT 1 FROM subject_faces WHERE subject_id = @id)', {
      id,
    });
  }

  return {
    of,

    list: (caseId: number) => select(`${SHOWN} AND case_id = ?`, caseId),

    /** With the faces of undone imports, which an erasure must reach too. */
    listWithUndone: (caseId: number) => select('case_id = ?', caseId),

    get: (caseId: number, id: number) => select(`${SHOWN} AND case_id = ? AND id = ?`, caseId, id)[0],

    /** The first so many subjects that have this name or this reference, in any letter case. */
    sharing: (caseId: number, { name, reference }: Omit<Subject, 'id' | 'faceIds'>, limit = -1) =>
      select(
        `${SHOWN} AND id IN (
           SELECT id FROM subjects WHERE case_id = @caseId AND name = @name COLLATE NOCASE
           UNION ALL SELECT id FROM subjects WHERE case_id = @caseId AND reference = @reference COLLATE NOCASE LIMIT @limit)`,
        { caseId, name, reference, limit },
      ),

    /** One subject of each name or reference that several share, the newest first. */
    shared: (caseId: number) =>
      db.all<Omit<Subject, 'id' | 'faceIds'>>(
        `SELECT name, reference FROM subjects WHERE id IN (
           SELECT max(id) FROM subjects WHERE case_id = @caseId GROUP BY name COLLATE NOCASE HAVING count(*) > 1
           UNION SELECT max(id) FROM subjects WHERE case_id = @caseId AND reference IS NOT NULL
             GROUP BY reference COLLATE NOCASE HAVING count(*) > 1)
         ORDER BY id DESC`,
        { caseId },
      ),

    /** Those that an import's rows have named, in the order in which they were made. */
    namedBy: (importId: number) =>
      db
        .all<{ id: number }>(
          `SELECT DISTINCT subject_id AS id FROM receipts CROSS JOIN faces USING (detection_id)
           CROSS JOIN subject_faces ON face_id = faces.id WHERE import_id = ? AND subject IS NOT NULL ORDER BY 1`,
          importId,
        )
        .map(({ id }) => id),

    hasRowIn: (id: number, importId: number) =>
      db.get(
        `SELECT 1 FROM subject_faces CROSS JOIN faces ON faces.id = face_id
         CROSS JOIN receipts INDEXED BY receipts_by_detection USING (detection_id) WHERE subject_id = ? AND import_id = ?`,
        [id, importId],
      ) !== undefined,

    add: (caseId: number, name: string, reference: string | null = null) =>
      db.run('INSERT INTO subjects (case_id, name, reference) VALUES (?, ?, ?)', caseId, name, reference),

    rename: (id: number, name: string) => void db.run('UPDATE subjects SET name = ? WHERE id = ?', name, id),

    /** A face is of one subject in a case, or of none. A name that it had before an undo gives way too. */
    assign(caseId: number, faceId: number, id: number | null): void {
      const left = db.all<{ id: number }>(
        `DELETE FROM subject_faces WHERE face_id = ? AND (SELECT case_id FROM subjects WHERE id = subject_id) = ?
         RETURNING subject_id AS id`,
        [faceId, caseId],
      );
      if (id !== null) db.run('INSERT INTO subject_faces VALUES (?, ?, NULL)', id, faceId);
      for (const each of left) dropIfFaceless(each.id);
    },

    merge(id: number, intoId: number): void {
      db.run('UPDATE OR REPLACE subject_faces SET subject_id = ? WHERE subject_id = ?', intoId, id);
      dropIfFaceless(id);
    },

    hide(caseId: number, faceId: number, importId: number): void {
      const sql = 'UPDATE subject_faces SET undone_by = ? WHERE subject_id = ? AND face_id = ?';
      db.run(sql, importId, of(caseId, faceId)?.id ?? null, faceId);
    },

    bringBack: (importId: number) =>
      void db.run('UPDATE subject_faces SET undone_by = NULL WHERE undone_by = ?', importId),
  };
};
