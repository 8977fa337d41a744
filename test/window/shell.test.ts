import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { has } from '../support/real.ts';
import { seededSite } from '../support/site.ts';
import { expect, launch } from '../support/window.ts';

async function open(site) {
  const model = await launch(site);
  const inMenu = (id, work) => model.app.evaluate(work, id);
  return {
    ...model,
    item: (id) =>
      inMenu(id, ({ Menu }, wanted) => {
        const { label, enabled, accelerator, submenu } = Menu.getApplicationMenu().getMenuItemById(wanted);
        return { label, enabled, accelerator, entries: submenu?.items.map((each) => each.label) };
      }),
    choose: (id) => inMenu(id, ({ Menu }, wanted) => Menu.getApplicationMenu().getMenuItemById(wanted).click()),
    current: model.page.getByTitle('Open another case'),
  };
}

const boundsOf = ({ app }) => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds());

test.runIf(has.electron)('the menus act, and the window comes back where it was, with its last case', async () => {
  const site = seededSite();
  const first = await open(site);
  await first.page.getByLabel('Name of a new case').waitFor();
  expect(await first.item('addStills')).toMatchObject({ enabled: false, accelerator: 'CommandOrControl+O' });
  for (const name of ['Quayside', 'Mill & Yard', 'Tollgate']) {
    await first.choose('cases');
    await first.createCase(name);
  }
  await expect.poll(() => first.item('addStills')).toMatchObject({ enabled: true });
  await first.choose('case 1');
  await expect(first.current).toHaveText('Quayside');
  await expect.poll(() => first.item('recent')).toMatchObject({ entries: ['Quayside', 'Tollgate', 'Mill && Yard'] });
  await first.choose('newGallery');
  await expect(first.dialog).toContainText('New gallery');
  await first.choose('cases');
  await first.page.keyboard.press('Escape');
  await expect(first.dialog).toBeHidden();
  await expect(first.current).toHaveText('Quayside');

  const bounds = { x: 30, y: 50, width: 1100, height: 680 };
  await first.app.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].setBounds(to), bounds);
  await expect.poll(() => boundsOf(first)).toEqual(bounds);
  await first.app.close();

  const second = await open(site);
  await expect(second.current).toHaveText('Quayside');
  expect(await boundsOf(second)).toEqual(bounds);
  await second.current.click();
  await expect(second.button(/Created/)).toHaveText([/^Quayside/, /^Tollgate/, /^Mill & Yard/]);
  expect([...first.complaints, ...second.complaints]).toEqual([]);
  await second.app.close();

  const kept = globSync('electron/**', { cwd: site.folder, withFileTypes: true }).filter((each) => each.isFile());
  expect(kept.map(({ name }) => name)).toContain('window-state.json');
  for (const { parentPath, name } of kept)
    expect(readFileSync(join(parentPath, name), 'latin1')).not.toContain('Quayside');
});

test.runIf(has.electron)("recent cases are each account's own, and leave the menu when it signs out", async () => {
  const { page, item, choose, createCase, current } = await open(seededSite());
  const call = (method, input) => page.evaluate(([m, i]) => window.likeness.call(m, i), [method, input]);
  const password = 'a long enough password';
  async function signIn(name) {
    await page.getByLabel('Account').fill(name);
    await page.getByLabel('Password', { exact: true }).fill(password);
    await page.keyboard.press('Enter');
    await page.getByRole('banner').waitFor();
  }
  for (const name of ['first', 'second'])
    expect(await call('addAccount', { name, password, roles: ['admin', 'investigator'] })).toEqual({ value: null });
  await page.reload();
  await createCase('Quayside');
  await expect.poll(() => item('recent')).toMatchObject({ entries: ['Quayside'] });

  await choose('lock');
  await expect.poll(() => item('recent')).toMatchObject({ enabled: false, entries: [] });
  await signIn('second');
  await expect(page.getByLabel('Name of a new case')).toBeVisible();
  expect(await page.evaluate(() => window.likeness.recentCases())).toEqual({ value: [] });

  await choose('lock');
  await signIn('first');
  await expect.poll(() => item('recent')).toMatchObject({ entries: ['Quayside'] });
  await choose('case 1');
  await expect(current).toHaveText('Quayside');
});

test.runIf(has.electron)('a screen that cannot be drawn says so, and its diagnostics can be saved', async () => {
  const site = seededSite();
  const { page, button, createCase, answerDialog, choose, inspect } = await open(site);
  await createCase('Quayside');
  await page.evaluate(`(() => {
    const { toISOString } = Date.prototype;
    window.mend = () => void (Date.prototype.toISOString = toISOString);
    Date.prototype.toISOString = () => undefined.Quayside;
  })()`);
  await choose('cases');
  await expect(page.getByRole('alert')).toContainText('a fault in Likeness');
  await page.evaluate('mend()');
  await inspect('failure');
  await button('Back to the cases').press('Enter');
  await expect(button('Quayside')).toBeVisible();

  const file = join(site.folder, 'diagnostics.txt');
  await answerDialog([file]);
  await choose('diagnostics');
  await expect(page.getByText('The diagnostics are saved')).toBeVisible();
  expect(readFileSync(file, 'utf8')).toMatch(/the page failed.*TypeError.*assets\/index/);
  expect(readFileSync(file, 'utf8')).not.toContain('Quayside');
});
