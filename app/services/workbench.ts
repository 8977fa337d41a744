import { userInfo } from 'node:os';
import type { Stamp } from '../domain/records.ts';
import { Engine } from '../engine/engine.ts';
import type { Inbox, Originals } from '../store/originals.ts';
import { openWorkspace, type Store } from '../store/workspace.ts';
import { ModelLibrary } from './models/library.ts';
import type { Settings } from './settings.ts';

/** All that a use case can reach. The store is reachable only inside a transaction. */
export interface Context {
  settings: Settings;
  engine: Engine;
  /** Always on tfjs. Its worker starts only when a training does. */
  trainingEngine: Engine;
  models: ModelLibrary;
  originals: Originals;
  inbox: Inbox;
  read<T>(work: (store: Store) => T): T;
  /** @param work also gets who acts and when, to record on what it makes */
  write<T>(work: (store: Store, stamp: Stamp) => T): T;
}

export type Progress = (done: number, total: number) => void;

export interface Workbench {
  /** The one way into every use case, from the window and from the command line. */
  run: <Args extends unknown[], Result>(useCase: (context: Context, ...args: Args) => Result, ...args: Args) => Result;
  close(): Promise<void>;
}

function systemUser(): string {
  try {
    return userInfo().username;
  } catch {
    // Containers often run as a user id that has no name.
    return `user ${process.getuid?.()}`;
  }
}

export function openWorkbench(settings: Settings): Workbench {
  const models = new ModelLibrary(settings, () => store.promotions.standing()[0]?.model);
  const { database, store, originals, inbox } = openWorkspace(settings.workspace);
  const engine = new Engine(settings.backend);
  const trainingEngine = settings.backend === 'tfjs' ? engine : new Engine('tfjs');
  const actor = systemUser();

  return {
    run: (useCase, ...args) =>
      useCase(
        {
          settings,
          engine,
          trainingEngine,
          models,
          originals,
          inbox,
          read: (work) => database.read(() => work(store)),
          write: (work) => database.write(() => work(store, { createdAt: new Date().toISOString(), createdBy: actor })),
        },
        ...args,
      ),
    async close() {
      for (const each of new Set([engine, trainingEngine])) await each.close();
      database.close();
    },
  };
}
