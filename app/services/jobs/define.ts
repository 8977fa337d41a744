// A job is a call that the scheduler runs. It answers when its work has ended, and goes on whether or not anybody waits for that.
import type { z } from 'zod';
import type { JobKind, JobProgress } from '../../domain/jobs/jobs.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context, Host, Log, Progress } from '../context.ts';
import { defineCall, type Call, type InputOf, type Needs } from '../shared/call.ts';

/** How work says how far it is, and learns that it should stop. */
export interface Watcher {
  signal: AbortSignal;
  report(progress: JobProgress): void;
}

export interface RunningJob extends Watcher {
  id: number;
  /** Its last run ended without a word, as when its process was killed. */
  followsCrash: boolean;
  /** Waits while a more urgent job runs. Every engine task of a job does so by itself. */
  turn(): Promise<void>;
}

/** Reports a stage that has nothing to save, and so ends at its next step if the job is stopped. */
export function counter(watcher: Watcher, stage = 'Files'): Progress {
  return (done, total) => {
    watcher.signal.throwIfAborted();
    watcher.report({ stage, done, total });
  };
}

export interface JobRules<Input> {
  kind: JobKind;
  /** The number of what it works on. */
  target?(input: Input): number;
  /** Runs in the transaction that starts it, and throws if it may not start. */
  admit?(store: Store, input: Input, log: Log): void;
  /** Asking for it while it runs in this process waits for that run. */
  joins?: true;
  /** Whether it gets a process of its own, where the host can start one. */
  ownProcess?: (host: Host) => boolean;
}

export interface JobDefinition<Input = any, Result = any> extends JobRules<Input> {
  work(context: Context, input: Input, job: RunningJob): Promise<Result>;
}

/** Finds the work of a stored job again. Only a kind that can be resumed has just one. */
export const DEFINITIONS = new Map<JobKind, JobDefinition & { call: Call<any> }>();

export function defineJob<Shape extends z.ZodRawShape, Result>(
  rules: JobRules<InputOf<Shape>>,
  needs: Needs,
  shape: Shape,
  work: JobDefinition<InputOf<Shape>, Result>['work'],
): Call<Shape, Promise<Result>> {
  const definition = { ...rules, work };
  const call = defineCall(needs, shape, (context, input) => context.jobs.run(context, definition, input));
  DEFINITIONS.set(rules.kind, { ...definition, call });
  return call;
}

/** The rules of a kind of which only one runs at a time. */
export function oneAtATime(kind: JobKind, refusal: string): JobRules<unknown> {
  return {
    kind,
    admit(store) {
      if (store.jobs.underWay(kind).length > 0) throw new Error(refusal);
    },
  };
}
