// Runs this process's jobs. Each has a row and a lease, by which every other process can see it, stop it, and resume it.
import { EventEmitter, once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import {
  isExclusive,
  isResumable,
  isUnderWay,
  JOB_KINDS,
  PRIORITIES,
  type Job,
  type JobKind,
  type JobProgress,
} from '../../domain/jobs/jobs.ts';
import { CANCELLED, codedError, codeOf, found, messageOf, PROCESS_ENDED } from '../../domain/shared/errors.ts';
import type { Seat } from '../../domain/accounts/access.ts';
import { unwrap } from '../../domain/shared/reply.ts';
import { takingTurns, type EngineTasks } from '../../engine/engine.ts';
import type { JobRow } from '../../store/jobs/jobs.ts';
import type { Lease } from '../../store/shared/leases.ts';
import type { Store, Workspace } from '../../store/workspace.ts';
import type { Context } from '../context.ts';
import { DiagnosticLog } from '../diagnostics/log.ts';
import { scopeOf } from '../shared/call.ts';
import { DEFINITIONS, type JobDefinition, type RunningJob } from './define.ts';

/** How often a job stores its progress, and looks whether another process has asked it to stop. */
const TICK_MS = 300;

interface Run {
  definition: JobDefinition;
  stop: AbortController;
  progress: JobProgress | null;
  /** The seat's client that began it. */
  client?: string;
  result?: Promise<any>;
}

function urgencyOf(kind: JobKind): number {
  return -PRIORITIES.indexOf(JOB_KINDS[kind].priority);
}

/** All of a resumable job's input. Of any other only the numbers, which say whose case it is. */
function storedPart(kind: JobKind, given: object, seat?: Seat): JobRow['input'] {
  const mark = seat && 'file' in given ? { forSeat: true } : {};
  const isWhole = isResumable({ kind, input: mark });
  const kept = Object.entries(given).filter(
    ([, value]) => value !== undefined && (isWhole || typeof value === 'number'),
  );
  return { ...Object.fromEntries(kept), ...mark };
}

export class Scheduler {
  /** `change` is emitted when a job starts, reaches another stage, or ends. */
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #workspace: Workspace;
  readonly #engine: EngineTasks;
  readonly #diagnostics: DiagnosticLog;
  readonly #runs = new Map<number, Run>();
  #closing?: Error;
  #leavesInterrupted = false;

  constructor(workspace: Workspace, engine: EngineTasks, diagnostics: DiagnosticLog) {
    this.#workspace = workspace;
    this.#engine = engine;
    this.#diagnostics = diagnostics;
  }

  /** An erasure or a restore is under way here. */
  get isExclusive(): boolean {
    return this.#runs.values().some(({ definition }) => isExclusive(definition.kind));
  }

  async afterExclusive(): Promise<void> {
    while (this.isExclusive) await once(this.#events, 'change');
  }

  async run<Input extends object, Result>(
    context: Context,
    definition: JobDefinition<Input, Result>,
    input: Input,
  ): Promise<Result> {
    const { kind, joins, ownProcess } = definition;
    // An erasure's sweep would take a job that starts meanwhile for a reason to stop.
    while (this.isExclusive) await this.afterExclusive();
    if (this.#closing) throw this.#closing;
    const running =
      joins && this.#runs.values().find((run) => run.definition.kind === kind && !run.stop.signal.aborted);
    if (running) return running.result;

    using lease = this.#workspace.leases.take();
    const { id, followsCrash } = context.writeQuietly((store, stamp, log) => {
      definition.admit?.(store, input, log);
      const job = { kind, target: definition.target?.(input) ?? null, input: storedPart(kind, input, context.seat) };
      const ended = store.jobs.list().filter((each) => !isUnderWay(each));
      for (const each of ended) if (!isResumable(each)) store.jobs.remove(each.id);
      const earlier = ended.find(
        (each) =>
          isResumable(job) &&
          each.kind === kind &&
          (job.target === null ? isDeepStrictEqual(each.input, job.input) : each.target === job.target),
      );
      const claimed = earlier?.id ?? store.jobs.add(job, stamp);
      store.jobs.start(claimed, lease.name);
      return { id: claimed, followsCrash: earlier?.state === 'interrupted' };
    });
    const { runInNewProcess } = context.host;
    const elsewhere = ownProcess?.(context.host) &&
      runInNewProcess && { ...definition, work: (): Promise<any> => unwrap(runInNewProcess(context.token, id)) };
    return await this.#start(context, elsewhere || definition, input, { id, followsCrash, lease });
  }

  /** Runs a job that another process has started for this one. */
  async takeOver(context: Context, id: number): Promise<unknown> {
    const { store, leases } = this.#workspace;
    const { kind, input } = found(store.jobs.get(id), 'job');
    const definition = DEFINITIONS.get(kind)!;
    const { needs } = definition.call;
    context.permit(needs === 'console' ? 'administer' : needs, scopeOf(input));
    using lease = leases.take();
    store.jobs.handOver(id, lease.name);
    return await this.#start(context, definition, input, { id, followsCrash: false, lease });
  }

  #start(
    context: Context,
    definition: JobDefinition,
    input: unknown,
    { id, followsCrash, lease }: Pick<RunningJob, 'id' | 'followsCrash'> & { lease: Lease },
  ): Promise<any> {
    const { kind } = definition;
    const run: Run = { definition, stop: new AbortController(), progress: null, client: context.seat?.client };
    const { signal } = run.stop;
    const turn = async (): Promise<void> => {
      while (!signal.aborted && this.#mustWait(kind)) await once(this.#events, 'change');
    };
    const report = (progress: JobProgress): void => {
      const isNewStage = progress.stage !== run.progress?.stage;
      run.progress = progress;
      if (isNewStage) this.#events.emit('change');
    };
    const work = async (): Promise<unknown> => {
      // The tasks that other jobs have under way end in writes, which must not meet a long lock.
      if (isExclusive(kind)) await this.#engine.settled().then(() => setImmediate());
      await turn();
      signal.throwIfAborted();
      return definition.work({ ...context, engine: takingTurns(this.#engine, turn) }, input, {
        id,
        followsCrash,
        signal,
        report,
        turn,
      });
    };

    this.#runs.set(id, run);
    this.#events.emit('change');
    this.#diagnostics.note(`${kind} began`, { job: id });
    const timer = setInterval(this.#ticker(id, run), TICK_MS);
    const end = (error?: unknown): void => {
      clearInterval(timer);
      this.#runs.delete(id);
      this.#finish(id, run, lease, error);
      this.#events.emit('change');
    };
    return (run.result = work().then(
      (result) => (end(), result),
      (error: unknown) => (end(error), Promise.reject(error)),
    ));
  }

  #mustWait(kind: JobKind): boolean {
    return this.#runs.values().some(({ definition }) => urgencyOf(definition.kind) > urgencyOf(kind));
  }

  #ticker(id: number, run: Run): () => void {
    const { database, store } = this.#workspace;
    let stored: JobProgress | null = null;
    return () => {
      if (store.jobs.isAskedToStop(id)) this.#abort(id);
      try {
        if (run.progress !== stored) database.writeIfFree(() => store.jobs.setProgress(id, run.progress));
        stored = run.progress;
      } catch {
        // The lock is taken, or the disk is full. The next tick tries again.
      }
    };
  }

  /** A job keeps its row only if somebody may want to resume it. */
  #finish(id: number, { definition: { kind }, stop, progress }: Run, lease: Lease, error: unknown): void {
    const { database, store } = this.#workspace;
    const { shared } = JOB_KINDS[kind];
    const outcome = error === undefined ? 'ended' : stop.signal.aborted ? 'stopped' : 'failed';
    this.#diagnostics.note(`${kind} ${outcome}`, { job: id }, outcome === 'failed' ? error : undefined);
    try {
      database.write(() => {
        if (!store.jobs.isHeldBy(id, lease.name) || codeOf(error) === PROCESS_ENDED) return;
        const resumable = isResumable(store.jobs.get(id)!);
        if (resumable && outcome === 'stopped' && this.#leavesInterrupted) return store.jobs.setProgress(id, progress);
        if (!resumable || outcome === 'ended' || (outcome === 'failed' && !shared)) return store.jobs.remove(id);
        store.jobs.setProgress(id, progress);
        store.jobs.stop(id, outcome === 'failed' ? messageOf(error) : null);
      });
    } catch (failure) {
      // On a full disk even this fails. The lease ends all the same, so the job counts as interrupted.
      this.#diagnostics.failure(`${kind} could not be closed`, failure);
    }
  }

  /** Answers at the next change here, or soon enough to notice one by another process. */
  async nextChange(...signals: AbortSignal[]): Promise<void> {
    await once(this.#events, 'change', { signal: AbortSignal.any([...signals, AbortSignal.timeout(TICK_MS)]) }).catch(
      () => {},
    );
  }

  /** A stored job, with what only this process knows of it. */
  describe({ input: _, ...row }: JobRow, seat?: Seat): Omit<Job, 'caseId' | 'caseName'> {
    const run = this.#runs.get(row.id);
    if (!run) return { ...row, here: false };
    const state = run.stop.signal.aborted ? 'stopping' : this.#mustWait(row.kind) ? 'waiting' : row.state;
    return { ...row, state, progress: run.progress ?? row.progress, here: run.client === seat?.client };
  }

  /** Stops a job at its next step, in whichever process it runs. Call it in a transaction. */
  stop(store: Store, id: number): void {
    store.jobs.askToStop(id);
    this.#abort(id);
  }

  #abort(id: number, reason?: Error): void {
    const run = this.#runs.get(id);
    run?.stop.abort(reason ?? codedError(JOB_KINDS[run.definition.kind].cancelled ?? 'It was cancelled.', CANCELLED));
    this.#events.emit('change');
  }

  /** Closes, and leaves the jobs that it stops as interrupted ones, for a server to go on with when it next starts. */
  interrupt(reason: Error): Promise<void> {
    this.#leavesInterrupted = true;
    return this.close(reason);
  }

  /** Stops this process's jobs, starts no more, and waits for them to end. */
  async close(reason = codedError('Likeness was closed.', CANCELLED)): Promise<void> {
    this.#closing ??= reason;
    for (const id of this.#runs.keys()) this.#abort(id, reason);
    await Promise.allSettled(this.#runs.values().map(({ result }) => result!));
  }
}
