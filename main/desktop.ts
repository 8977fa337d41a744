import { parseArgs } from 'node:util';
import { app } from 'electron/main';
import { resolveSettings } from '../app/services/shared/settings.ts';
import { describeApp } from './about.ts';
import { answerWindow } from './ipc.ts';
import { showMenus } from './menus.ts';
import { registerScheme, serve } from './protocol.ts';
import { recentCasesIn } from './recent-cases.ts';
import { forbidNavigation, sealedSession } from './security.ts';
import { supervise } from './supervisor.ts';
import { openWindow } from './window.ts';

const OPTIONS = ['workspace', 'models', 'model', 'detector', 'backend', 'device'] as const;

function start(): Promise<void> {
  const { values } = parseArgs({
    strict: false,
    options: Object.fromEntries(OPTIONS.map((name) => [name, { type: 'string' }])),
  });
  const options = Object.fromEntries(Object.entries(values).filter(([, value]) => typeof value === 'string'));
  const supervisor = supervise(options);
  // Started now, the engine loads while the page does.
  supervisor.engine();
  const session = sealedSession();
  serve(session, supervisor);
  answerWindow(
    supervisor,
    recentCasesIn(() => resolveSettings(options).workspace),
  );
  describeApp();
  showMenus({ File: [], Go: [], View: [], Help: [] });
  return openWindow(session);
}

registerScheme();
forbidNavigation();
app.on('window-all-closed', () => app.quit());
// Not awaited: Electron becomes ready only after this module has finished loading.
void app.whenReady().then(start);
