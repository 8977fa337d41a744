import { join } from 'node:path';
import { describe, test } from 'vitest';
import { draw, photoOf, photoOfTwo } from '../support/drawn.ts';
import { has } from '../support/real.ts';
import { seededSite } from '../support/site.ts';
import { expect, launch } from '../support/window.ts';

async function openCase() {
  const site = seededSite();
  const window = await launch(site);
  await window.createCase('<b>Case</b> & co');
  return { site, ...window };
}

async function putCrowd(site, folder, people) {
  for (let person = 0; person < people; person++) site.put(`${folder}/${person}.png`, await photoOf(person, 1));
  return join(site.folder, folder);
}

describe.runIf(has.electron)('the window', () => {
  test('gives every file a receipt, asks which face, and shows names as text', async () => {
    const { site, page, drop, dialog, button, imports, candidates, outcome, inspect, complaints } = await openCase();
    await expect(button('<b>Case</b> & co')).toBeVisible();
    const stills = await putCrowd(site, 'stills', 5);
    site.put('stills/notes & more.jpg', 'not an image');
    site.put('stills/wall.png', await draw([]).png().toBuffer());
    await drop('stills', [stills]);
    await expect(imports).toContainText('5 ok, 1 no-face, 1 unreadable');
    await button('Receipts').click();
    await expect(dialog.getByRole('listitem')).toHaveCount(7);
    await inspect('receipts');
    await dialog.getByText('1 unreadable').click();
    await expect(dialog.getByRole('listitem')).toHaveText([/notes & more\.jpg.*It is text/]);
    await page.keyboard.press('Escape');
    await expect(dialog).toBeHidden();

    await drop('ID photos', [join(stills, 'wall.png')]);
    await expect(page.getByText(/ID photo .*wall.png cannot be used. No face was found./)).toBeVisible();

    await drop('ID photos', [site.put('two.png', await photoOfTwo(3, 4))]);
    await expect(dialog).toContainText('shows 2 faces');
    await inspect('choose-face');
    await button('Face 1').click();
    await expect(candidates.first()).toContainText('3.png');
    await expect(outcome).toContainText(
      /Error rates are not known.*1 file could not be looked at and 1 file gave no face/,
    );

    await button('Pick another face…').click();
    await button('Face 2').click();
    await expect(candidates.first()).toContainText('4.png');
    expect(complaints).toEqual([]);
  });

  test('keeps named galleries, and searches a gallery of ID photos with one spot', async () => {
    const { site, app, page, dialog, button, answerDialog, candidates, imports, inspect } = await openCase();
    await button('New gallery…').click();
    await dialog.getByText('For ID photos').click();
    await dialog.getByLabel('Name of the gallery').fill('Stills');
    await page.keyboard.press('Enter');
    await expect(dialog).toContainText('already has a gallery named Stills');
    await dialog.getByLabel('Name of the gallery').fill('Staff');
    await page.keyboard.press('Enter');
    await expect(dialog).toBeHidden();
    await page.keyboard.press('F2');
    await dialog.getByLabel('Name of the gallery').fill('Pass holders');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('heading', { name: 'Pass holders' })).toBeVisible();

    await answerDialog([await putCrowd(site, 'passes', 12)]);
    await button('Add a folder…').click();
    await expect(button(/Pass holders\s*12 ID photos/)).toBeVisible();
    await inspect('gallery');

    const png = (await photoOf(7, 2)).toString('base64');
    await app.evaluate(({ clipboard, nativeImage, BrowserWindow }, data) => {
      clipboard.writeImage(nativeImage.createFromDataURL(`data:image/png;base64,${data}`));
      BrowserWindow.getAllWindows()[0].webContents.paste();
    }, png);
    await button('A still').click();
    await expect(imports).toContainText('Imported 1 file into “Stills”');
    await button(/Stills\s*1 spot/).click();
    await page.getByLabel('Faces in Stills').getByTitle('image.png').click();
    await expect(candidates.first()).toContainText('7.png');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('region', { name: 'ID photo', exact: true })).toContainText('7.png');
  });

  test('fills the list during an import, and resumes after a cancel and after the engine dies', async () => {
    const { site, app, page, drop, button, imports, candidates, outcome, inspect } = await openCase();
    const stills = await putCrowd(site, 'stills', 800);
    await drop('ID photos', [site.put('id.png', await photoOf(2))]);
    await expect(page.getByRole('img', { name: 'The ID photo searched with' })).toBeVisible();
    await drop('stills', [stills]);
    await expect(candidates.first()).toContainText(/^12\.png/);
    await expect(outcome).toContainText('Still filling in');
    await button('Cancel').click();
    await expect(imports).toContainText('Stopped after');
    await inspect('stopped');

    await button('Resume').click();
    await expect(imports).toContainText('Importing');
    const pid = await app.evaluate(
      (electron) => electron.app.getAppMetrics().find(({ name }) => name === 'Likeness engine')!.pid,
    );
    process.kill(pid, 'SIGKILL');
    await expect(page.getByText('The engine stopped')).toBeVisible();
    await expect(imports).toContainText('Imported 800 files into “Stills”. 800 ok.', { timeout: 120_000 });
    await expect(candidates.first()).toContainText('Chance hits in 800 faces');
    await page.getByRole('listbox').evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await expect(candidates.last()).toContainText(/^800\d+\.png/);
  });

  test('runs an earlier search against stills that join later', async () => {
    const site = seededSite();
    const first = await launch(site);
    await first.createCase('Depot');
    await first.drop('stills', [await putCrowd(site, 'stills', 3)]);
    await first.drop('ID photos', [site.put('id.png', await photoOf(9))]);
    await expect(first.candidates).toHaveCount(3);
    await first.app.close();

    await site.json('search', 'id.png', site.put('late.png', await photoOf(9, 3)), '--case', 'Depot');
    const { page, button, candidates, drop } = await launch(site);
    await button('4 faces searched').click();
    await expect(candidates.first()).toContainText('late.pngNew');

    // Stills dropped on the command line's search go on to a search of the whole gallery.
    await button('1 face searched').click();
    await expect(candidates).toHaveCount(1);
    await drop('stills', [site.put('later.png', await photoOf(10, 4))]);
    await expect(candidates).toHaveCount(5);

    await page.keyboard.press('Enter');
    await page.getByText('Heatmaps').click();
    await page.keyboard.press('ArrowDown');
    await expect(page.getByRole('heading', { name: 'Candidate 2 of 5' })).toBeVisible();
    await page.keyboard.press('Escape');
    await expect(candidates).toHaveCount(5);
  });
});
