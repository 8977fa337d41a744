import type { Size } from '../../domain/faces/geometry.ts';
import type { Import, LeftOut, ReceiptRow, RosterRow, Source } from '../../domain/imports/imports.ts';
import { SYSTEM_FILE } from '../../domain/shared/file-kinds.ts';
import type { Provenance, Span } from '../../domain/shared/origin.ts';
import { TAKEN_BACK, type Receipt, type ReceiptStatus } from '../../domain/shared/receipts.ts';
import type { Page, Stamp } from '../../domain/shared/records.ts';
import type { Database } from '../shared/database.ts';

export type ImportRow = Stamp & Provenance & Span & Pick<Import, 'id' | 'galleryId' | 'problem'>;

export interface PendingFile extends Source {
  position: number;
  /** Of a file that is stored already: a video that is partly searched, or any that was taken back. */
  detectionId: number | null;
}

const SELECT = `
  SELECT imports.id, gallery_id AS galleryId, problem, created_at AS createdAt, created_by AS createdBy,
    exhibit, camera, clock_offset AS clockOffset, clock_showed AS clockShowed, true_time AS trueTime, span_start AS start, span_end AS "end" FROM imports`;

/** Of the imports that `scope` picks, the latest receipt of each file that has not since come in whole with a face. */
function leftOut(scope: string): string {
  const imports = `(SELECT imports.id FROM imports JOIN galleries ON galleries.id = gallery_id WHERE ${scope})`;
  return `SELECT file, entry, reason, max(import_id), 
      CASE WHEN faces > 0 THEN 'partly' WHEN status = 'no-face' THEN 'faceless' WHEN reason = @undone THEN 'undone' ELSE 'unread' END AS kind
    FROM receipts AS short INDEXED BY receipts_short WHERE (faces = 0 OR partial) AND import_id IN ${imports} AND reason IS NOT @systemFile
    AND NOT EXISTS (SELECT 1 FROM receipts INDEXED BY receipts_by_file WHERE file = short.file AND entry IS short.entry
      AND inbox_key IS short.inbox_key AND faces > 0 AND NOT partial AND +import_id >= short.import_id AND +import_id IN ${imports})
    GROUP BY file, entry, inbox_key, sheet_row`;
}

const REASONS = { systemFile: SYSTEM_FILE.reason, undone: TAKEN_BACK };
const ONE = 'import_id = @id AND position = @position';
const WORTH_A_RETRY = `status IN ('unreadable', 'refused') AND reason IS NOT @undone AND inbox_key IS NULL
  AND (sheet_row IS NULL OR subject IS NOT NULL)`;
const EMPTIED = 'status = NULL, reason = NULL, detection_id = NULL, partial = 0';

export const importRepository = (db: Database) => ({
  list: (caseId: number) =>
    db.all<ImportRow>(
      `${SELECT} JOIN galleries ON galleries.id = gallery_id WHERE case_id = ? ORDER BY imports.id DESC`,
      caseId,
    ),

  get: (id: number) => db.get<ImportRow>(`${SELECT} WHERE id = ?`, id),

  add: (galleryId: number, details: Provenance & Span, stamp: Stamp) =>
    db.run(
      `INSERT INTO imports (gallery_id, created_at, created_by, exhibit, camera, clock_offset, clock_showed, true_time, span_start, span_end)
       VALUES (@galleryId, @createdAt, @createdBy, @exhibit, @camera, @clockOffset, @clockShowed, @trueTime, @start, @end)`,
      { galleryId, clockShowed: null, trueTime: null, ...details, ...stamp },
    ),

  setProvenance(id: number, provenance: Provenance): void {
    const sql = `UPDATE imports SET exhibit = @exhibit, camera = @camera, clock_offset = @clockOffset, clock_showed = @clockShowed,
      true_time = @trueTime WHERE id = @id`;
    db.run(sql, { ...provenance, id });
  },

  /** Its paths are a seat's, and are never read here. */
  markSent: (id: number) => void db.run('UPDATE imports SET sent = 1, arrived = 1 WHERE id = ?', id),

  /** The files of a seat's import that gave nothing. Only whoever sent them is asked for them again. */
  toResend: (id: number, sender: string) =>
    db.all<{ position: number; file: string }>(
      `SELECT position, file FROM receipts JOIN imports ON imports.id = import_id
       WHERE import_id = @id AND sent AND created_by = @sender AND ${WORTH_A_RETRY} AND (sheet_row IS NULL OR chain IS NOT '[]')`,
      { id, sender, ...REASONS },
    ),

  /** Empties the receipt of a file that has been sent again. */
  reopenWith(id: number, position: number, upload: string): void {
    db.run(`UPDATE receipts SET ${EMPTIED}, upload = @upload WHERE ${ONE}`, { id, position, upload });
  },

  /** The entries of a ZIP file share its upload. */
  isUploadNeeded: (upload: string) => db.get('SELECT 1 FROM receipts WHERE upload = ?', upload) !== undefined,

  /** Gives each an empty receipt, after those that the import has. */
  append(id: number, sources: Source[]): void {
    const { last } = db.get<{ last: number | null }>(
      'SELECT max(position) AS last FROM receipts WHERE import_id = ?',
      id,
    )!;
    sources.forEach(
      ({ file, inboxKey = null, upload = null, inside, row = null, subject = null, reference = null }, i) =>
        db.run(
          'INSERT INTO receipts (import_id, position, file, inbox_key, upload, entry, chain, sheet_row, subject, reference) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
          [
            id,
            (last ?? -1) + 1 + i,
            file,
            inboxKey,
            upload,
            inside?.entry ?? null,
            inside ? JSON.stringify(inside.chain) : null,
            row,
            subject,
            reference,
          ],
        ),
    );
  },

  remove: (id: number, position: number) => void db.run(`DELETE FROM receipts WHERE ${ONE}`, { id, position }),

  setFile(id: number, position: number, file: string): void {
    db.run(`UPDATE receipts SET file = @file, entry = NULL, chain = NULL WHERE ${ONE}`, { id, position, file });
  },

  setProblem: (id: number, problem: string | null) =>
    void db.run('UPDATE imports SET problem = ? WHERE id = ?', problem, id),

  counts: (id: number) =>
    db.all<{ status: ReceiptStatus | null; files: number }>(
      "SELECT nullif(status, '') AS status, files FROM tallies WHERE import_id = ? AND files > 0",
      id,
    ),

  pending: (id: number, limit: number, after = -1) =>
    db
      .all<PendingFile & { entry: string | null; chain: string }>(
        `SELECT position, file, inbox_key AS inboxKey, upload, entry, chain, sheet_row AS row, subject, reference, detection_id AS detectionId
         FROM receipts WHERE import_id = ? AND status IS NULL AND position > ? ORDER BY position LIMIT ?`,
        [id, after, limit],
      )
      .map(({ entry, chain, ...rest }): PendingFile =>
        entry === null ? rest : { ...rest, inside: { entry, chain: JSON.parse(chain) } },
      ),

  isPending: (id: number, position: number) =>
    db.get(`SELECT 1 FROM receipts WHERE ${ONE} AND status IS NULL`, { id, position }) !== undefined,

  /** Says of a video how far it has been searched or, with no reason, that its search has begun. */
  setProgress(id: number, position: number, detectionId: number, reason: string | null): void {
    const sql = `UPDATE receipts SET detection_id = @detectionId, reason = coalesce(@reason, reason, 'Searched a video to 0:00.') WHERE ${ONE} AND status IS NULL`;
    db.run(sql, { id, position, detectionId, reason });
  },

  progress: (id: number) =>
    db.get<{ reason: string | null }>(
      'SELECT reason FROM receipts INDEXED BY receipts_by_status WHERE import_id = ? AND status IS NULL ORDER BY position LIMIT 1',
      id,
    )?.reason ?? null,

  settle(id: number, position: number, receipt: Receipt, detectionId: number | null = null, partial = false): void {
    db.run(
      `UPDATE receipts SET status = @status, faces = @faces, reason = @reason, detection_id = @detectionId, partial = @partial, upload = NULL WHERE ${ONE}`,
      { ...receipt, id, position, detectionId, partial: Number(partial) },
    );
  },

  /** Empties the receipts of the files that gave nothing, except where there is no file to read again. */
  reopen: (id: number) =>
    db.all(
      `UPDATE receipts SET ${EMPTIED} WHERE import_id = @id AND ${WORTH_A_RETRY}
       AND NOT (SELECT arrived FROM imports WHERE id = import_id) RETURNING 1`,
      { id, ...REASONS },
    ).length,

  renameSubject(caseId: number, name: string, to: string): void {
    db.run(
      `UPDATE receipts SET subject = @to WHERE subject = @name AND @to != @name
       AND import_id IN (SELECT imports.id FROM imports JOIN galleries ON galleries.id = gallery_id WHERE case_id = @caseId AND role = 'id')`,
      { caseId, name, to },
    );
  },

  /** Adds a remark, once, to an import's receipts for a subject's photos. */
  noteForSubject(id: number, subjectId: number, note: string): void {
    db.run(
      `UPDATE receipts INDEXED BY receipts_by_detection SET reason = coalesce(reason, 'Row ' || sheet_row || ':') || ' ' || @note
       WHERE import_id = @id AND NOT instr(coalesce(reason, ''), @note) AND detection_id IN (
         SELECT detection_id FROM subject_faces JOIN faces ON faces.id = face_id WHERE subject_id = @subjectId)`,
      { id, subjectId, note },
    );
  },

  /** The finished receipts by which a gallery has a detection's file. */
  receiptsFor: (galleryId: number, detectionId: number) =>
    db
      .all<Receipt & RosterRow & Record<'importId' | 'position' | 'partial', number>>(
        `SELECT import_id AS importId, position, file, status, faces, reason, partial, subject, reference
         FROM receipts JOIN imports ON imports.id = import_id WHERE detection_id = ? AND gallery_id = ? AND status != 'refused'`,
        [detectionId, galleryId],
      )
      .map((row) => ({ ...row, partial: row.partial === 1 })),

  /** Whether a file of this name has ever been stored. */
  hasHad: (file: string) =>
    db.get('SELECT 1 FROM receipts WHERE file = ? AND detection_id IS NOT NULL', file) !== undefined,

  receipts: (id: number, { offset, limit }: Page, status?: ReceiptStatus): ReceiptRow[] =>
    db
      .all<Omit<ReceiptRow, 'image'> & Size>(
        `SELECT file, entry, status, faces, reason, detection_id AS detectionId, width, height FROM receipts
         LEFT JOIN detections ON detections.id = detection_id LEFT JOIN originals USING (sha256)
         WHERE import_id = @id AND ${status ? 'status = @status' : 'true'} ORDER BY position LIMIT @limit OFFSET @offset`,
        { id, status, limit, offset },
      )
      .map(({ width, height, entry, ...row }) => ({
        ...row,
        ...(entry && { entry }),
        image: width ? { width, height } : null,
      })),

  /** Of the files given to a gallery, or to one import. */
  countLeftOut(galleryId: number, importId: number | null): LeftOut {
    const counts = db.all<{ kind: string; files: number }>(
      `SELECT kind, count(*) AS files FROM (${leftOut('gallery_id = @galleryId AND (@importId IS NULL OR imports.id = @importId)')}) GROUP BY kind`,
      { galleryId, importId, ...REASONS },
    );
    return {
      faceless: 0,
      unread: 0,
      partly: 0,
      undone: 0,
      ...Object.fromEntries(counts.map(({ kind, files }) => [kind, files])),
    };
  },

  leftOutOf: (caseId: number) =>
    db.all<Record<'entry' | 'reason', string | null> & { file: string }>(leftOut('case_id = @caseId'), {
      caseId,
      ...REASONS,
    }),
});
