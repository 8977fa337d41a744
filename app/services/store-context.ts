import { Database } from '../store/shared/database.ts';
import type { Store, Workspace } from '../store/workspace.ts';
import { checkAccess, logNameOf } from './accounts/access.ts';
import type { Log, StoreContext } from './context.ts';

/**
 * @param permitted whether the actor's permission has been checked already
 * @param takeLock begins each write transaction
 */
export function storeContextFor(
  { database, store, close: _, ...files }: Workspace,
  caller: Pick<StoreContext, 'settings' | 'actor' | 'token' | 'seat' | 'scope'>,
  permitted: boolean,
  takeLock: Database['write'] = (work) => database.write(work),
): StoreContext {
  const { actor, seat } = caller;

  function opened(): Store {
    if (!permitted) throw new Error('This use case did not check who may call it.');
    return store;
  }

  const writeQuietly: StoreContext['write'] = (work) =>
    takeLock(() => {
      const at = new Date().toISOString();
      const log: Log = (action, ids = {}, by = actor) =>
        store.audit.append({ at, action, actor: logNameOf(by), ids: JSON.stringify({ ...ids, seat: seat?.label }) });
      return work(opened(), { createdAt: at, createdBy: actor.name }, log);
    });

  return {
    ...files,
    ...caller,
    permit(permission, scope) {
      if (permission !== 'anybody') checkAccess(store, actor, permission, scope);
      permitted = true;
    },
    read: (work) => database.read(() => work(opened())),
    writeQuietly,
    write: (work) =>
      writeQuietly((...given) => {
        const cases = caller.scope ? store.cases.holding(caller.scope) : [];
        if (cases.length === 0) store.jobs.countChange();
        cases.forEach(store.cases.countChange);
        return work(...given);
      }),
  };
}
