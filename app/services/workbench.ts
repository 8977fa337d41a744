import type { Actor, Permission } from '../domain/accounts/access.ts';
import type { Action, Ids } from '../domain/accounts/audit.ts';
import type { Stamp } from '../domain/shared/records.ts';
import { Engine } from '../engine/engine.ts';
import type { Scope } from '../store/cases/cases.ts';
import { openWorkspace, type Store, type Workspace } from '../store/workspace.ts';
import { actorFor, checkAccess, logNameOf, NOBODY } from './accounts/access.ts';
import { ModelLibrary } from './models/library.ts';
import { CodeCache } from './search/codes.ts';
import type { Settings } from './shared/settings.ts';

/** Adds to the audit log, in the transaction under way. Its actor is the call's, unless another is given. */
export type Log = (action: Action, ids?: Ids, actor?: Actor) => void;

/** All that a use case can reach. The store is reachable only inside a transaction, and only after `permit`. */
export interface Context extends Omit<Workspace, 'database' | 'store'> {
  settings: Settings;
  /** As it was when the call began, so that long work outlasts an idle lock. */
  actor: Actor;
  token: string | undefined;
  engine: Engine;
  /** Always on tfjs. Its worker starts only when a training does. */
  trainingEngine: Engine;
  models: ModelLibrary;
  codes: CodeCache;
  /** Fails unless the actor has the role and, where there is a scope, belongs to its case. */
  permit(permission: Permission | 'anybody', scope?: Scope): void;
  read<T>(work: (store: Store) => T): T;
  /** @param work also gets who acts and when, to record on what it makes */
  write<T>(work: (store: Store, stamp: Stamp, log: Log) => T): T;
}

export type Progress = (done: number, total: number) => void;

export type Run = <Args extends unknown[], Result>(
  useCase: (context: Context, ...args: Args) => Result,
  ...args: Args
) => Result;

export interface Workbench {
  /** The one way into every use case, from the window and from the command line. It acts for the settings' token. */
  run: Run;
  as(token: string | undefined): Run;
  close(): Promise<void>;
}

export function openWorkbench(settings: Settings): Workbench {
  const models = new ModelLibrary(settings, {
    promoted: () => store.promotions.standing()[0]?.model,
    kept: () => store.promotions.kept(),
  });
  const { database, store, ...files } = openWorkspace(settings.workspace);
  const engine = new Engine(settings.backend, settings.device);
  const codes = new CodeCache();
  const trainingEngine = settings.backend === 'tfjs' ? engine : new Engine('tfjs');

  function contextFor(token: string | undefined): Context {
    const actor = actorFor(store, token);
    let permitted = actor !== NOBODY && actor.id === null;
    function opened(): Store {
      if (!permitted) throw new Error('This use case did not check who may call it.');
      return store;
    }
    return {
      ...files,
      settings,
      actor,
      token,
      engine,
      trainingEngine,
      models,
      codes,
      permit(permission, scope) {
        if (permission !== 'anybody') checkAccess(store, actor, permission, scope);
        permitted = true;
      },
      read: (work) => database.read(() => work(opened())),
      write: (work) =>
        database.write(() => {
          const at = new Date().toISOString();
          const log: Log = (action, ids = {}, by = actor) =>
            store.audit.append({ at, action, actor: logNameOf(by), ids: JSON.stringify(ids) });
          return work(opened(), { createdAt: at, createdBy: actor.name }, log);
        }),
    };
  }

  const as =
    (token: string | undefined): Run =>
    (useCase, ...args) =>
      useCase(contextFor(token), ...args);

  return {
    as,
    run: as(settings.token),
    async close() {
      for (const each of new Set([engine, trainingEngine])) await each.close();
      database.close();
    },
  };
}
