import type { Condition } from '../../domain/faces/condition.ts';
import type { Placed } from '../../domain/people/grouping.ts';
import type { Grouping, Person } from '../../domain/people/people.ts';
import { EVERYTHING, type Page, type Stamp } from '../../domain/shared/records.ts';
import { WITH_IMAGE } from '../cases/faces.ts';
import { agreedOffsetSql, receiptsOf } from '../cases/origins.ts';
import { timeSql } from '../cases/times.ts';
import { Database } from '../shared/database.ts';

const SELECT = 'SELECT id, sightings, exhibits, by_hand AS byHand, unsuitable FROM people';

const SPOTS = "gallery_faces WHERE gallery_id IN (SELECT id FROM galleries WHERE case_id = @caseId AND role = 'spot')";

const WITH_FILE =
  'person_faces CROSS JOIN faces ON faces.id = person_faces.face_id CROSS JOIN detections ON detections.id = faces.detection_id';

/** Of the files of a person's faces: the exhibit's reference or, with none, the file's hash. */
const EXHIBITS = `
  SELECT DISTINCT coalesce((SELECT min(nullif(exhibit, '')) FROM ${receiptsOf('person_faces.case_id', 'detections.sha256')}), detections.sha256) AS exhibit
  FROM ${WITH_FILE} WHERE person_id = @id`;

/** A spot with what grouping needs of it. Its embedding is missing if the tower has not made it. */
export interface SpotRow extends Placed, Condition {
  faceId: number;
  vector: Buffer | null;
  confidence: number;
  personId: number | null;
  byHand: 0 | 1 | null;
}

/** A frame that was taken by hand counts as a still, or it could never share a card with the track that it lies in. */
const IS_STILL =
  "stream IS NULL OR EXISTS (SELECT 1 FROM markings WHERE markings.face_id = faces.id AND kind LIKE 'taken%')";

const PLACED = `iif(${IS_STILL}, coalesce(places.picture, detections.sha256), detections.sha256 || stream) AS source,
  coalesce(first_frame, 0) AS firstFrame, coalesce(last_frame, 0) AS lastFrame`;

export const peopleRepository = (db: Database) => {
  const select = (rest: string, ...parameters: unknown[]): Person[] =>
    db
      .all<Omit<Person, 'byHand' | 'unsuitable'> & Record<'byHand' | 'unsuitable', number>>(
        `${SELECT} ${rest}`,
        ...parameters,
      )
      .map((row) => ({ ...row, byHand: row.byHand === 1, unsuitable: row.unsuitable === 1 }));

  /** Brings a card's counts up to date, and removes one with no face. */
  function recount(id: number): void {
    db.run(
      `UPDATE people SET exhibits = (SELECT count(DISTINCT lower(exhibit)) FROM (${EXHIBITS})),
       (sightings, unsuitable) = (SELECT count(*), coalesce(max(quality), 0) = 0 FROM person_faces WHERE person_id = @id) WHERE id = @id`,
      { id },
    );
    db.run('DELETE FROM people WHERE id = ? AND sightings = 0', id);
  }

  return {
    recount,

    groupingOf: (caseId: number) =>
      db.get<Grouping>(
        'SELECT model, created_at AS createdAt, created_by AS createdBy FROM groupings WHERE case_id = ?',
        caseId,
      ),

    /** The first request's stamp stays. */
    begin: (caseId: number, model: string, { createdAt, createdBy }: Stamp) =>
      void db.run(
        'INSERT INTO groupings VALUES (?, ?, 0, ?, ?) ON CONFLICT DO UPDATE SET model = excluded.model',
        caseId,
        model,
        createdAt,
        createdBy,
      ),

    markStale: (caseId: number) => void db.run('UPDATE groupings SET stale = 1 WHERE case_id = ?', caseId),

    isStale: (caseId: number) => db.get('SELECT 1 FROM groupings WHERE case_id = ? AND stale', caseId) !== undefined,

    recountAll(caseId: number): void {
      for (const { id } of select('WHERE case_id = ?', caseId)) recount(id);
      db.run('UPDATE groupings SET stale = 0 WHERE case_id = ?', caseId);
    },

    countSpots: (caseId: number) =>
      db.get<{ faces: number }>(`SELECT count(DISTINCT face_id) AS faces FROM ${SPOTS}`, { caseId })!.faces,

    countGrouped: (caseId: number) =>
      db.get<{ faces: number }>('SELECT count(*) AS faces FROM person_faces WHERE case_id = ?', caseId)!.faces,

    counts: (caseId: number) =>
      db.get<Record<'people' | 'faces' | 'unsuitable', number>>(
        'SELECT count(*) AS people, total(sightings) AS faces, total(unsuitable) AS unsuitable FROM people WHERE case_id = ?',
        caseId,
      )!,

    spots: (caseId: number, tower: string) =>
      db.each<SpotRow>(
        `SELECT faces.id AS faceId, vector, confidence, covering, sharpness, eye_distance AS eyeDistance, turn, unreadable, ${PLACED},
           person_id AS personId, by_hand AS byHand
         FROM faces ${WITH_IMAGE} LEFT JOIN conditions ON conditions.face_id = faces.id
         LEFT JOIN embeddings ON embeddings.face_id = faces.id AND tower = @tower
         LEFT JOIN person_faces ON person_faces.face_id = faces.id AND person_faces.case_id = @caseId LEFT JOIN people ON people.id = person_id
         WHERE faces.id IN (SELECT face_id FROM ${SPOTS}) ORDER BY faces.id`,
        { caseId, tower },
      ),

    isSpot: (caseId: number, faceId: number) =>
      db.get(`SELECT 1 FROM ${SPOTS} AND face_id = @faceId`, { caseId, faceId }) !== undefined,

    /** Every face in the files of these ones, with where it is. */
    placedWith: (faceIds: number[]) =>
      db.all<Placed & { faceId: number }>(
        `SELECT faces.id AS faceId, ${PLACED} FROM faces ${WITH_IMAGE} WHERE detections.sha256 IN (
           SELECT sha256 FROM faces JOIN detections ON detections.id = detection_id WHERE faces.id IN (SELECT value FROM json_each(?)))`,
        JSON.stringify(faceIds),
      ),

    /** Those in most exhibits first. */
    list: (caseId: number, page: Page) =>
      select(
        'WHERE case_id = @caseId ORDER BY unsuitable, exhibits DESC, sightings DESC, id LIMIT @limit OFFSET @offset',
        { caseId, ...page },
      ),

    get: (caseId: number, id: number) => select('WHERE case_id = ? AND id = ?', caseId, id)[0],

    ofFace: (caseId: number, faceId: number) =>
      db.get<{ id: number }>(
        'SELECT person_id AS id FROM person_faces WHERE face_id = ? AND case_id = ?',
        faceId,
        caseId,
      )?.id,

    /** The best first. */
    facesOf: (id: number, page: Page = EVERYTHING) =>
      db
        .all<{ faceId: number }>(
          'SELECT face_id AS faceId FROM person_faces WHERE person_id = @id ORDER BY quality DESC, face_id LIMIT @limit OFFSET @offset',
          { id, ...page },
        )
        .map(({ faceId }) => faceId),

    /** By their corrected times, and those with none last. */
    inOrderOfTime(id: number, page: Page): { faceId: number; isTimed: 0 | 1 }[] {
      const caseId = 'person_faces.case_id';
      return db.all(
        `SELECT faceId, at IS NOT NULL AS isTimed FROM (
           SELECT faces.id AS faceId, ${timeSql(caseId).seconds} + coalesce(${agreedOffsetSql(caseId, 'detections.sha256')}, 0) AS at
           FROM person_faces CROSS JOIN faces ON faces.id = person_faces.face_id ${WITH_IMAGE} WHERE person_id = @id)
         ORDER BY at NULLS LAST, faceId LIMIT @limit OFFSET @offset`,
        { id, ...page },
      );
    },

    exhibitsOf: (id: number, limit: number) =>
      db.all<{ exhibit: string }>(`${EXHIBITS} LIMIT @limit`, { id, limit }).map(({ exhibit }) => exhibit),

    add: (caseId: number) => db.run('INSERT INTO people (case_id) VALUES (?)', caseId),

    addFace: (caseId: number, faceId: number, id: number, quality: number) =>
      void db.run('INSERT OR IGNORE INTO person_faces VALUES (?, ?, ?, ?)', faceId, caseId, id, quality),

    moveFace: (caseId: number, faceId: number, id: number) =>
      void db.run('UPDATE person_faces SET person_id = ? WHERE face_id = ? AND case_id = ?', id, faceId, caseId),

    merge(id: number, intoId: number): void {
      db.run('UPDATE person_faces SET person_id = ? WHERE person_id = ?', intoId, id);
      db.run('UPDATE people SET by_hand = 1 WHERE id = ? AND (SELECT by_hand FROM people WHERE id = ?)', intoId, id);
      db.run('DELETE FROM people WHERE id = ?', id);
    },

    setByHand: (id: number) => void db.run('UPDATE people SET by_hand = 1 WHERE id = ?', id),
  };
};
