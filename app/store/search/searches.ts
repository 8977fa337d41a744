import { LRUCache } from 'lru-cache';
import type { Condition } from '../../domain/faces/condition.ts';
import { floatsFrom } from '../../domain/faces/embeddings.ts';
import { towerKeys, type Licence, type Model } from '../../domain/models/models.ts';
import { summaryOf } from '../../domain/models/validation.ts';
import type { Search } from '../../domain/search/searches.ts';
import type { Stamp } from '../../domain/shared/records.ts';
import { RULE, type Calibration, type ProbeState, type Rating } from '../../domain/statistics/error-rates.ts';
import { conditionSql } from '../cases/faces.ts';
import { replacedSql } from '../cases/markings.ts';
import { validationRepository } from '../models/validations.ts';
import type { Database } from '../shared/database.ts';

export interface StoredSearch extends Omit<
  Search,
  'probe' | 'probes' | 'subject' | 'fresh' | 'model' | 'rarestRate' | 'missRates' | 'missRanges' | 'barred'
> {
  caseId: number;
  probeFaceIds: number[];
  /** Null until it has been rated. */
  probeState: ProbeState | null;
  /** When it last took in faces. */
  extendedAt: string | null;
  model: { name: string; towers: Calibration['towers']; calibration: Calibration | null; licence: Licence | null };
  rating: Rating | null;
  /** Both null unless its gallery is large. It then covers the positions below the one, and lists the scores from the other. */
  through: number | null;
  floor: number | null;
  /** How many rows it lists at least. */
  depth: number;
}

export type NewSearch = Pick<Search, 'galleryId' | 'importId'> & { probeFaceId: number };
/** With an `id`, it repeats that search, and leaves out the same faces. */
type Plan = Pick<Search, 'galleryId' | 'importId'> & Partial<Pick<Search, 'id' | 'onFootage' | 'roster' | 'batchId'>>;

type Scope = Pick<Search, 'id' | 'galleryId' | 'importId'>;

type SearchRow = Omit<
  StoredSearch,
  'model' | 'rating' | 'probeFaceIds' | 'probeState' | 'validation' | 'onFootage' | 'roster' | 'authorisation'
> & { onFootage: number } & Record<'roster' | 'authorisation', string> &
  Record<
    'name' | 'idTower' | 'spotTower' | 'calibration' | 'licence' | 'rating' | 'probes' | 'probeState' | 'validation',
    string
  >;

const SELECT = `
  SELECT searches.id, case_id AS caseId, gallery_id AS galleryId, import_id AS importId, role, package, through, floor, depth, unlisted,
    rule, probe_state AS probeState, validation,
    on_footage AS onFootage, roster, batch_id AS batchId, authorisation,
    (SELECT json_group_array(face_id ORDER BY face_id != probe_face_id, face_id) FROM search_probes WHERE search_id = searches.id) AS probes,
    app_version AS appVersion, extended_at AS extendedAt,
    faces, standing_out AS standingOut, unsuitable, rating, created_at AS createdAt, created_by AS createdBy,
    models.name, id_tower AS idTower, spot_tower AS spotTower, calibration, licence
  FROM searches JOIN galleries ON galleries.id = gallery_id JOIN models ON models.id = model_id`;

const CASE = '(SELECT case_id FROM galleries WHERE id = @galleryId)';

const AUTHORISATION = `
  SELECT iif(authorised_by || authority = '' AND authorised_on IS NULL, 'null',
    json_object('authorisedBy', authorised_by, 'authorisedOn', authorised_on, 'authority', authority))
  FROM cases JOIN galleries ON case_id = cases.id WHERE galleries.id = ?`;

/** A search of a standing roster never grows, nor does one for somebody who has left theirs. */
const IS_CLOSED = `roster != 'null' AND NOT EXISTS (
  SELECT 1 FROM listed_entries WHERE search_id = searches.id AND face_id = probe_face_id AND photo_id IS NOT NULL)`;

/** The faces of the files that an import brought, as they stand in its case. */
const IMPORTED = `
  WITH brought AS (SELECT detection_id, span_start, span_end FROM receipts JOIN imports ON imports.id = import_id
    WHERE import_id = @importId AND status IS NOT 'refused')
  SELECT DISTINCT face_id FROM (
    SELECT faces.id AS face_id, span_start, span_end FROM brought JOIN faces USING (detection_id)
    UNION ALL SELECT face_id, span_start, span_end FROM brought JOIN markings USING (detection_id) WHERE case_id = ${CASE} AND NOT taken_back
  ) LEFT JOIN places USING (face_id)
  WHERE (stream IS NULL OR last_seen >= span_start AND first_seen < span_end) AND face_id NOT IN (${replacedSql(CASE)})`;

/** The faces that a search should cover and has not scored yet. One that it has under earlier landmarks is not new. */
const UNSCORED = `
  SELECT face_id FROM (
    SELECT face_id FROM gallery_faces WHERE gallery_id = @galleryId AND @importId IS NULL UNION ALL SELECT face_id FROM (${IMPORTED})
  ) AS covered
  WHERE NOT EXISTS (SELECT 1 FROM scores WHERE search_id = @id AND scores.face_id = covered.face_id) AND face_id NOT IN (
    SELECT markings.face_id FROM markings CROSS JOIN scores ON search_id = @id AND scores.face_id = replaces)
  AND face_id NOT IN (SELECT face_id FROM search_exclusions WHERE search_id = @id)`;

/** The stored JSON of a rating and of a probe's state has these two keys under other names. */
function toStored(value: Rating | ProbeState | null): string {
  return JSON.stringify(value).replaceAll('"threshold":', '"bar":').replaceAll('"group":', '"crowd":');
}

function fromStored(json: string) {
  return JSON.parse(json.replaceAll('"bar":', '"threshold":').replaceAll('"crowd":', '"group":'));
}

/** Many searches share one calibration, which is long. */
const calibrations = new LRUCache<string, { tables: Calibration | null }>({
  max: 8,
  memoMethod: (json) => ({ tables: JSON.parse(json) }),
});

function toSearch({
  name,
  idTower,
  spotTower,
  calibration,
  licence,
  rating,
  probes,
  probeState,
  validation,
  onFootage,
  roster,
  authorisation,
  ...rest
}: SearchRow): StoredSearch {
  const towers = { id: idTower, spot: spotTower };
  const model = { name, towers, calibration: calibrations.memo(calibration).tables, licence: JSON.parse(licence) };
  return {
    ...rest,
    model,
    rating: fromStored(rating),
    probeFaceIds: JSON.parse(probes),
    probeState: fromStored(probeState),
    validation: JSON.parse(validation),
    onFootage: onFootage === 1,
    roster: JSON.parse(roster),
    authorisation: JSON.parse(authorisation),
  };
}

export const searchRepository = (db: Database) => ({
  list: (caseId: number) =>
    db.all<SearchRow>(`${SELECT} WHERE case_id = ? ORDER BY searches.id DESC`, caseId).map(toSearch),

  /** All but those that came in a review package, which have no scores. The oldest first. */
  scored: (caseId: number) =>
    db.all<SearchRow>(`${SELECT} WHERE case_id = ? AND package IS NULL ORDER BY searches.id`, caseId).map(toSearch),

  single: (caseId: number) =>
    db
      .all<SearchRow>(`${SELECT} WHERE case_id = ? AND batch_id IS NULL ORDER BY searches.id DESC`, caseId)
      .map(toSearch),

  ofBatch: (batchId: number) =>
    db.all<SearchRow>(`${SELECT} WHERE batch_id = ? ORDER BY searches.id`, batchId).map(toSearch),

  get: (id: number) => db.all<SearchRow>(`${SELECT} WHERE searches.id = ?`, id).map(toSearch)[0],

  /** @param probes the first stands for them all */
  add(
    { id: repeated, galleryId, importId, onFootage = false, roster = null, batchId = null }: Plan,
    probes: number[],
    model: Model,
    version: string,
    { createdAt, createdBy }: Stamp,
  ): number {
    if (repeated && roster)
      throw new Error(
        'A search with a standing roster is not repeated by itself. Search the roster again with the corrected face.',
      );
    const identity = [model.name, model.towers.id.key, model.towers.spot.key, JSON.stringify(model.calibration)];
    db.run(
      `INSERT INTO models (name, id_tower, spot_tower, calibration, licence) VALUES (?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET licence = excluded.licence`,
      [...identity, JSON.stringify(model.licence)],
    );
    const validations = validationRepository(db).ofModel(towerKeys(model.towers));
    const cited = JSON.stringify(validations.map(summaryOf).find(Boolean) ?? null);
    const id = db.run(
      `INSERT INTO searches (gallery_id, import_id, probe_face_id, app_version, created_at, created_by, rule, validation, on_footage, roster, batch_id,
         authorisation, model_id)
       SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (${AUTHORISATION}), id FROM models WHERE (name, id_tower, spot_tower, calibration) = (?, ?, ?, ?)`,
      [
        galleryId,
        importId,
        probes[0],
        version,
        createdAt,
        createdBy,
        RULE,
        cited,
        Number(onFootage),
        JSON.stringify(roster),
        batchId,
        galleryId,
        ...identity,
      ],
    );
    db.run(
      'INSERT INTO search_exclusions SELECT ?, face_id FROM search_exclusions WHERE search_id = ?',
      id,
      repeated ?? null,
    );
    for (const face of probes) db.run('INSERT INTO search_probes VALUES (?, ?)', id, face);
    return id;
  },

  countUnscored({ id, galleryId, importId }: Scope): number {
    const sql = `SELECT CASE
        WHEN ${IS_CLOSED} THEN 0
      WHEN through IS NOT NULL THEN (SELECT count(*) FROM gallery_faces WHERE gallery_id = @galleryId AND position >= through)
        WHEN @importId IS NULL AND faces = 0 AND NOT on_footage THEN (SELECT size FROM galleries WHERE id = @galleryId)
        ELSE (SELECT count(*) FROM (${UNSCORED})) END AS faces FROM searches WHERE id = @id`;
    return db.get<{ faces: number }>(sql, { id, galleryId, importId })!.faces;
  },

  isClosed: (id: number) => db.get(`SELECT 1 FROM searches WHERE id = ? AND ${IS_CLOSED}`, id) !== undefined,

  exclude(id: number, faceIds: number[]): void {
    for (const faceId of faceIds) db.run('INSERT OR IGNORE INTO search_exclusions VALUES (?, ?)', id, faceId);
  },

  /** Leaves out every face in the pictures searched with, and in those moments of a video. */
  excludeBesideProbes(id: number): void {
    db.run(
      `INSERT OR IGNORE INTO search_exclusions SELECT search_id, other.id FROM search_probes
       JOIN faces AS probe ON probe.id = search_probes.face_id JOIN detections AS own ON own.id = probe.detection_id
       LEFT JOIN places AS here ON here.face_id = probe.id
       JOIN detections USING (sha256) JOIN faces AS other ON other.detection_id = detections.id
       LEFT JOIN places AS there ON there.face_id = other.id
       WHERE search_id = ? AND iif(here.stream IS NULL, coalesce(here.picture, own.sha256) = coalesce(there.picture, own.sha256),
         there.stream = here.stream AND there.first_frame <= here.last_frame AND there.last_frame >= here.first_frame)`,
      id,
    );
  },

  /** The faces that it leaves out, among its gallery's members below a position. */
  excluded: (id: number, through: number): number[] =>
    db
      .all<{ faceId: number }>(
        `SELECT face_id AS faceId FROM search_exclusions CROSS JOIN searches ON searches.id = search_id CROSS JOIN gallery_faces USING (gallery_id, face_id)
         WHERE search_id = ? AND position < ?`,
        [id, through],
      )
      .map(({ faceId }) => faceId),

  setReach(id: number, reach: Pick<StoredSearch, 'through' | 'floor' | 'depth'>): void {
    db.run('UPDATE searches SET through = @through, floor = @floor, depth = @depth WHERE id = @id', { ...reach, id });
  },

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

  setExtended: (id: number, { createdAt }: Stamp) =>
    void db.run('UPDATE searches SET extended_at = ? WHERE id = ?', createdAt, id),

  summarise(
    id: number,
    summary: Pick<StoredSearch, 'faces' | 'standingOut' | 'unsuitable' | 'unlisted' | 'rating' | 'probeState'>,
  ): void {
    db.run(
      `UPDATE searches SET faces = @faces, standing_out = @standingOut, unsuitable = @unsuitable, unlisted = @unlisted,
         rating = @rating, probe_state = @probeState WHERE id = @id`,
      { ...summary, id, rating: toStored(summary.rating), probeState: toStored(summary.probeState) },
    );
  },
});
