// What a use case can reach.
import type { Actor, Permission, Seat } from '../domain/accounts/access.ts';
import type { Action, Ids } from '../domain/accounts/audit.ts';
import type { Stamp } from '../domain/shared/records.ts';
import type { Reply } from '../domain/shared/reply.ts';
import type { EngineTasks } from '../engine/engine.ts';
import type { DownloadOptions } from '../formats/models/download.ts';
import type { Scope } from '../store/cases/cases.ts';
import type { Store, Workspace } from '../store/workspace.ts';
import { Scheduler } from './jobs/scheduler.ts';
import { ModelLibrary } from './models/library.ts';
import type { Playback } from './player/playback.ts';
import { CodeCache } from './search/codes.ts';
import type { Sent } from './shared/given-files.ts';
import type { Transfers } from './transfers/transfers.ts';
import type { Settings } from './shared/settings.ts';

/** Adds to the audit log, in the transaction under way. Its actor is the call's, unless another is given. */
export type Log = (action: Action, ids?: Ids, actor?: Actor) => void;

/** What the program around the engine offers it. */
export interface Host {
  /** It is the command line, whose user stands at this machine, and waits for one thing at a time. */
  isCommandLine: boolean;
  /** It answers many at once, so their clicks come before the engine's work. */
  isServer?: boolean;
  fetch: DownloadOptions['fetch'];
  /** Has another process take a job over, and gives the job's result. */
  runInNewProcess?: (token: string | undefined, jobId: number) => Promise<Reply<unknown>>;
}

/** What a transport knows of who calls. */
export interface Caller {
  token?: string;
  seat?: Seat;
  /** When the act began, if that was with an upload. An idle lock since then does not end it, though a sign-out does. */
  asOf?: number;
  /** What the call acts on, if that lies within a case. */
  scope?: Scope;
}

/** The workspace alone, which a database thread has too. The store is reachable only in a transaction, and only after `permit`. */
export interface StoreContext extends Omit<Workspace, 'database' | 'store' | 'close'> {
  settings: Settings;
  /** As it was when the call began, so that long work outlasts an idle lock. */
  actor: Actor;
  token: string | undefined;
  seat?: Seat;
  asOf?: number;
  scope?: Scope;
  /** Fails unless the actor has the role and, where there is a scope, belongs to its case. */
  permit(permission: Permission | 'anybody', scope?: Scope): void;
  read<T>(work: (store: Store) => T): T;
  /** @param work also gets who acts and when, to record on what it makes */
  write<T>(work: (store: Store, stamp: Stamp, log: Log) => T): T;
  /** For book-keeping, after which no client needs to read anything again. */
  writeQuietly: StoreContext['write'];
}

export interface Context extends StoreContext {
  host: Host;
  engine: EngineTasks;
  /** Always on tfjs. Its worker starts only when a training does. */
  trainingEngine: EngineTasks;
  models: ModelLibrary;
  codes: CodeCache;
  playback: Playback;
  jobs: Scheduler;
  transfers: Transfers;
  /** The files that came with a seat's call. */
  sent?: Sent;
  /** Set for a call that sends events. It is aborted when the client stops listening. */
  signal?: AbortSignal;

  /**
   * Runs long database work on a thread with its own connection, so that other calls are answered meanwhile.
   * @param module the `import.meta.url` of the file that exports `work`
   */
  offThread<Args extends unknown[], Result>(
    module: string,
    work: (context: StoreContext, ...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>>;
}

export type Progress = (done: number, total: number) => void;
