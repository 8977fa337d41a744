import { ipcMain, type IpcMainInvokeEvent } from 'electron/main';
import { z } from 'zod';
import { SELECTION } from '../app/contract/calls.ts';
import { DIALOGS, ORIGIN, replyOf, unwrap } from '../app/contract/index.ts';
import { askForPaths } from './dialogs.ts';
import { MENUS, showMenus } from './menus.ts';
import type { RecentCases } from './recent-cases.ts';
import type { Supervisor } from './supervisor.ts';

function handle(channel: string, answer: (event: IpcMainInvokeEvent, ...args: unknown[]) => unknown): void {
  ipcMain.handle(channel, (event, ...args) =>
    replyOf(() => {
      if (event.senderFrame?.origin !== ORIGIN) throw new Error('This page may not call Likeness.');
      return answer(event, ...args);
    }),
  );
}

const SESSION = z.object({ actor: z.object({ id: z.int().nullable() }).nullable() });

export function answerWindow(supervisor: Supervisor, recentCases: RecentCases): void {
  const { engine, callInNewProcess } = supervisor;
  handle('call', async (_, method, input) => {
    const result = await unwrap(
      (method === 'runRetraining' ? callInNewProcess : engine().call)(supervisor.token, method, input),
    );
    if (method !== 'signIn' && method !== 'addAccount') return result;
    if (typeof result === 'string') supervisor.token = result;
    return null;
  });
  handle('select', (_, selection) => engine().select(SELECTION.parse(selection)));
  handle('browse', async ({ sender }, kind) => {
    const paths = await askForPaths(sender, z.enum(DIALOGS).parse(kind));
    return paths.length > 0 ? engine().select({ paths }) : null;
  });
  handle('recentCases', async (_, opened) => {
    const { actor } = SESSION.parse(await unwrap(engine().call(supervisor.token, 'whoAmI', {})));
    return actor ? recentCases(actor.id, z.int().optional().parse(opened)) : [];
  });
  handle('showMenus', ({ sender }, menus) => showMenus(MENUS.parse(menus), sender));
}
