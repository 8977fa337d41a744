import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { readPeople } from '../../app/formats/datasets/people.ts';
import { DATA, has } from '../support/real.ts';
import { realSite } from '../support/site.ts';
import { expect, launch } from '../support/window.ts';

test.runIf(has.electron && has.data && has.tensorflow)('retrains, promotes, searches and rolls back', async () => {
  const site = realSite();
  const people = (await readPeople(join(DATA, 'lfw'), 'training'))
    .filter(({ images }) => images.length > 2)
    .slice(0, 21);
  for (const [n, { images }] of people.slice(0, 20).entries())
    for (const [i, image] of images.slice(0, 3).entries()) site.put(`people/${n}/${i}.jpg`, readFileSync(image));
  site.put('people/0/9.jpg', readFileSync(people[20].images[0]));
  const masked = readdirSync(join(DATA, 'mfr2'))
    .filter((name) => !name.includes('.'))
    .slice(0, 3);

  const { app, page, button, dialog, drop, candidates, outcome, createCase, answerDialog, inspect, complaints } =
    await launch(site);
  await createCase('Depot');
  await drop('ID photos', [people[20].images[2]]);
  await expect(page.getByRole('img', { name: 'The ID photo searched with' })).toBeVisible();
  await drop('stills', [people[20].images[1], ...masked.map((name) => join(DATA, 'mfr2', name))]);
  await expect(outcome).toContainText('1 candidate stands out');
  await expect(outcome).not.toContainText('Still filling in');
  const before = (await candidates.first().textContent())!;

  await page.getByLabel('Covering').selectOption('mask');
  await expect(candidates.first()).toContainText(/^(?!1\D)\d+.*Mask.*, eyes \d+ px apart/);
  await expect(candidates.filter({ hasText: 'Clear' })).toHaveCount(0);
  await inspect('filtered');

  await page.getByRole('button', { name: 'Retraining', exact: true }).click();
  await answerDialog([join(site.folder, 'people')]);
  await button('Add a folder of people…').click();
  await expect(page.getByText('61 photos of 20 people: 41 pairs of one person')).toBeVisible();
  await expect(outcome).toContainText('too few to tell whether a retrained model is better');
  await inspect('pairs');
  await button('Check the labels…').click();
  await expect(dialog).toContainText(/Pair 1 of 1.*scores as strangers do.*9\.jpg/);
  await inspect('labeller');
  await page.keyboard.press('d');
  await expect(dialog).toContainText('you labelled 1 pair');
  await button('Return to the pairs').click();
  await button('Label candidates from searches…').click();
  await expect(dialog).toContainText('Pair 1 of 5');
  await page.keyboard.press('s');
  await expect(dialog).toContainText('Pair 2 of 5');
  await page.keyboard.press('Escape');
  await expect(page.getByText('41 pairs of one person and 1 of two')).toBeVisible();

  await page.getByLabel(/^Quick, about/).check();
  await button('Start retraining').click();
  // It runs at a low priority, so a test beside this one can keep it waiting.
  await expect(outcome).toContainText('Training:', { timeout: 180_000 });
  await button('Pause').click();
  await expect(outcome).toHaveText('Paused', { timeout: 120_000 });
  await inspect('paused');
  await button('Cancel and discard…').click();
  await expect(dialog).toContainText('pause it instead');
  await dialog.getByRole('button', { name: 'Close' }).click();
  await button('Resume').click();
  await expect(outcome).toContainText('Preparing:', { timeout: 180_000 });
  await expect(outcome).toContainText('Training:', { timeout: 180_000 });
  await app.evaluate(({ app: electron }) =>
    process.kill(electron.getAppMetrics().find(({ name }) => name === 'Likeness job')!.pid, 'SIGKILL'),
  );
  await expect(page.getByText('It was interrupted')).toBeVisible();
  await button('Resume').click();

  await button('Back to cases').click();
  await expect(candidates.first()).toHaveText(before);
  await page.getByRole('button', { name: 'Retraining', exact: true }).click();
  await button(/^retrained-1/).click();
  await expect(outcome).toContainText('Too little to tell', { timeout: 300_000 });
  await expect(page.getByRole('figure', { name: 'Where it looks now' }).locator('rect')).toHaveCount(49);
  await expect(page.getByRole('figure', { name: 'ROC on held-out people' }).locator('svg')).toContainText('After');
  await expect(button('Promote')).toBeDisabled();
  await inspect('result');
  await page.getByLabel('Promote it all the same').check();
  await button('Promote').click();
  await expect(button('Model retrained-1')).toBeVisible();
  await button('Roll back to the earlier model').click();
  await expect(button('Promote')).toBeDisabled();
  await page.getByLabel('Promote it all the same').check();
  await button('Promote').click();
  await expect(button('Model retrained-1')).toBeVisible();

  async function searchAgain(model) {
    await button('Back to cases').click();
    await button('New search').click();
    await page.getByLabel('Faces in ID photos').getByRole('button').click();
    await expect(page.getByText(`Model ${model}. Started`)).toBeVisible();
    await expect(outcome).toContainText('1 candidate stands out');
    return candidates.first().textContent();
  }
  await searchAgain('retrained-1');
  // The list rounds its scores, and a short retraining may leave those as they were.
  const bestScore = async (searchId) => {
    const input = { searchId, offset: 0, limit: 1 };
    const { value }: any = await page.evaluate((each) => window.likeness.call('listCandidates', each), input);
    return value[0].score;
  };
  expect(await bestScore(2)).not.toBe(await bestScore(1));
  await page.getByRole('navigation').getByRole('button', { name: 'searched' }).last().click();
  await expect(candidates.first()).toHaveText(before);

  await page.getByRole('button', { name: 'Retraining', exact: true }).click();
  await button('Roll back to the earlier model').click();
  await expect(button('Model sface-2021-adapted-8bit')).toBeVisible();
  expect(await searchAgain('sface-2021-adapted-8bit')).toBe(before);
  expect(complaints).toEqual([]);
});
