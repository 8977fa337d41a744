import type { Stamp } from '../../domain/shared/records.ts';
import { Database } from '../shared/database.ts';

const SELECT = 'SELECT id, case_id AS caseId, created_at AS createdAt, created_by AS createdBy FROM batches';

export const batchRepository = (db: Database) => ({
  get: (id: number) => db.get<Stamp & Record<'id' | 'caseId', number>>(`${SELECT} WHERE id = ?`, id),

  /** The newest first, and none whose searches have all been erased. */
  list: (caseId: number) =>
    db.all<Stamp & Record<'id' | 'subjects' | 'withLeads', number>>(
      `SELECT batches.id, batches.created_at AS createdAt, batches.created_by AS createdBy, count(*) AS subjects, sum(standing_out > 0) AS withLeads
       FROM batches JOIN searches ON batch_id = batches.id WHERE case_id = ? GROUP BY batches.id ORDER BY batches.id DESC`,
      caseId,
    ),

  add: (caseId: number, { createdAt, createdBy }: Stamp) =>
    db.run('INSERT INTO batches VALUES (NULL, ?, ?, ?)', caseId, createdAt, createdBy),
});
