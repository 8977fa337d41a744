// Opens a workspace with its engine and its scheduler, and makes the context of each call.
import { extname } from 'node:path';
import { Piscina } from 'piscina';
import { unwrap } from '../domain/shared/reply.ts';
import { Engine } from '../engine/engine.ts';
import { Database, isBusy } from '../store/shared/database.ts';
import { openWorkspace } from '../store/workspace.ts';
import { actorFor, NOBODY, systemActor } from './accounts/access.ts';
import type { Caller, Context, Host } from './context.ts';
import type { DatabaseTask } from './database-thread.ts';
import { DiagnosticLog } from './diagnostics/log.ts';
import { Scheduler } from './jobs/scheduler.ts';
import { ModelLibrary } from './models/library.ts';
import { Playback } from './player/playback.ts';
import { CodeCache } from './search/codes.ts';
import type { Settings } from './shared/settings.ts';
import { Transfers } from './transfers/transfers.ts';
import { storeContextFor } from './store-context.ts';

/** So that a filter need not wait for an erasure, nor another user's filter for both. */
const DATABASE_THREADS = 3;

export type Run = <Args extends unknown[], Result>(
  useCase: (context: Context, ...args: Args) => Result,
  ...args: Args
) => Result;

export type Workbench = ReturnType<typeof openWorkbench>;

export function openWorkbench(settings: Settings, host: Host = { isCommandLine: true, fetch }) {
  const models = new ModelLibrary(settings, {
    promoted: () => store.promotions.standing()[0]?.model,
    kept: () => store.promotions.kept(),
  });
  const workspace = openWorkspace(settings.workspace);
  const { database, store } = workspace;
  const engine = new Engine(settings.backend, settings.device, undefined, host.isServer);
  const trainingEngine = settings.backend === 'tfjs' ? engine : new Engine('tfjs');
  const diagnostics = new DiagnosticLog(settings.logs);
  const jobs = new Scheduler(workspace, engine, diagnostics);
  const codes = new CodeCache();
  const playback = new Playback();
  const transfers = new Transfers();
  let threads: Piscina | undefined;

  function inDatabaseThread(task: DatabaseTask): Promise<any> {
    const filename = new URL(`database-thread${extname(import.meta.url)}`, import.meta.url).href;
    threads ??= new Piscina({
      filename,
      minThreads: 1,
      maxThreads: DATABASE_THREADS,
      idleTimeout: Infinity,
      atomics: 'disabled',
    });
    return unwrap(threads.run(task));
  }

  function contextFor(who: Caller, takeLock?: Database['write'], actor = actorFor(store, who)): Context {
    const caller = { ...who, settings, actor, token: who.token };
    const context = storeContextFor(workspace, caller, actor !== NOBODY && actor.id === null, takeLock);
    const offThread: Context['offThread'] = async (module, work, ...args) =>
      host.isCommandLine
        ? await work(context, ...args)
        : inDatabaseThread({ ...caller, module, name: work.name, args });
    return { ...context, host, engine, trainingEngine, models, codes, playback, jobs, transfers, offThread };
  }

  /**
   * Runs a client's call. SQLite has one writer, and waiting for it would stop this thread. So a call that finds the lock
   * taken at its first write has changed nothing yet, and starts again when the lock is free.
   */
  async function answer<Result>(caller: Caller, call: (context: Context) => Result): Promise<Awaited<Result>> {
    for (;;) {
      let hasWritten = false;
      const takeLock: Database['write'] = (work) => {
        // Between two steps of an erasure the lock is free, but a commit would wait for the disk to take all of that one's pages.
        if (!hasWritten && jobs.isExclusive)
          throw Object.assign(new Error('An erasure or a restore is under way.'), { code: 'SQLITE_BUSY' });
        const result = hasWritten ? database.write(work) : database.writeIfFree(work);
        hasWritten = true;
        return result;
      };
      try {
        return await call(contextFor(caller, takeLock));
      } catch (error) {
        if (hasWritten || !isBusy(error)) throw error;
        await database.whenFree();
      }
    }
  }

  const as =
    (token: string | undefined): Run =>
    (useCase, ...args) =>
      useCase(contextFor({ token }), ...args);

  return {
    answer,
    as,
    isSignedIn: (caller: Caller): boolean => actorFor(store, caller) !== NOBODY,
    /** Runs a use case directly, for the settings' token. Benchmarks and scripts do. */
    run: as(settings.token),
    /** For a server's own work, which no client has asked for. */
    unattended: (): Context => contextFor({}, undefined, systemActor()),
    jobs,
    transfers,
    diagnostics,
    gpuStatus: () => engine.gpu?.status,

    async close(): Promise<void> {
      playback.close();
      await jobs.close();
      await transfers.close();
      await threads?.close();
      for (const each of new Set([engine, trainingEngine])) await each.close();
      workspace.close();
    },
  };
}
