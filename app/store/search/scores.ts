import type { Filter, QualityGroup } from '../../domain/faces/condition.ts';
import type { Page } from '../../domain/shared/records.ts';
import { WITH_IMAGE } from '../cases/faces.ts';
import { timeSql } from '../cases/times.ts';
import type { Database } from '../shared/database.ts';
import { CASE, filtered, parametersOf } from './score-filter.ts';

export interface Scored {
  faceId: number;
  score: number;
  group: QualityGroup;
}

export type Listed = Scored & { fresh: 0 | 1 };

const SELECT = 'SELECT scores.face_id AS faceId, score, crowd AS "group", fresh';
const BY_RANK = 'ORDER BY score DESC, scores.face_id';
const BEFORE = 'score >= @score AND (score > @score OR face_id < @faceId)';
const OF_IMAGE = `JOIN faces ON faces.id = scores.face_id ${WITH_IMAGE}`;
/** The tables that say which faces somebody has been given to review, or has judged. */
const REVIEWS = ['assignments', 'judgements', 'packages'];
/** With them, all that somebody can have done to a search's face. */
export const WORK = [...REVIEWS, 'adjustments', 'corrections'];

function facesIn(tables: string[]): string {
  return tables.map((table) => `SELECT face_id FROM ${table} WHERE search_id = @id`).join(' UNION ');
}

/** Each call takes a search's id first. */
export const scoreRepository = (db: Database) => ({
  add(id: number, { faceId, score, group }: Scored, fresh = false): void {
    db.run(
      'INSERT OR IGNORE INTO scores (search_id, face_id, score, crowd, fresh) VALUES (?, ?, ?, ?, ?)',
      id,
      faceId,
      score,
      group,
      Number(fresh),
    );
  },

  /** Forgets the faces of ID photos for which another face has since been picked, unless somebody has judged them. */
  dropReplaced(id: number, galleryId: number): void {
    db.run(
      `DELETE FROM scores WHERE search_id = @id AND face_id NOT IN (SELECT face_id FROM gallery_faces WHERE gallery_id = @galleryId)
       AND face_id NOT IN (SELECT face_id FROM judgements WHERE search_id = @id)`,
      { id, galleryId },
    );
  },

  dropBelow: (id: number, floor: number) =>
    void db.run('DELETE FROM scores WHERE search_id = ? AND score < ?', id, floor),

  remove(id: number, faceIds: number[]): void {
    for (const faceId of faceIds) db.run('DELETE FROM scores WHERE search_id = ? AND face_id = ?', id, faceId);
  },

  /** The other face takes the one's row, with all the work that was done on it. */
  replace(id: number, faceId: number, by: Scored): void {
    const row = { ...by, id, old: faceId };
    this.remove(id, [by.faceId]);
    db.run(
      'UPDATE scores SET face_id = @faceId, score = @score, crowd = @group WHERE search_id = @id AND face_id = @old',
      row,
    );
    for (const table of [...WORK, 'listed_entries'])
      db.run(`UPDATE OR REPLACE ${table} SET face_id = @faceId WHERE search_id = @id AND face_id = @old`, row);
  },

  isJudgedOrSent: (id: number, faceId: number) =>
    db.get(`SELECT 1 WHERE @faceId IN (${facesIn(['judgements', 'packages'])})`, { id, faceId }) !== undefined,

  inReview: (id: number) => db.all<{ face_id: number }>(facesIn(REVIEWS), { id }).map((row) => row.face_id),

  lowestWorkedOn: (id: number) =>
    db.get<{ score: number | null }>(
      `SELECT min(+score) AS score FROM scores WHERE search_id = @id AND face_id IN (${facesIn(WORK)})`,
      { id },
    )!.score,

  get: (id: number, faceId: number) =>
    db.get<Listed>(`${SELECT} FROM scores WHERE search_id = ? AND face_id = ?`, id, faceId),

  /** How many of the faces that a filter lets through rank before this one. */
  position: (id: number, { faceId, score }: Scored, filter: Filter = {}) =>
    db.get<{ faces: number }>(`SELECT count(*) AS faces FROM ${filtered(filter)} AND ${BEFORE}`, {
      ...parametersOf(db, id, filter),
      faceId,
      score,
    })!.faces,

  /** How many places lower one face ranks than another. */
  gap: (id: number, above: Scored, { faceId, score }: Scored) =>
    db.get<{ faces: number }>(
      `SELECT count(*) AS faces FROM scores WHERE search_id = @id AND ${BEFORE} AND score <= @top AND (score < @top OR face_id >= @topFace)`,
      { id, faceId, score, top: above.score, topFace: above.faceId },
    )!.faces,

  count: (id: number, filter: Filter) =>
    db.get<{ faces: number }>(`SELECT count(*) AS faces FROM ${filtered(filter)}`, parametersOf(db, id, filter))!.faces,

  ranked: (id: number, page: Page, filter: Filter = {}) =>
    db.all<Listed>(`${SELECT} FROM ${filtered(filter)} ${BY_RANK} LIMIT @limit OFFSET @offset`, {
      ...parametersOf(db, id, filter),
      ...page,
    }),

  above: (id: number, score: number) =>
    db.all<Listed>(`${SELECT} FROM scores WHERE search_id = ? AND score > ?`, id, score),

  /** The best faces that may be grouped. */
  groupable: (id: number, limit: number) =>
    db.all<Scored>(
      `${SELECT} FROM (SELECT * FROM scores WHERE search_id = ? ${BY_RANK} LIMIT ?) AS scores
       WHERE NOT apart AND crowd != 'unsuitable' ${BY_RANK}`,
      [id, limit],
    ),

  /** Each face that is listed under another, with that one. */
  leaders(id: number): Map<number, number> {
    const sql = 'SELECT face_id AS faceId, leader FROM scores WHERE search_id = ? AND leader IS NOT NULL';
    return new Map(db.all<Record<'faceId' | 'leader', number>>(sql, id).map((row) => [row.faceId, row.leader]));
  },

  /** A face that is not named keeps its leader, as long as that one has a row. */
  setLeaders(id: number, leaders: Map<number, number | null>): void {
    const before = this.leaders(id);
    for (const [faceId, leader] of leaders)
      if (leader !== (before.get(faceId) ?? null))
        db.run('UPDATE scores SET leader = ? WHERE search_id = ? AND face_id = ?', leader, id, faceId);
    db.run(
      `UPDATE scores AS led SET leader = NULL WHERE search_id = @id AND leader IS NOT NULL
       AND NOT EXISTS (SELECT 1 FROM scores WHERE search_id = @id AND face_id = led.leader AND leader IS NULL)`,
      { id },
    );
  },

  /** Gives a face that is listed under another a row of its own. */
  setApart(id: number, faceId: number): void {
    db.run(
      'UPDATE scores SET apart = 1, leader = NULL WHERE search_id = ? AND face_id = ? AND leader IS NOT NULL',
      id,
      faceId,
    );
  },

  /** Lets a face be grouped again, unless it has been judged. */
  rejoin(id: number, faceId: number): void {
    db.run(
      `UPDATE scores SET apart = 0 WHERE search_id = @id AND face_id = @faceId
       AND face_id NOT IN (SELECT face_id FROM judgements WHERE search_id = @id)`,
      { id, faceId },
    );
  },

  /** The faces listed under one, with when each was taken. */
  led: (id: number, leader: number) =>
    db.all<Listed & { takenAt: string | null }>(
      `${SELECT}, ${timeSql(CASE).takenAt} AS takenAt FROM scores INDEXED BY scores_by_leader ${OF_IMAGE}
       WHERE search_id = @id AND leader = @leader ${BY_RANK}`,
      { id, leader },
    ),

  /** How many scores of roster entries that are gone lie above this one. */
  absentAbove: (id: number, score: number) =>
    db.get<{ faces: number }>(
      'SELECT count(*) AS faces FROM absent_scores WHERE search_id = ? AND score > ?',
      id,
      score,
    )!.faces,

  /** The ranks of those that are gone. */
  absentRanks: (id: number) =>
    db
      .all<{ rank: number }>(
        `SELECT rank FROM (SELECT row_number() OVER (ORDER BY score DESC) AS rank, absent FROM (
           SELECT score, 0 AS absent FROM scores WHERE search_id = @id UNION ALL SELECT score, 1 FROM absent_scores WHERE search_id = @id))
         WHERE absent`,
        { id },
      )
      .map(({ rank }) => rank),

  markSeen: (id: number) => void db.run('UPDATE scores SET fresh = 0 WHERE search_id = ? AND fresh', id),
});
