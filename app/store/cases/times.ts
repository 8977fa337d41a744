// When a face was taken, in SQL: as its file states it or, failing that, as somebody has typed it in its case.
import type { Stamp } from '../../domain/shared/records.ts';
import { CLOCK_LENGTH } from '../../domain/shared/times.ts';
import { Database } from '../shared/database.ts';
import { WITH_IMAGE } from './faces.ts';

/** For a query that has joined `faces` by `WITH_IMAGE`. */
export function timeSql(caseId: string): Record<'takenAt' | 'isInstant' | 'seconds', string> {
  const typed = `(SELECT datetime(substr(typed_time, 1, ${CLOCK_LENGTH}), round(coalesce(places.seconds, 0)) || ' seconds') || substr(typed_time, ${CLOCK_LENGTH + 1})
    FROM case_files WHERE case_files.case_id = ${caseId} AND case_files.sha256 = detections.sha256)`;
  const takenAt = `coalesce(places.taken_at, originals.taken_at, ${typed})`;
  return {
    takenAt,
    /** Whether that time states its zone. */
    isInstant: `length(${takenAt}) > ${CLOCK_LENGTH}`,
    /** An instant or, with no zone, the clock's reading counted as if it were UTC. */
    seconds: `unixepoch(replace(${takenAt}, ' UTC', ''))`,
  };
}

export const typedTimeRepository = (db: Database) => ({
  /** Of a face whose file states no time, if it has been given one. */
  ofFace: (caseId: number, faceId: number) =>
    db.get<Stamp & { takenAt: string }>(
      `SELECT ${timeSql('@caseId').takenAt} AS takenAt, typed_at AS createdAt, typed_by AS createdBy FROM faces ${WITH_IMAGE}
       JOIN case_files AS held ON held.case_id = @caseId AND held.sha256 = detections.sha256 WHERE faces.id = @faceId AND typed_time IS NOT NULL`,
      { caseId, faceId },
    ),

  /** The time that the file itself gives any of its faces. */
  statedBy: (sha256: string) =>
    db.get<{ time: string | null }>(
      `SELECT min(coalesce(places.taken_at, originals.taken_at)) AS time FROM faces ${WITH_IMAGE} WHERE detections.sha256 = ?`,
      sha256,
    )!.time,

  set(caseId: number, sha256: string, time: string | null, { createdAt, createdBy }: Stamp): void {
    db.run('UPDATE case_files SET typed_time = ?, typed_at = ?, typed_by = ? WHERE case_id = ? AND sha256 = ?', [
      time,
      time && createdAt,
      time && createdBy,
      caseId,
      sha256,
    ]);
  },

  /** Differs after any change to a case's typed times. */
  state: (caseId: number) =>
    db.get('SELECT count(*), max(typed_at) FROM case_files WHERE case_id = ? AND typed_time IS NOT NULL', caseId),
});
