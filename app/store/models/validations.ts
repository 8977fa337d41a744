import type { Validation } from '../../domain/models/validation.ts';
import type { Calibration } from '../../domain/statistics/error-rates.ts';
import type { Database } from '../shared/database.ts';

export const validationRepository = (db: Database) => {
  const where = (condition: string, ...values: unknown[]): (Validation & { id: number })[] =>
    db
      .all<{ id: number; findings: string }>(
        `SELECT id, findings FROM validations WHERE ${condition} ORDER BY id DESC`,
        values,
      )
      .map(({ id, findings }) => ({ ...JSON.parse(findings), id }));

  return {
    /** The latest first. */
    list: () => where('true'),

    get: (id: number) => where('id = ?', id)[0],

    ofModel: ({ id, spot }: Calibration['towers']) => where('id_tower = ? AND spot_tower = ?', id, spot),

    add: (validation: Validation) =>
      db.run('INSERT INTO validations (id_tower, spot_tower, findings) VALUES (?, ?, ?)', [
        validation.towers.id,
        validation.towers.spot,
        JSON.stringify(validation),
      ]),
  };
};
