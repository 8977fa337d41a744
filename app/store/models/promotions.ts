import type { Stamp } from '../../domain/shared/records.ts';
import type { Promotion } from '../../domain/training/retraining.ts';
import type { Database } from '../shared/database.ts';

const STANDING = 'FROM promotions WHERE rolled_back_at IS NULL';

export const promotionRepository = (db: Database) => ({
  /** The first names the model in use. */
  standing: () =>
    db.all<Promotion>(`SELECT model, created_at AS createdAt, created_by AS createdBy ${STANDING} ORDER BY id DESC`),

  add: (model: string, { createdAt, createdBy }: Stamp) =>
    db.run('INSERT INTO promotions (model, created_at, created_by) VALUES (?, ?, ?)', model, createdAt, createdBy),

  /** The catalogue's recogniser that the last search used by default. A better one does not displace it unasked. */
  kept: () => db.get<{ name: string }>('SELECT name FROM kept_recogniser')?.name,

  keep: (name: string) => void db.run('INSERT OR REPLACE INTO kept_recogniser VALUES (1, ?)', name),

  rollBack({ createdAt, createdBy }: Stamp): void {
    db.run(
      `UPDATE promotions SET rolled_back_at = ?, rolled_back_by = ? WHERE id = (SELECT max(id) ${STANDING})`,
      createdAt,
      createdBy,
    );
  },
});
