import type { Case, CaseDetails } from '../../domain/cases/records.ts';
import type { Size } from '../../domain/faces/geometry.ts';
import type { Stamp } from '../../domain/shared/records.ts';
import { machineZone } from '../../domain/shared/times.ts';
import type { Database } from '../shared/database.ts';

const SELECT = `
  SELECT id, name, reference, purpose, retain_until AS retainUntil, zone, legal_hold AS legalHold,
    created_at AS createdAt, created_by AS createdBy,
    authorised_by AS authorisedBy, authorised_on AS authorisedOn, authority FROM cases`;

/** What a call acts on. */
export type Scope = Partial<
  Record<'caseId' | 'galleryId' | 'importId' | 'searchId' | 'batchId' | 'subjectId' | 'faceId' | 'detectionId', number>
>;

const CASES_OF: Record<keyof Scope, string> = {
  caseId: 'SELECT id AS caseId FROM cases WHERE id = ?',
  galleryId: 'SELECT case_id AS caseId FROM galleries WHERE id = ?',
  importId: 'SELECT case_id AS caseId FROM imports JOIN galleries ON galleries.id = gallery_id WHERE imports.id = ?',
  searchId: 'SELECT case_id AS caseId FROM searches JOIN galleries ON galleries.id = gallery_id WHERE searches.id = ?',
  batchId: 'SELECT case_id AS caseId FROM batches WHERE id = ?',
  subjectId: 'SELECT case_id AS caseId FROM subjects WHERE id = ?',
  detectionId: 'SELECT case_id AS caseId FROM detections JOIN case_files USING (sha256) WHERE id = ?',
  faceId: `SELECT case_id AS caseId FROM faces JOIN detections ON detections.id = detection_id JOIN case_files USING (sha256)
           WHERE faces.id = ?`,
};

export interface CaseFile extends Size {
  sha256: string;
  file: string;
  bytes: number;
}

export const caseRepository = (db: Database) => {
  const select = (rest: string, ...parameters: unknown[]): Case[] =>
    db
      .all<Omit<Case, 'legalHold'> & { legalHold: number }>(`${SELECT} ${rest}`, ...parameters)
      .map((row) => ({ ...row, legalHold: row.legalHold === 1 }));

  return {
    list: () => select('ORDER BY id DESC'),

    get: (id: number) => select('WHERE id = ?', id)[0],

    named: (name: string) => select('WHERE name = ?', name)[0],

    /** A face can be in several cases, and all else is in one. */
    holding(scope: Scope): number[] {
      const [kind, sql] = Object.entries(CASES_OF).find(([name]) => name in scope)!;
      return db.all<{ caseId: number }>(sql, Reflect.get(scope, kind)).map(({ caseId }) => caseId);
    },

    add: (name: string, { createdAt, createdBy }: Stamp) =>
      db.run('INSERT INTO cases (name, created_at, created_by) VALUES (?, ?, ?)', name, createdAt, createdBy),

    setDetails(id: number, details: CaseDetails): void {
      db.run(
        `UPDATE cases SET reference = @reference, purpose = @purpose, retain_until = @retainUntil, zone = @zone,
         authorised_by = @authorisedBy, authorised_on = @authorisedOn, authority = @authority WHERE id = @id`,
        { ...details, id },
      );
    },

    zoneOf: (id: number) =>
      db.get<{ zone: string | null }>('SELECT zone FROM cases WHERE id = ?', id)?.zone ?? machineZone(),

    /** A case that has a zone keeps it. */
    offerZone: (id: number, zone: string) =>
      void db.run('UPDATE cases SET zone = ? WHERE id = ? AND zone IS NULL', zone, id),

    /** Counts a change that only those who look at this case need to hear of. */
    countChange: (id: number) => void db.run('UPDATE cases SET revision = revision + 1 WHERE id = ?', id),

    /** Of the cases that an account belongs to, or of all. */
    revisions: (accountId: number | null): Record<number, number> =>
      Object.fromEntries(
        db
          .all<Record<'id' | 'revision', number>>(
            'SELECT id, revision FROM cases WHERE @accountId IS NULL OR id IN (SELECT case_id FROM members WHERE account_id = @accountId)',
            { accountId },
          )
          .map(({ id, revision }) => [id, revision]),
      ),

    setLegalHold(id: number, held: boolean): void {
      db.run('UPDATE cases SET legal_hold = ? WHERE id = ?', Number(held), id);
    },

    files: (caseId: number) =>
      db.all<CaseFile>(
        'SELECT sha256, file, bytes, width, height FROM case_files JOIN originals USING (sha256) WHERE case_id = ? ORDER BY file',
        caseId,
      ),

    /** The name under which the case already holds an original, if it does. */
    fileName: (caseId: number, sha256: string) =>
      db.get<{ file: string }>('SELECT file FROM case_files WHERE case_id = ? AND sha256 = ?', caseId, sha256)?.file,

    /** Of a stored file, or of the original that it is a page or a frame of. */
    namesOf: (sha256: string) =>
      db.all<Record<'case' | 'file', string>>(
        `SELECT name AS "case", file FROM case_files JOIN cases ON cases.id = case_id WHERE sha256 = @sha256 OR sha256 IN (
           SELECT sha256 FROM places JOIN faces ON faces.id = face_id JOIN detections ON detections.id = detection_id WHERE picture = @sha256)`,
        { sha256 },
      ),

    renameFile(caseId: number, sha256: string, file: string): void {
      db.run('UPDATE case_files SET file = ? WHERE case_id = ? AND sha256 = ?', file, caseId, sha256);
    },

    /** The cases that hold an original. */
    holdersOf: (sha256: string) => select('WHERE id IN (SELECT case_id FROM case_files WHERE sha256 = ?)', sha256),

    addFile(caseId: number, sha256: string, file: string): void {
      db.run('INSERT OR IGNORE INTO case_files (case_id, sha256, file) VALUES (?, ?, ?)', caseId, sha256, file);
    },
  };
};
