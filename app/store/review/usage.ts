import type { Tally } from '../../domain/review/usage.ts';
import { Database } from '../shared/database.ts';

export const usageRepository = (db: Database) => ({
  /** When each case that came from another workspace did so. The work before that was done there. */
  arrivals: (): Map<number, string> =>
    new Map(
      db
        .all<{ caseId: number; at: string }>(
          "SELECT ids ->> 'case' AS caseId, at FROM audit WHERE action IN ('import-case', 'import-package')",
        )
        .map(({ caseId, at }) => [caseId, at]),
    ),

  erased: () => db.all<Tally>('SELECT day, measure, amount FROM erased_usage'),

  addErased(tallies: Tally[]): void {
    for (const tally of tallies)
      db.run(
        'INSERT INTO erased_usage VALUES (@day, @measure, @amount) ON CONFLICT DO UPDATE SET amount = amount + excluded.amount',
        tally,
      );
  },
});
