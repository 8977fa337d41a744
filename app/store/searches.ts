import { LIMITS, type Condition, type Crowd, type Filter } from '../domain/condition.ts';
import { floatsFrom } from '../domain/embeddings.ts';
import type { Calibration, Rating } from '../domain/error-rates.ts';
import type { Model } from '../domain/models.ts';
import type { Page, Search, Stamp } from '../domain/records.ts';
import type { Database } from './database.ts';
import { conditionSql } from './faces.ts';

export interface StoredSearch extends Omit<Search, 'probe' | 'model' | 'rarestRate' | 'missRates' | 'barred'> {
  caseId: number;
  probeFaceId: number;
  model: { name: string; towers: Calibration['towers']; calibration: Calibration | null };
  rating: Rating | null;
}

export type NewSearch = Pick<StoredSearch, 'galleryId' | 'importId' | 'probeFaceId'>;
type Scope = Pick<Search, 'id' | 'galleryId' | 'importId'>;

type SearchRow = Omit<StoredSearch, 'model' | 'rating'> &
  Record<'name' | 'idTower' | 'spotTower' | 'calibration' | 'rating', string>;

const SELECT = `
  SELECT searches.id, case_id AS caseId, gallery_id AS galleryId, import_id AS importId, role, probe_face_id AS probeFaceId,
    faces, standing_out AS standingOut, unsuitable, rating, created_at AS createdAt, created_by AS createdBy,
    models.name, id_tower AS idTower, spot_tower AS spotTower, calibration
  FROM searches JOIN galleries ON galleries.id = gallery_id JOIN models ON models.id = model_id`;

/** The faces that a search should cover and has not scored yet. */
const UNSCORED = `
  SELECT face_id FROM (
    SELECT face_id FROM gallery_faces WHERE gallery_id = @galleryId AND @importId IS NULL
    UNION ALL SELECT DISTINCT id FROM receipts JOIN faces USING (detection_id) WHERE import_id = @importId
  ) AS covered
  WHERE NOT EXISTS (SELECT 1 FROM scores WHERE search_id = @id AND scores.face_id = covered.face_id)`;

const STANDS_OUT = "score > (SELECT rating ->> ('$.' || crowd || '.bar') FROM searches WHERE id = @id)";

/** The search's scores that a filter lets through. */
function filtered(filter: Filter): string {
  const tests = [
    filter.covering && "covering IN (@covering, iif(@covering = 'clear', '', 'both'))",
    filter.minEyeDistance && 'round(eye_distance) >= @minEyeDistance',
    filter.sharp && `sharpness >= ${LIMITS.sharpness.poor}`,
    filter.frontal && `turn <= ${LIMITS.turn.frontal}`,
    filter.suitable && "crowd != 'unsuitable'",
    filter.standingOut && STANDS_OUT,
  ].filter(Boolean);
  const join = tests.length > 0 ? 'LEFT JOIN conditions USING (face_id)' : '';
  return `scores ${join} WHERE ${['search_id = @id', ...tests].join(' AND ')}`;
}

function parameters(id: number, { covering, minEyeDistance }: Filter): object {
  return { id, covering, minEyeDistance };
}

const BEFORE = 'score >= @score AND (score > @score OR face_id < @faceId)';

export interface Scored {
  faceId: number;
  score: number;
  crowd: Crowd;
}

const SCORED = 'SELECT face_id AS faceId, score, crowd';

function toSearch({ name, idTower, spotTower, calibration, rating, ...rest }: SearchRow): StoredSearch {
  const model = { name, towers: { id: idTower, spot: spotTower }, calibration: JSON.parse(calibration) };
  return { ...rest, model, rating: JSON.parse(rating) };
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

  /** The first unscored faces, each with its condition and its embedding by `tower`, if it has one. */
  unscored: ({ id, galleryId, importId }: Scope, tower: string, limit: number) =>
    db
      .all<{ faceId: number; vector: Buffer | null; condition: string }>(
        `SELECT wanted.face_id AS faceId, vector, ${conditionSql('wanted.face_id')} AS condition
         FROM (${UNSCORED} LIMIT @limit) AS wanted
         LEFT JOIN embeddings ON embeddings.face_id = wanted.face_id AND tower = @tower`,
        { id, galleryId, importId, tower, limit },
      )
      .map(
        ({
          faceId,
          vector,
          condition,
        }): { faceId: number; made: { embedding: Float32Array; condition: Condition } | null } => ({
          faceId,
          made: vector && { embedding: floatsFrom(vector), condition: JSON.parse(condition) },
        }),
      ),

  /** Forgets the faces of ID photos for which another face has since been picked. */
  dropReplaced({ id, galleryId }: Scope): void {
    db.run(
      'DELETE FROM scores WHERE search_id = ? AND face_id NOT IN (SELECT face_id FROM gallery_faces WHERE gallery_id = ?)',
      id,
      galleryId,
    );
  },

  addScore(id: number, { faceId, score, crowd }: Scored): void {
    db.run('INSERT INTO scores VALUES (?, ?, ?, ?)', id, faceId, score, crowd);
  },

  scored: (id: number, faceId: number) =>
    db.get<Scored>(`${SCORED} FROM scores WHERE search_id = ? AND face_id = ?`, id, faceId),

  /** How many of the faces that a filter lets through rank before this one. */
  position: (id: number, { faceId, score }: Scored, filter: Filter = {}) =>
    db.get<{ faces: number }>(`SELECT count(*) AS faces FROM ${filtered(filter)} AND ${BEFORE}`, {
      ...parameters(id, filter),
      faceId,
      score,
    })!.faces,

  count: (id: number, filter: Filter) =>
    db.get<{ faces: number }>(`SELECT count(*) AS faces FROM ${filtered(filter)}`, parameters(id, filter))!.faces,

  ranked: (id: number, page: Page, filter: Filter = {}) =>
    db.all<Scored>(`${SCORED} FROM ${filtered(filter)} ORDER BY score DESC, face_id LIMIT @limit OFFSET @offset`, {
      ...parameters(id, filter),
      ...page,
    }),

  summarise(id: number, summary: Pick<StoredSearch, 'faces' | 'standingOut' | 'unsuitable' | 'rating'>): void {
    db.run(
      'UPDATE searches SET faces = @faces, standing_out = @standingOut, unsuitable = @unsuitable, rating = @rating WHERE id = @id',
      { ...summary, id, rating: JSON.stringify(summary.rating) },
    );
  },
});
