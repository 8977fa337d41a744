// The menu bar: the system's own items around those that the page asks for.
import { app, Menu, type MenuItemConstructorOptions as Item, type WebContents } from 'electron/main';
import { z } from 'zod';
import type { MenuEntry, Menus } from '../app/contract/index.ts';

const ENTRY: z.ZodType<MenuEntry> = z.union([
  z.literal('separator'),
  z.strictObject({
    id: z.string(),
    label: z.string(),
    key: z.string().optional(),
    enabled: z.boolean(),
    get entries() {
      return z.array(ENTRY).optional();
    },
  }),
]);

export const MENUS: z.ZodType<Menus> = z.record(z.enum(['File', 'Go', 'View', 'Help']), z.array(ENTRY));

const MAC = process.platform === 'darwin';
const SEPARATOR: Item = { type: 'separator' };

/** @param page is told the id of an entry that is chosen */
export function showMenus(menus: Menus, page?: WebContents): void {
  function itemOf(entry: MenuEntry): Item {
    if (entry === 'separator') return SEPARATOR;
    const { id, label, key, enabled, entries } = entry;
    // A single ampersand would mark the next letter as a mnemonic.
    const item = { id, enabled, label: label.replaceAll('&', '&&') };
    if (entries) return { ...item, submenu: entries.map(itemOf) };
    const accelerator = key?.replace('mod', 'CommandOrControl');
    // The page answers the key itself, so the menu only shows it.
    return { ...item, accelerator, registerAccelerator: false, click: () => page?.send('menu', id) };
  }
  const menu = (name: keyof Menus, ...own: Item[]): Item => ({
    label: `&${name}`,
    submenu: [...menus[name].map(itemOf), SEPARATOR, ...own],
  });

  const template: Item[] = [
    menu('File', { role: MAC ? 'close' : 'quit' }),
    { role: 'editMenu' },
    menu('View', { role: 'resetZoom' }, { role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'togglefullscreen' }),
    menu('Go'),
    MAC ? { ...menu('Help'), role: 'help' } : menu('Help', { role: 'about', label: `About ${app.name}` }),
  ];
  if (MAC) template.unshift({ role: 'appMenu' });
  if (MAC) template.splice(-1, 0, { role: 'windowMenu' });
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
