import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { putPeople } from '../support/drawn.ts';
import { has } from '../support/real.ts';
import { calibratedSite } from '../support/site.ts';
import { expect, launch } from '../support/window.ts';

test.runIf(has.electron)('an admin validates on a sheet, once for a double click, and saves the report', async () => {
  const site = await calibratedSite();
  await putPeople(site, 42, () => 2);
  const rows = Array.from(
    { length: 84 },
    (_, i) => `${i >> 1},people/${i >> 1}/${1 + (i % 2)}.png,${i < 42 ? 'North' : 'South'}`,
  );
  const sheet = site.put('sheet.csv', ['person,photo,site', ...rows, '7,lost.png,'].join('\n'));
  const { page, button, answerDialog, inspect, complaints } = await launch(site);
  await button(/^Admin/).click();
  await page.getByRole('tab', { name: 'Validation' }).click();

  await answerDialog([site.put('wrong.csv', 'a,b\n1,2')]);
  await button('Validate on a sheet').click();
  await expect(page.getByRole('alert')).toContainText('needs a header row');
  await answerDialog([sheet]);
  await button('Validate on a sheet').dblclick();
  await expect(page.getByRole('region', { name: 'By site' })).toContainText('South');
  await expect(page.getByRole('alert')).toContainText('lost.png');
  await expect(page.getByLabel('Validation shown')).toBeHidden();
  await inspect('validation');

  await answerDialog([join(site.folder, 'result.pdf')]);
  await button('Save as PDF and JSON').press('Enter');
  await expect(page.getByText(/^Saved /)).toBeVisible();
  expect(['pdf', 'json'].map((ending) => existsSync(join(site.folder, `result.${ending}`)))).toEqual([true, true]);
  expect(complaints).toEqual([]);
});
