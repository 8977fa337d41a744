// The entry of a thread that does long database work, on a connection of its own.
import { replyOf, type Reply } from '../domain/shared/reply.ts';
import { openWorkspace, type Workspace } from '../store/workspace.ts';
import type { StoreContext } from './context.ts';
import { storeContextFor } from './store-context.ts';

export interface DatabaseTask extends Pick<StoreContext, 'settings' | 'actor' | 'token'> {
  module: string;
  name: string;
  args: unknown[];
}

let workspace: Workspace | undefined;

export default function run({ module, name, args, ...caller }: DatabaseTask): Promise<Reply<unknown>> {
  return replyOf(async () => {
    const { [name]: work } = await import(module);
    workspace ??= openWorkspace(caller.settings.workspace);
    return work(storeContextFor(workspace, caller, true), ...args);
  });
}
