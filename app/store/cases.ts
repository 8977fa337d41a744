import type { Case, Stamp } from '../domain/records.ts';
import type { Database } from './database.ts';

const SELECT = 'SELECT id, name, created_at AS createdAt, created_by AS createdBy FROM cases';

export const caseRepository = (db: Database) => ({
  list: () => db.all<Case>(`${SELECT} ORDER BY id DESC`),

  get: (id: number) => db.get<Case>(`${SELECT} WHERE id = ?`, id),

  named: (name: string) => db.get<Case>(`${SELECT} WHERE name = ?`, name),

  add: (name: string, { createdAt, createdBy }: Stamp) =>
    db.run('INSERT INTO cases (name, created_at, created_by) VALUES (?, ?, ?)', name, createdAt, createdBy),

  /** The name under which the case already holds an original, if it does. */
  fileName: (caseId: number, sha256: string) =>
    db.get<{ file: string }>('SELECT file FROM case_files WHERE case_id = ? AND sha256 = ?', caseId, sha256)?.file,

  anyFileName: (sha256: string) =>
    db.get<{ file: string }>('SELECT file FROM case_files WHERE sha256 = ?', sha256)?.file,

  addFile(caseId: number, sha256: string, file: string): void {
    db.run('INSERT OR IGNORE INTO case_files (case_id, sha256, file) VALUES (?, ?, ?)', caseId, sha256, file);
  },
});
