import type { Baseline, Calibration } from '../domain/error-rates.ts';
import type { Model } from '../domain/models.ts';
import type { Page, Search, Stamp } from '../domain/records.ts';
import type { Database } from './database.ts';
import { toVector } from './faces.ts';

export interface StoredSearch extends Omit<Search, 'probe' | 'model' | 'rarestRate'> {
  caseId: number;
  probeFaceId: number;
  model: { name: string; towers: Calibration['towers']; calibration: Calibration | null };
  baseline: Baseline | null;
}

export type NewSearch = Pick<StoredSearch, 'galleryId' | 'importId' | 'probeFaceId'>;
type Scope = Pick<Search, 'id' | 'galleryId' | 'importId'>;

type SearchRow = Omit<StoredSearch, 'model' | 'baseline'> &
  Record<'name' | 'idTower' | 'spotTower' | 'calibration' | 'baseline', string>;

const SELECT = `
  SELECT searches.id, case_id AS caseId, gallery_id AS galleryId, import_id AS importId, role, probe_face_id AS probeFaceId,
    faces, standing_out AS standingOut, baseline, created_at AS createdAt, created_by AS createdBy,
    models.name, id_tower AS idTower, spot_tower AS spotTower, calibration
  FROM searches JOIN galleries ON galleries.id = gallery_id JOIN models ON models.id = model_id`;

/** The faces that a search should cover and has not scored yet. */
const UNSCORED = `
  SELECT face_id FROM (
    SELECT face_id FROM gallery_faces WHERE gallery_id = @galleryId AND @importId IS NULL
    UNION ALL SELECT DISTINCT id FROM receipts JOIN faces USING (detection_id) WHERE import_id = @importId
  ) AS covered
  WHERE NOT EXISTS (SELECT 1 FROM scores WHERE search_id = @id AND scores.face_id = covered.face_id)`;

function toSearch({ name, idTower, spotTower, calibration, baseline, ...rest }: SearchRow): StoredSearch {
  const model = { name, towers: { id: idTower, spot: spotTower }, calibration: JSON.parse(calibration) };
  return { ...rest, model, baseline: JSON.parse(baseline) };
}

export const searchRepository = (db: Database) => ({
  list: (caseId: number) =>
    db.all<SearchRow>(`${SELECT} WHERE case_id = ? ORDER BY searches.id DESC`, caseId).map(toSearch),

  get: (id: number) => db.all<SearchRow>(`${SELECT} WHERE searches.id = ?`, id).map(toSearch)[0],

  add({ galleryId, importId, probeFaceId }: NewSearch, model: Model, { createdAt, createdBy }: Stamp): number {
    const identity = [model.name, model.towers.id.key, model.towers.spot.key, JSON.stringify(model.calibration)];
    db.run('INSERT OR IGNORE INTO models (name, id_tower, spot_tower, calibration) VALUES (?, ?, ?, ?)', identity);
    return db.run(
      `INSERT INTO searches (gallery_id, import_id, probe_face_id, created_at, created_by, model_id)
       SELECT ?, ?, ?, ?, ?, id FROM models WHERE (name, id_tower, spot_tower, calibration) = (?, ?, ?, ?)`,
      [galleryId, importId, probeFaceId, createdAt, createdBy, ...identity],
    );
  },

  countUnscored: ({ id, galleryId, importId }: Scope) =>
    db.get<{ faces: number }>(`SELECT count(*) AS faces FROM (${UNSCORED})`, { id, galleryId, importId })!.faces,

  /** The first unscored faces, each with its embedding by `tower` if it has one. */
  unscored: ({ id, galleryId, importId }: Scope, tower: string, limit: number) =>
    db
      .all<{ faceId: number; vector: Buffer | null }>(
        `SELECT wanted.face_id AS faceId, vector FROM (${UNSCORED} LIMIT @limit) AS wanted
         LEFT JOIN embeddings ON embeddings.face_id = wanted.face_id AND tower = @tower`,
        { id, galleryId, importId, tower, limit },
      )
      .map(({ faceId, vector }) => ({ faceId, embedding: vector && toVector(vector) })),

  /** Forgets the faces of ID photos for which another face has since been picked. */
  dropReplaced({ id, galleryId }: Scope): void {
    db.run(
      'DELETE FROM scores WHERE search_id = ? AND face_id NOT IN (SELECT face_id FROM gallery_faces WHERE gallery_id = ?)',
      id,
      galleryId,
    );
  },

  addScore(id: number, faceId: number, score: number): void {
    db.run('INSERT INTO scores VALUES (?, ?, ?)', id, faceId, score);
  },

  /** How many faces rank before this one, if the search has scored it. */
  position: (id: number, faceId: number) =>
    db.get<{ position: number }>(
      `SELECT (SELECT count(*) FROM scores WHERE search_id = @id AND score >= own.score AND (score > own.score OR face_id < @faceId))
       AS position FROM scores AS own WHERE search_id = @id AND face_id = @faceId`,
      { id, faceId },
    )?.position,

  scores: (id: number) =>
    Float32Array.from(
      db.all<{ score: number }>('SELECT score FROM scores WHERE search_id = ?', id),
      ({ score }) => score,
    ),

  ranked: (id: number, { offset, limit }: Page) =>
    db.all<{ faceId: number; score: number }>(
      'SELECT face_id AS faceId, score FROM scores WHERE search_id = ? ORDER BY score DESC, face_id LIMIT ? OFFSET ?',
      [id, limit, offset],
    ),

  summarise(id: number, faces: number, standingOut: number, baseline: Baseline | null): void {
    const sql = 'UPDATE searches SET faces = ?, standing_out = ?, baseline = ? WHERE id = ?';
    db.run(sql, faces, standingOut, JSON.stringify(baseline), id);
  },
});
