import type { Stamp } from '../../domain/shared/records.ts';
import type { LabelledPair, Side } from '../../domain/training/pairs.ts';
import type { Database } from '../shared/database.ts';

const EITHER = '(id_face, spot_face) IN (VALUES (@idFace, @spotFace), (@spotFace, @idFace))';

export const pairRepository = (db: Database) => ({
  faces: () =>
    db.all<{ faceId: number; file: string; side: Side | null; sha256: string }>(
      `SELECT face_id AS faceId, file, side, sha256 FROM training_faces JOIN faces ON faces.id = face_id
       JOIN detections ON detections.id = detection_id ORDER BY face_id`,
    ),

  /** With its pairs. */
  removeFace: (faceId: number) => void db.run('DELETE FROM training_faces WHERE face_id = ?', faceId),

  renameFace: (faceId: number, file: string) =>
    void db.run('UPDATE training_faces SET file = ? WHERE face_id = ?', file, faceId),

  remove: ({ idFace, spotFace }: LabelledPair) =>
    void db.run('DELETE FROM training_pairs WHERE id_face = ? AND spot_face = ?', idFace, spotFace),

  fileOf: (faceId: number) =>
    db.get<{ file: string }>('SELECT file FROM training_faces WHERE face_id = ?', faceId)?.file,

  addFace(faceId: number, file: string): void {
    db.run('INSERT OR IGNORE INTO training_faces (face_id, file) VALUES (?, ?)', faceId, file);
  },

  setSide(faceId: number, side: Side): void {
    db.run('UPDATE training_faces SET side = ? WHERE face_id = ?', side, faceId);
  },

  list: (): LabelledPair[] =>
    db
      .all<Omit<LabelledPair, 'checked'> & { checked: 0 | 1 }>(
        'SELECT id_face AS idFace, spot_face AS spotFace, label, checked FROM training_pairs',
      )
      .map((pair) => ({ ...pair, checked: pair.checked === 1 })),

  /** A label from a folder or a sheet never replaces one that somebody gave while looking at the faces. */
  put({ idFace, spotFace, label, checked }: LabelledPair, stamp: Stamp): void {
    const row = { idFace, spotFace, label, checked: Number(checked), ...stamp };

    if (checked) db.run(`DELETE FROM offers WHERE ${EITHER}`, row);
    db.run(`DELETE FROM training_pairs WHERE ${EITHER} AND checked <= @checked`, row);
    db.run(
      `INSERT INTO training_pairs SELECT @idFace, @spotFace, @label, @checked, @createdAt, @createdBy
       WHERE NOT EXISTS (SELECT 1 FROM training_pairs WHERE ${EITHER})`,
      row,
    );
  },

  /** The label that somebody gave while looking at the faces. */
  checked: (idFace: number, spotFace: number) =>
    db.get<Pick<LabelledPair, 'label'> & Pick<Stamp, 'createdBy'>>(
      `SELECT label, created_by AS createdBy FROM training_pairs WHERE ${EITHER} AND checked`,
      { idFace, spotFace },
    ),

  holds: (faceId: number) =>
    db.get(
      'SELECT 1 FROM training_faces WHERE face_id = @faceId UNION SELECT 1 FROM offers WHERE @faceId IN (id_face, spot_face)',
      { faceId },
    ) !== undefined,

  offers: () =>
    db.all<Omit<LabelledPair, 'checked'>>('SELECT id_face AS idFace, spot_face AS spotFace, label FROM offers'),

  offer(caseId: number, { idFace, spotFace, label }: Omit<LabelledPair, 'checked'>): void {
    db.run('INSERT OR REPLACE INTO offers VALUES (?, ?, ?, ?)', idFace, spotFace, caseId, label);
  },

  /** The first few candidates that nobody has labelled, of each search that a person has seen, the newest first. */
  unlabelled: (person: string, each: number, limit: number) =>
    db.all<{ caseId: number; idFace: number; spotFace: number }>(
      `SELECT DISTINCT caseId, idFace, spotFace FROM (
         SELECT case_id AS caseId, iif(role = 'spot', probe_face_id, face_id) AS idFace, iif(role = 'spot', face_id, probe_face_id) AS spotFace
         FROM searches JOIN galleries ON galleries.id = gallery_id JOIN faces ON faces.id IN (
           SELECT face_id FROM scores WHERE search_id = searches.id ORDER BY score DESC LIMIT ?)
         JOIN scores ON search_id = searches.id AND face_id = faces.id
         WHERE NOT on_footage AND roster = 'null' AND searches.id IN (SELECT search_id FROM exposures WHERE same_name(person, ?)) ORDER BY searches.id DESC, face_id)
       WHERE idFace != spotFace AND NOT EXISTS (
         SELECT 1 FROM training_pairs WHERE (id_face, spot_face) IN (VALUES (idFace, spotFace), (spotFace, idFace)))
       LIMIT ?`,
      [each, person, limit],
    ),
});
