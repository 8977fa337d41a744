import { isUnderWay, type Job, type JobKind, type JobProgress } from '../../domain/jobs/jobs.ts';
import type { Stamp } from '../../domain/shared/records.ts';
import { Database } from '../shared/database.ts';
import { Leases } from '../shared/leases.ts';

export interface JobRow extends Pick<
  Job,
  'id' | 'kind' | 'target' | 'progress' | 'problem' | 'createdAt' | 'createdBy'
> {
  input: Record<string, unknown>;
  /** From the lease and from a request to stop. Only a job's own process knows whether it is waiting. */
  state: Exclude<Job['state'], 'waiting'>;
}

type Row = Omit<JobRow, 'input' | 'progress' | 'state'> &
  Record<'input' | 'progress', string> & { lease: string | null; stopAsked: 0 | 1 };

const SELECT = `
  SELECT id, kind, target, input, lease, stop_asked AS stopAsked, progress, problem, created_at AS createdAt, created_by AS createdBy
  FROM jobs`;

export const jobRepository = (db: Database, leases: Leases) => {
  function parsed({ lease, stopAsked, input, progress, ...row }: Row): JobRow {
    const state =
      lease === null ? 'stopped' : !leases.isHeld(lease) ? 'interrupted' : stopAsked ? 'stopping' : 'running';
    return { ...row, state, input: JSON.parse(input), progress: JSON.parse(progress) };
  }

  return {
    list: () => db.all<Row>(`${SELECT} ORDER BY id`).map(parsed),
    get: (id: number) => db.all<Row>(`${SELECT} WHERE id = ?`, id).map(parsed)[0],
    on: (kind: JobKind, target: number) =>
      db.all<Row>(`${SELECT} WHERE kind = ? AND target = ?`, kind, target).map(parsed)[0],

    /** The job that is at work on an import, search or retraining just now. */
    underWayOn(kind: JobKind, target: number): JobRow | undefined {
      const job = this.on(kind, target);
      return job && isUnderWay(job) ? job : undefined;
    },

    underWay: (...kinds: JobKind[]) =>
      db
        .all<Row>(`${SELECT} WHERE kind IN (SELECT value FROM json_each(?))`, JSON.stringify(kinds))
        .map(parsed)
        .filter(isUnderWay),

    /** These store an original a moment before its row, or train on it, so nothing may be swept away meanwhile. */
    isUsingOriginals(): boolean {
      return this.underWay('import', 'span', 'roster', 'retraining').length > 0;
    },

    add: ({ kind, target, input }: Pick<JobRow, 'kind' | 'target' | 'input'>, { createdAt, createdBy }: Stamp) =>
      db.run('INSERT INTO jobs (kind, target, input, created_at, created_by) VALUES (?, ?, ?, ?, ?)', [
        kind,
        target,
        JSON.stringify(input),
        createdAt,
        createdBy,
      ]),

    start: (id: number, lease: string) =>
      void db.run('UPDATE jobs SET lease = ?, stop_asked = 0, problem = NULL WHERE id = ?', lease, id),
    handOver: (id: number, lease: string) => void db.run('UPDATE jobs SET lease = ? WHERE id = ?', lease, id),
    isHeldBy: (id: number, lease: string) =>
      db.get('SELECT 1 FROM jobs WHERE id = ? AND lease = ?', id, lease) !== undefined,
    askToStop: (id: number) => void db.run('UPDATE jobs SET stop_asked = 1 WHERE id = ?', id),
    isAskedToStop: (id: number) => db.get('SELECT 1 FROM jobs WHERE id = ? AND stop_asked', id) !== undefined,
    stop: (id: number, problem: string | null) =>
      void db.run("UPDATE jobs SET lease = NULL, note = 'null', problem = ? WHERE id = ?", problem, id),
    setProgress: (id: number, progress: JobProgress | null) =>
      void db.run('UPDATE jobs SET progress = ? WHERE id = ?', JSON.stringify(progress), id),
    note: (id: number) => JSON.parse(db.get<{ note: string }>('SELECT note FROM jobs WHERE id = ?', id)!.note),
    setNote: (id: number, note: object | null) =>
      void db.run('UPDATE jobs SET note = ? WHERE id = ?', JSON.stringify(note), id),
    remove: (id: number) => void db.run('DELETE FROM jobs WHERE id = ?', id),

    /** After an erasure or a restore: a stopped job may name a file, or work on something that is gone. */
    removeStopped(): void {
      for (const job of this.list()) if (!isUnderWay(job)) this.remove(job.id);
    },

    revision: () => db.get<{ revision: number }>('SELECT revision FROM policy')!.revision,
    countChange: () => void db.run('UPDATE policy SET revision = revision + 1'),
  };
};
