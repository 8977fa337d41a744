import type { Stamp } from '../../domain/shared/records.ts';
import type { Side } from '../../domain/training/pairs.ts';
import type { Recipe } from '../../domain/training/recipes.ts';
import type { Preset, Retraining, RetrainingOutcome, RetrainingProgress } from '../../domain/training/retraining.ts';
import type { Database } from '../shared/database.ts';

export interface RetrainingPlan extends Record<Side, number[][]> {
  recipe: Recipe & { length: { steps: number } };
  /** The key of the spot tower that it starts from. */
  teacher: string;
  pairs: [idFace: number, spotFace: number][];
}

export interface RetrainingRow extends Omit<Retraining, 'state' | 'model'> {
  request: 'pause' | 'cancel' | null;
}

const SELECT = `
  SELECT id, preset, base, request, problem, progress, outcome, created_at AS createdAt, created_by AS createdBy
  FROM retrainings`;

type Row = Omit<RetrainingRow, 'progress' | 'outcome'> & Record<'progress' | 'outcome', string>;

function parsed(row: Row): RetrainingRow {
  return { ...row, progress: JSON.parse(row.progress), outcome: JSON.parse(row.outcome) };
}

export const retrainingRepository = (db: Database) => ({
  list: () => db.all<Row>(`${SELECT} ORDER BY id DESC`).map(parsed),

  get: (id: number) => db.all<Row>(`${SELECT} WHERE id = ?`, id).map(parsed)[0],

  plan: (id: number): RetrainingPlan =>
    JSON.parse(db.get<{ plan: string }>('SELECT plan FROM retrainings WHERE id = ?', id)!.plan),

  add: (
    preset: Preset,
    base: string,
    plan: RetrainingPlan,
    progress: RetrainingProgress,
    { createdAt, createdBy }: Stamp,
  ) =>
    db.run('INSERT INTO retrainings (preset, base, plan, progress, created_at, created_by) VALUES (?, ?, ?, ?, ?, ?)', [
      preset,
      base,
      JSON.stringify(plan),
      JSON.stringify(progress),
      createdAt,
      createdBy,
    ]),

  setProblem: (id: number, problem: string | null) =>
    void db.run('UPDATE retrainings SET problem = ? WHERE id = ?', problem, id),

  setRequest(id: number, request: RetrainingRow['request']): void {
    db.run('UPDATE retrainings SET request = ? WHERE id = ?', request, id);
  },

  setProgress(id: number, progress: RetrainingProgress): void {
    db.run('UPDATE retrainings SET progress = ? WHERE id = ?', JSON.stringify(progress), id);
  },

  finish(id: number, outcome: RetrainingOutcome): void {
    db.run('UPDATE retrainings SET outcome = ?, request = NULL WHERE id = ?', JSON.stringify(outcome), id);
  },
});
