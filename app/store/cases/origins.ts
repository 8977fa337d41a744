// The ways by which a case got each original, as its receipts tell.
import type { Role } from '../../domain/faces/faces.ts';
import type { Origin, Span } from '../../domain/shared/origin.ts';
import type { Database } from '../shared/database.ts';

/** The receipts by which a case has an original. */
export function receiptsOf(caseId: string, sha256: string): string {
  return `detections AS own CROSS JOIN receipts ON receipts.detection_id = own.id CROSS JOIN imports ON imports.id = receipts.import_id
    CROSS JOIN galleries ON galleries.id = imports.gallery_id WHERE own.sha256 = ${sha256} AND galleries.case_id = ${caseId}
    AND receipts.status IS NOT 'refused'`;
}

/** The clock offset that a case's imports give an original, or null if they give none or disagree. */
export function agreedOffsetSql(caseId: string, sha256: string): string {
  return `(SELECT iif(min(clock_offset) = max(clock_offset), min(clock_offset), NULL) FROM ${receiptsOf(caseId, sha256)})`;
}

/** The origin that says most comes first. */
const FULLEST_FIRST = "ORDER BY clock_offset IS NULL, exhibit || camera = '', imports.id, position";

export const originRepository = (db: Database) => ({
  /** Whether a case has had this part of a video before. */
  hasCovered: (caseId: number, sha256: string, span: Span) =>
    db.get(
      `SELECT 1 FROM ${receiptsOf('@caseId', '@sha256')} AND faces > 0 AND span_start <= @start AND span_end >= @end`,
      { caseId, sha256, ...span },
    ) !== undefined,

  /** Whether an import that is not undone has finished bringing these bytes to a case. */
  hasBrought: (caseId: number, sha256: string) =>
    db.get(`SELECT 1 FROM ${receiptsOf('?', '?')} AND receipts.status IS NOT NULL`, sha256, caseId) !== undefined,

  /** Whether the first import that brought these bytes to a case took them for a still. */
  cameAsStill: (caseId: number, sha256: string) =>
    db.get<{ role: Role }>(`SELECT role FROM ${receiptsOf('?', '?')} ORDER BY imports.id LIMIT 1`, sha256, caseId)
      ?.role === 'spot',

  list: (caseId: number, sha256: string) =>
    db.all<Origin>(
      `SELECT DISTINCT file, entry, exhibit, camera, clock_offset AS clockOffset, clock_showed AS clockShowed, true_time AS trueTime
       FROM ${receiptsOf('?', '?')} ${FULLEST_FIRST}`,
      [sha256, caseId],
    ),
});
