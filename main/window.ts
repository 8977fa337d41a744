import { join } from 'node:path';
import { BrowserWindow, nativeTheme, screen, type Session } from 'electron/main';
import { z } from 'zod';
import { ORIGIN } from '../app/contract/index.ts';
import { ICON } from './about.ts';
import { preference } from './preferences.ts';

const PLACE = z.object({
  x: z.int(),
  y: z.int(),
  width: z.int(),
  height: z.int(),
  isMaximized: z.boolean().optional(),
});

function isOnADisplay(place: Electron.Rectangle): boolean {
  const { x, y, width, height } = screen.getDisplayMatching(place).bounds;
  return place.x < x + width && x < place.x + place.width && place.y < y + height && y < place.y + place.height;
}

/** Opens where it was last closed, unless no display is there any more. */
export function openWindow(session: Session): Promise<void> {
  const kept = preference('window-state', PLACE);
  const last = kept.read();
  const place = last && isOnADisplay(last) ? last : undefined;
  const window = new BrowserWindow({
    x: place?.x,
    y: place?.y,
    width: place?.width ?? 1400,
    height: place?.height ?? 900,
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
  if (place?.isMaximized) window.maximize();
  window.on('close', () => kept.write({ ...window.getNormalBounds(), isMaximized: window.isMaximized() }));
  return window.loadURL(`${ORIGIN}/index.html`);
}
