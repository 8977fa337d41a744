import type { Role } from '../../domain/faces/faces.ts';
import type { Adjustment, Correction, Judgement, LoggedAdjustment } from '../../domain/review/judgements.ts';
import { nameKey } from '../../domain/shared/names.ts';
import type { Stamp } from '../../domain/shared/records.ts';
import type { Database } from '../shared/database.ts';

const STAMP = 'created_at AS createdAt, created_by AS createdBy';

type Row = Omit<Judgement, 'features' | 'sawList' | 'independent' | 'superseded'> &
  Record<'sawList' | 'independent', number> & { features: string };

/** What reviewers made of a search's candidates, and what they did on the way. */
export const judgementRepository = (db: Database) => ({
  /** Of a search, or of one of its faces. The oldest first. */
  list(searchId: number, faceId?: number): Judgement[] {
    const rows = db.all<Row>(
      `SELECT id, face_id AS faceId, outcome, features, notes, saw_list AS sawList, independent, ${STAMP}
       FROM judgements WHERE search_id = @searchId ${faceId ? 'AND face_id = @faceId' : ''} ORDER BY id`,
      { searchId, faceId },
    );
    const latest = new Set(new Map(rows.map((row) => [`${row.faceId} ${nameKey(row.createdBy)}`, row])).values());
    return rows.map((row) => ({
      ...row,
      features: JSON.parse(row.features),
      sawList: row.sawList === 1,
      independent: row.independent === 1,
      superseded: !latest.has(row),
    }));
  },

  add: (searchId: number, judgement: Omit<Judgement, 'id' | 'superseded'>) =>
    db.run(
      `INSERT INTO judgements
       VALUES (NULL, @searchId, @faceId, @outcome, @features, @notes, @sawList, @independent, @createdAt, @createdBy)`,
      {
        ...judgement,
        searchId,
        features: JSON.stringify(judgement.features),
        sawList: Number(judgement.sawList),
        independent: Number(judgement.independent),
      },
    ),

  /** The searches of a case in which somebody has found a potential candidate. */
  withLeads: (caseId: number) =>
    db
      .all<{ id: number }>(
        `SELECT DISTINCT search_id AS id FROM judgements JOIN searches ON searches.id = search_id
         JOIN galleries ON galleries.id = gallery_id WHERE case_id = ? AND outcome = 'potential' AND package IS NULL`,
        caseId,
      )
      .map(({ id }) => id),

  adjustments: (searchId: number): LoggedAdjustment[] =>
    db
      .all<Omit<LoggedAdjustment, 'settings'> & { settings: string }>(
        `SELECT face_id AS faceId, role, settings, ${STAMP} FROM adjustments WHERE search_id = ? ORDER BY id`,
        searchId,
      )
      .map((row) => ({ ...row, settings: JSON.parse(row.settings) })),

  addAdjustment: (
    searchId: number,
    faceId: number,
    role: Role,
    settings: Adjustment,
    { createdAt, createdBy }: Stamp,
  ) =>
    db.run(
      'INSERT INTO adjustments VALUES (NULL, ?, ?, ?, ?, ?, ?)',
      searchId,
      faceId,
      role,
      JSON.stringify(settings),
      createdAt,
      createdBy,
    ),

  /** The oldest first. */
  corrections: (searchId: number): Correction[] =>
    db
      .all<Omit<Correction, 'takesBack'> & { takesBack: number }>(
        `SELECT face_id AS faceId, role, rank_before AS rankBefore, rank_after AS rankAfter, score_before AS scoreBefore,
           score_after AS scoreAfter, takes_back AS takesBack, ${STAMP} FROM corrections WHERE search_id = ? ORDER BY id`,
        searchId,
      )
      .map((row) => ({ ...row, takesBack: row.takesBack === 1 })),

  addCorrection: (searchId: number, correction: Correction) =>
    db.run(
      `INSERT INTO corrections VALUES (NULL, @searchId, @faceId, @role, @rankBefore, @rankAfter, @createdAt, @createdBy,
         @scoreBefore, @scoreAfter, @takesBack)`,
      { ...correction, searchId, takesBack: Number(correction.takesBack) },
    ),
});
