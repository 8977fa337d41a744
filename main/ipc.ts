import { app, ipcMain, type IpcMainInvokeEvent } from 'electron/main';
import { z } from 'zod';
import { DIALOGS, ORIGIN, replyOf } from '../app/contract/index.ts';
import { saveDiagnostics, type DiagnosticLog, type Settings } from '../app/contract/machine.ts';
import { serverUrlIn, type ServerAddress } from '../app/domain/shared/seats.ts';
import { ActivityFeed } from './activity.ts';
import { askForPaths } from './dialogs.ts';
import { MENUS, showMenus } from './menus.ts';
import { PLACE, Places } from './places.ts';
import { recentCasesIn } from './recent-cases.ts';
import type { Supervisor } from './supervisor.ts';

function handle(channel: string, answer: (event: IpcMainInvokeEvent, ...args: unknown[]) => unknown): void {
  ipcMain.handle(channel, (event, ...args) =>
    replyOf(() => {
      if (event.senderFrame?.origin !== ORIGIN) throw new Error('This page may not call Likeness.');
      return answer(event, ...args);
    }),
  );
}

/** What the preload sends for dropped or pasted files. */
const SELECTION = z.strictObject({
  paths: z.array(z.string().min(1)),
  images: z.array(z.strictObject({ name: z.string().max(1000), bytes: z.instanceof(Uint8Array) })),
});

const FAILURE = z.strictObject({ name: z.string(), message: z.string(), stack: z.string().max(100_000) });

export function answerWindow(
  supervisor: Supervisor,
  places: Places,
  settings: () => Settings,
  diagnostics: DiagnosticLog,
): void {
  const recentCases = recentCasesIn(() => places.key);
  const activity = new ActivityFeed(supervisor);
  app.on('before-quit', () => activity.stop());

  handle('call', async (_, method, input) => {
    if (method === 'issueToken') throw new Error('This is for the command line.');
    const result = await supervisor.call(z.string().regex(/^\w+$/).parse(method), input);
    if (method !== 'signIn' && method !== 'addAccount') return result;
    if (typeof result === 'string') {
      supervisor.token = result;
      activity.follow();
    }
    return null;
  });
  handle('watch', ({ sender }) => activity.follow((now) => sender.isDestroyed() || sender.send('activity', now)));
  handle('select', (_, selection) => supervisor.grant(SELECTION.parse(selection)));
  handle('browse', async ({ sender }, kind) => {
    const paths = await askForPaths(sender, z.enum(DIALOGS).parse(kind));
    return paths.length > 0 ? supervisor.grant({ paths }) : null;
  });
  handle('recentCases', async (_, opened) => {
    const { actor } = await supervisor.call('whoAmI', {});
    return actor ? recentCases(actor.id, z.int().optional().parse(opened)) : [];
  });
  handle('whereabouts', () => places.whereabouts);
  handle('leavePlace', async ({ sender }) => {
    activity.stop();
    await supervisor.stop();
    places.leave();
    sender.reload();
  });
  handle('askServer', async (_, typed): Promise<ServerAddress> => {
    places.requireChoosing();
    const url = serverUrlIn(z.string().max(1000).parse(typed));
    return { url, fingerprint: await (await import('../app/contract/seat/connection.ts')).fingerprintAt(url) };
  });
  handle('moveTo', ({ sender }, place) => {
    places.moveTo(PLACE.parse(place));
    sender.reload();
  });
  handle('showMenus', ({ sender }, menus) => showMenus(MENUS.parse(menus), sender));
  handle('logFailure', (_, failure) =>
    diagnostics.failure('the page failed', Object.assign(new Error(), FAILURE.parse(failure))),
  );
  handle('saveDiagnostics', async ({ sender }) => {
    const [path] = await askForPaths(sender, 'diagnostics');
    if (path) await saveDiagnostics(settings(), path);
    return path !== undefined;
  });
}
