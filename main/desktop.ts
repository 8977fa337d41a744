import { parseArgs } from 'node:util';
import { app } from 'electron/main';
import { DiagnosticLog, logsFolder, resolveSettings } from '../app/contract/machine.ts';
import { describeApp } from './about.ts';
import { answerWindow } from './ipc.ts';
import { showMenus } from './menus.ts';
import { Places } from './places.ts';
import { registerScheme, serve } from './protocol.ts';
import { forbidNavigation, sealedSession } from './security.ts';
import { Supervisor } from './supervisor.ts';
import { openWindow } from './window.ts';

const OPTIONS = ['workspace', 'models', 'model', 'detector', 'backend', 'device', 'server', 'fingerprint'] as const;

function start(): Promise<void> {
  const { values } = parseArgs({
    strict: false,
    options: Object.fromEntries(OPTIONS.map((name) => [name, { type: 'string' }])),
  });
  const options = Object.fromEntries(Object.entries(values).filter(([, value]) => typeof value === 'string'));
  const diagnostics = new DiagnosticLog(logsFolder());
  process.on('uncaughtExceptionMonitor', (error) => diagnostics.failure('the main process failed', error));
  app.on('render-process-gone', (_, __, { reason, exitCode }) =>
    diagnostics.note(`the page ended: ${reason}`, { exitCode }),
  );
  const places = new Places(options);
  const supervisor = new Supervisor(places, diagnostics);
  // Started now, the engine loads while the page does.
  supervisor.call('whoAmI', {}).catch(() => {});
  const session = sealedSession();
  serve(session, supervisor);
  answerWindow(supervisor, places, () => resolveSettings(options), diagnostics);
  describeApp();
  showMenus({ File: [], Go: [], View: [], Help: [] });
  return openWindow(session);
}

registerScheme();
forbidNavigation();
app.on('window-all-closed', () => app.quit());
// Not awaited: Electron becomes ready only after this module has finished loading.
void app.whenReady().then(start);
