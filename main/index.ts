import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { app, BrowserWindow, Menu, nativeTheme } from 'electron/main';
import { ORIGIN } from '../app/contract/index.ts';
import { answerWindow } from './ipc.ts';
import { registerScheme, serve } from './protocol.ts';
import { forbidNavigation, sealedSession } from './security.ts';
import { supervise } from './supervisor.ts';

const OPTIONS = ['workspace', 'models', 'model', 'detector', 'backend'] as const;

function openWindow(): Promise<void> {
  const { values } = parseArgs({
    strict: false,
    options: Object.fromEntries(OPTIONS.map((name) => [name, { type: 'string' }])),
  });
  const supervisor = supervise(
    Object.fromEntries(Object.entries(values).filter(([, value]) => typeof value === 'string')),
  );
  // Started now, the engine loads while the page does.
  supervisor.engine();
  const session = sealedSession();
  serve(session, supervisor);
  answerWindow(supervisor);

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: process.platform === 'darwin' ? 'appMenu' : 'fileMenu' },
      { role: 'editMenu' },
      {
        label: 'View',
        submenu: [{ role: 'resetZoom' }, { role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'togglefullscreen' }],
      },
    ]),
  );
  const window = new BrowserWindow({
    width: 1400,
    height: 900,
    minWidth: 1024,
    minHeight: 640,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#242424' : '#ffffff',
    webPreferences: {
      session,
      preload: join(import.meta.dirname, 'preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  return window.loadURL(`${ORIGIN}/index.html`);
}

registerScheme();
forbidNavigation();
app.on('window-all-closed', () => app.quit());
// Not awaited: Electron becomes ready only after this module has finished loading.
void app.whenReady().then(openWindow);
