import { TAKEN_BACK } from '../../domain/shared/receipts.ts';
import { WORK } from '../search/scores.ts';
import type { Database } from '../shared/database.ts';

/** A receipt, with what tells it from every other in any copy of its case. */
export interface HeldReceipt {
  importId: number;
  position: number;
  importedAt: string;
  file: string;
  entry: string | null;
  subject: string | null;
  reference: string | null;
  /** Of its stored original, if it has one. */
  sha256: string | null;
}

/** Some of what a case holds. */
export interface Part {
  images: string[];
  receipts: HeldReceipt[];
  subjectIds: number[];
}

const GALLERIES = '(SELECT id FROM galleries WHERE case_id = @caseId)';
const IMPORTS = `(SELECT id FROM imports WHERE gallery_id IN ${GALLERIES})`;
const SEARCHES = `(SELECT id FROM searches WHERE gallery_id IN ${GALLERIES})`;
const IMAGES = '(SELECT value FROM json_each(@images))';
const FACES = `(SELECT id FROM faces WHERE detection_id IN (SELECT id FROM detections WHERE sha256 IN ${IMAGES}))`;
const MADE_WITH = `(SELECT search_id FROM search_probes WHERE search_id IN ${SEARCHES} AND face_id IN ${FACES})`;
const OF_CASE = 'subject_id IN (SELECT id FROM subjects WHERE case_id = @caseId)';

/** The faces that a case set by hand. They are its work, even in an image that stays for another case. */
const BY_HAND = `detections WHERE id IN (SELECT faces.detection_id FROM markings JOIN faces ON faces.id = face_id
  WHERE case_id = @caseId AND face_id NOT IN (SELECT face_id FROM training_faces))`;

/** In order. Rows that hang on these by their foreign keys go with them. */
const FROM_CASE = [
  `searches WHERE id IN ${MADE_WITH}`,
  ...['scores', 'listed_entries', 'search_exclusions', ...WORK].map(
    (table) => `${table} WHERE search_id IN ${SEARCHES} AND face_id IN ${FACES}`,
  ),
  `gallery_faces WHERE gallery_id IN ${GALLERIES} AND face_id IN ${FACES}`,
  `undone_faces WHERE import_id IN ${IMPORTS} AND face_id IN ${FACES}`,
  `${BY_HAND} AND sha256 IN ${IMAGES}`,
  `markings WHERE case_id = @caseId AND face_id IN ${FACES}`,
  `subject_faces WHERE ${OF_CASE} AND face_id IN ${FACES}`,
  'subjects WHERE case_id = @caseId AND id NOT IN (SELECT subject_id FROM subject_faces)',
  `offers WHERE case_id = @caseId AND (id_face IN ${FACES} OR spot_face IN ${FACES})`,
  `case_files WHERE case_id = @caseId AND sha256 IN ${IMAGES}`,
];

const UNHELD = `sha256 NOT IN (SELECT sha256 FROM case_files) AND sha256 NOT IN (SELECT sha256 FROM roster_photos)
  AND sha256 NOT IN (SELECT sha256 FROM roster_intake) AND sha256 NOT IN (
  SELECT sha256 FROM training_faces JOIN faces ON faces.id = face_id JOIN detections ON detections.id = detection_id)`;

export const erasureRepository = (db: Database) => ({
  receiptsOf: (caseId: number) =>
    db.all<HeldReceipt>(
      `SELECT import_id AS importId, position, created_at AS importedAt, file, entry, subject, reference, sha256
       FROM receipts JOIN imports ON imports.id = import_id LEFT JOIN detections ON detections.id = detection_id
       WHERE import_id IN ${IMPORTS}`,
      { caseId },
    ),

  /** What of a case's work goes with these originals. */
  workOn: (caseId: number, images: string[]) =>
    db.get<Record<'searches' | 'judgements', number>>(
      `SELECT (SELECT count(*) FROM searches WHERE id IN ${MADE_WITH}) AS searches, (SELECT count(*) FROM judgements
         WHERE search_id IN ${MADE_WITH} OR search_id IN ${SEARCHES} AND face_id IN ${FACES}) AS judgements`,
      { caseId, images: JSON.stringify(images) },
    )!,

  inRosters: (images: string[]) =>
    db
      .all<{ sha256: string }>(`SELECT DISTINCT sha256 FROM roster_photos WHERE sha256 IN ${IMAGES}`, {
        images: JSON.stringify(images),
      })
      .map(({ sha256 }) => sha256),

  /** Those of these originals that another case holds. */
  heldElsewhere: (caseId: number, images: string[]) =>
    db
      .all<{ sha256: string }>(
        `SELECT DISTINCT sha256 FROM case_files WHERE case_id != @caseId AND sha256 IN ${IMAGES}`,
        { caseId, images: JSON.stringify(images) },
      )
      .map(({ sha256 }) => sha256),

  /** The retrainings whose plans hold a face from these originals. */
  retrainingsWith: (images: string[]) =>
    db.all<{ id: number; trained: 0 | 1 }>(
      `SELECT retrainings.id, max(fullkey LIKE '$.training%') AS trained FROM retrainings, json_tree(plan) AS part
       WHERE (fullkey LIKE '$.training%' OR fullkey LIKE '$.held%') AND atom IN ${FACES} GROUP BY retrainings.id`,
      { images: JSON.stringify(images) },
    ),

  /** Takes a part, and all that was made of it, out of a case. */
  fromCase(caseId: number, { images, receipts, subjectIds }: Part): void {
    for (const { importId, position } of receipts)
      db.run('DELETE FROM receipts WHERE import_id = ? AND position = ?', importId, position);
    for (const id of subjectIds) db.run('DELETE FROM subjects WHERE id = ?', id);
    for (const rows of FROM_CASE) db.run(`DELETE FROM ${rows}`, { caseId, images: JSON.stringify(images) });
  },

  /** Another row's receipt may say whose photo its own already was. */
  forgetName(caseId: number, name: string): void {
    db.run(
      `UPDATE receipts SET reason = replace(reason, 'that of ' || @name || ',', 'that of a subject since erased,')
       WHERE sheet_row IS NOT NULL AND import_id IN ${IMPORTS}`,
      { caseId, name },
    );
  },

  wholeCase(caseId: number): void {
    db.run(`DELETE FROM searches WHERE gallery_id IN ${GALLERIES}`, { caseId });
    db.run(`DELETE FROM ${BY_HAND}`, { caseId });
    db.run('DELETE FROM cases WHERE id = ?', caseId);
  },

  /** Forgets the originals that no case and no training pair holds. Their files go in the sweep. */
  dropUnheld(): void {
    db.run(`DELETE FROM originals WHERE ${UNHELD}`);
    db.run('DELETE FROM models WHERE id NOT IN (SELECT model_id FROM searches)');
    this.callForSweep();
  },

  /** The same for some originals only. @returns whether there were any */
  dropAmong: (images: string[]): boolean =>
    db.all(`DELETE FROM originals WHERE sha256 IN ${IMAGES} AND ${UNHELD} RETURNING 1`, {
      images: JSON.stringify(images),
    }).length > 0,

  /** The same again. @returns their stored files, which are for the caller to remove */
  dropIfUnheld(images: string[]): string[] {
    const before = this.originals();
    this.dropAmong(images);
    return [...new Set(before).difference(new Set(this.originals()))];
  },

  callForSweep: () => void db.run('UPDATE policy SET sweep_due = 1'),

  isSweepDue: () => db.get('SELECT 1 FROM policy WHERE sweep_due') !== undefined,

  swept: () => void db.run('UPDATE policy SET sweep_due = 0'),

  /** With the pages and frames made of them. */
  originals: () =>
    db
      .all<{ sha256: string }>('SELECT sha256 FROM originals UNION SELECT picture FROM places')
      .map(({ sha256 }) => sha256),

  /** Of the pasted images that an import has yet to reach. */
  inboxKeys: () =>
    db
      .all<{ key: string }>(
        'SELECT DISTINCT coalesce(inbox_key, upload) AS key FROM receipts WHERE key IS NOT NULL AND detection_id IS NULL AND (status IS NULL OR reason = ?)',
        TAKEN_BACK,
      )
      .map(({ key }) => key),
});
