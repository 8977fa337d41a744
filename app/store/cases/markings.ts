// Faces whose landmarks were set by hand, or that the player has added. Detections are shared between cases, so each case says for itself which stand.
import type { Marking, PlayerKind } from '../../domain/cases/records.ts';
import type { Stamp } from '../../domain/shared/records.ts';
import type { Database } from '../shared/database.ts';

/** What stands in a detection's `detector` for a face set by hand, before a random part. */
export const BY_HAND = 'hand ';

/** The faces that another has replaced in a case. */
export function replacedSql(caseId: string): string {
  return `SELECT replaces FROM markings WHERE case_id = ${caseId} AND replaces IS NOT NULL AND NOT taken_back`;
}

export const markingRepository = (db: Database) => {
  const own = (faceId: number) =>
    db.get<{ replaces: number | null; takenBack: 0 | 1; kind: PlayerKind | null }>(
      'SELECT replaces, kind, taken_back AS takenBack FROM markings WHERE face_id = ?',
      faceId,
    );

  /** The face that now stands for this one, which is mostly itself. None does for a mark that was taken back. */
  function standingFor(caseId: number, faceId: number): number | undefined {
    const { takenBack, replaces } = own(faceId) ?? {};
    if (takenBack) return replaces ? standingFor(caseId, replaces) : undefined;
    const sql = 'SELECT face_id AS id FROM markings WHERE replaces = ? AND case_id = ? AND NOT taken_back';
    const next = db.get<{ id: number }>(sql, faceId, caseId);
    return next ? standingFor(caseId, next.id) : faceId;
  }

  /** Whether it, or the face that it corrects, is a taken frame's or was found by searching every frame. */
  function isFromPlayer(faceId: number): boolean {
    const { kind, replaces } = own(faceId) ?? {};
    return replaces ? isFromPlayer(replaces) : Boolean(kind);
  }

  return {
    standingFor,
    isFromPlayer,

    replacedBy: (faceId: number) => own(faceId)?.replaces ?? null,

    of: (faceId: number) =>
      db.get<Marking>(
        `SELECT CASE WHEN taken_back THEN 'taken back' WHEN replaces THEN 'corrected' ELSE coalesce(kind, 'marked') END AS kind,
           markings.detection_id AS detectionId, created_by AS createdBy
         FROM faces JOIN detections ON detections.id = faces.detection_id LEFT JOIN markings ON face_id = faces.id
         WHERE faces.id = ? AND (detector LIKE '${BY_HAND}%' OR kind IS NOT NULL)`,
        faceId,
      ) ?? null,

    /** Those in a detection's image that are not taken back, the oldest first. */
    inDetection: (caseId: number, detectionId: number) =>
      db.all<{ faceId: number; replaces: number | null }>(
        'SELECT face_id AS faceId, replaces FROM markings WHERE detection_id = ? AND case_id = ? AND NOT taken_back ORDER BY 1',
        [detectionId, caseId],
      ),

    /** @param origin the face that it corrects, or how the player came by it, or null for one marked by hand */
    add(caseId: number, faceId: number, detectionId: number, origin: number | PlayerKind | null, stamp: Stamp): void {
      const [replaces, kind] = typeof origin === 'number' ? [origin, null] : [null, origin];
      db.run(
        'INSERT INTO markings VALUES (@faceId, @caseId, @detectionId, @replaces, 0, @createdAt, @createdBy, @kind)',
        { ...stamp, faceId, caseId, detectionId, replaces, kind },
      );
    },

    takeBack: (faceId: number) => void db.run('UPDATE markings SET taken_back = 1 WHERE face_id = ?', faceId),
  };
};
