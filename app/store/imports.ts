import type { Size } from '../domain/geometry.ts';
import type { Receipt, ReceiptStatus } from '../domain/receipts.ts';
import type { Page, ReceiptRow, Stamp } from '../domain/records.ts';
import type { Database } from './database.ts';

export interface ImportRow extends Stamp {
  id: number;
  galleryId: number;
  runner: string | null;
  problem: string | null;
}

export interface Source {
  file: string;
  inboxKey: string | null;
}

export type PendingFile = Source & { position: number };

const SELECT = `
  SELECT imports.id, gallery_id AS galleryId, runner, problem, created_at AS createdAt, created_by AS createdBy FROM imports`;

export const importRepository = (db: Database) => ({
  list: (caseId: number) =>
    db.all<ImportRow>(
      `${SELECT} JOIN galleries ON galleries.id = gallery_id WHERE case_id = ? ORDER BY imports.id DESC`,
      caseId,
    ),

  get: (id: number) => db.get<ImportRow>(`${SELECT} WHERE id = ?`, id),

  add(galleryId: number, sources: Source[], { createdAt, createdBy }: Stamp): number {
    const id = db.run(
      'INSERT INTO imports (gallery_id, created_at, created_by) VALUES (?, ?, ?)',
      galleryId,
      createdAt,
      createdBy,
    );
    sources.forEach(({ file, inboxKey }, position) =>
      db.run(
        'INSERT INTO receipts (import_id, position, file, inbox_key) VALUES (?, ?, ?, ?)',
        id,
        position,
        file,
        inboxKey,
      ),
    );
    return id;
  },

  setRunner(id: number, runner: string | null, problem: string | null = null): void {
    db.run('UPDATE imports SET runner = ?, problem = ? WHERE id = ?', runner, problem, id);
  },

  counts: (id: number) =>
    db.all<{ status: ReceiptStatus | null; files: number }>(
      'SELECT status, count(*) AS files FROM receipts WHERE import_id = ? GROUP BY status',
      id,
    ),

  pending: (id: number) =>
    db.all<PendingFile>(
      'SELECT position, file, inbox_key AS inboxKey FROM receipts WHERE import_id = ? AND status IS NULL ORDER BY position',
      id,
    ),

  isPending: (id: number, position: number) =>
    db.get('SELECT 1 FROM receipts WHERE import_id = ? AND position = ? AND status IS NULL', id, position) !==
    undefined,

  /** How many of the files given to a gallery, or to one import, have never brought it a face. */
  countLeftOut: (galleryId: number, importId: number | null) =>
    db.get<{ files: number }>(
      `SELECT count(*) AS files FROM (
         SELECT 1 FROM receipts JOIN imports ON imports.id = import_id
         WHERE gallery_id = @galleryId AND (@importId IS NULL OR import_id = @importId)
         GROUP BY file, inbox_key HAVING max(faces) = 0)`,
      { galleryId, importId },
    )!.files,

  settle(id: number, position: number, { status, faces, reason }: Receipt, detectionId: number | null): void {
    const sql =
      'UPDATE receipts SET status = ?, faces = ?, reason = ?, detection_id = ? WHERE import_id = ? AND position = ?';
    db.run(sql, status, faces, reason, detectionId, id, position);
  },

  receipts: (id: number, { offset, limit }: Page, status?: ReceiptStatus): ReceiptRow[] =>
    db
      .all<Omit<ReceiptRow, 'image'> & Size>(
        `SELECT file, status, faces, reason, detection_id AS detectionId, width, height FROM receipts
         LEFT JOIN detections ON detections.id = detection_id LEFT JOIN originals USING (sha256)
         WHERE import_id = @id AND (@status IS NULL OR status = @status) ORDER BY position LIMIT @limit OFFSET @offset`,
        { id, status: status ?? null, limit, offset },
      )
      .map(({ width, height, ...row }) => ({ ...row, image: row.detectionId === null ? null : { width, height } })),

  /** The files given to a case that have never brought it a face. */
  leftOutOf: (caseId: number) =>
    db.all<{ file: string; reason: string | null }>(
      `SELECT file, reason FROM receipts JOIN imports ON imports.id = import_id JOIN galleries ON galleries.id = gallery_id
       WHERE case_id = ? GROUP BY file, inbox_key HAVING max(faces) = 0`,
      caseId,
    ),
});
