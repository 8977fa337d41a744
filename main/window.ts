import { join } from 'node:path';
import windowStateKeeper from 'electron-window-state';
import { BrowserWindow, nativeTheme, type Session } from 'electron/main';
import { ORIGIN } from '../app/contract/index.ts';
import { ICON } from './about.ts';

/** Opens where it was last closed, unless no display is there any more. */
export function openWindow(session: Session): Promise<void> {
  const place = windowStateKeeper({ defaultWidth: 1400, defaultHeight: 900 });
  const window = new BrowserWindow({
    x: place.x,
    y: place.y,
    width: place.width,
    height: place.height,
    minWidth: 1024,
    minHeight: 640,
    icon: ICON,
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
  // oxlint-disable-next-line typescript/no-unsafe-class-instance-assignment -- one class, declared under two names
  place.manage(window);
  return window.loadURL(`${ORIGIN}/index.html`);
}
