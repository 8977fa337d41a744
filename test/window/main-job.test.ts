import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { DATA, has, SFACE, stillsAmong } from '../support/real.ts';
import { mirroredSite } from '../support/site.ts';
import { expect, launch, launchAlone } from '../support/window.ts';

test.runIf(has.electron && has.data)('finds a person among 50 stills, explains it, and keeps the search', async () => {
  const site = await mirroredSite([SFACE, 'yunet_n_dynamic.onnx']);
  const portrait = join(DATA, 'nasa/portraits/peggy_whitson.jpg');
  const stills = stillsAmong(49, 30).map((source, i) => site.put(`stills/still-${i + 1}.jpg`, readFileSync(source)));

  const first = await launchAlone(site);
  await first.page.getByLabel('Casework').check();
  await first.button('Accept the licences and download').click();
  await expect(first.button('Model sface-2021-adapted-8bit')).toBeVisible();
  await expect(first.page.getByText(/Research use only|Untested|No error rates/)).toBeHidden();
  await first.inspect('cases');
  await first.createCase('Harbour gate');
  await first.inspect('new-search');
  await first.drop('ID photos', [portrait]);
  await expect(first.page.getByRole('img', { name: 'The ID photo searched with' })).toBeVisible();
  await first.drop('stills', stills);
  await expect(first.imports).toContainText('Imported 50 files');
  await expect(first.outcome).not.toContainText('Still filling in');
  await expect(first.outcome).toContainText('1 candidate stands out');
  await expect(first.candidates.first()).toContainText(
    /^1still-31\.jpgStands outNot judged, not peer reviewedScore0\.\d{3}False match rate(under )?1 in [\d,]+.*Chance hits.*Clear, eyes \d+ px apart/,
  );
  expect(await first.candidates.count()).toBeLessThan(20);
  const top = (await first.candidates.first().textContent())!;
  await first.inspect('search');

  await first.candidates.first().click();
  await expect(first.page.getByRole('region', { name: 'Spot' })).toContainText('still-31.jpg');
  await first.inspect('candidate');
  await first.page.getByText('Sources').click();
  await expect(first.page.getByRole('img', { name: 'The face in the still' })).toHaveJSProperty('naturalWidth', 640);
  await first.inspect('sources');
  await first.page.keyboard.press('h');
  for (const name of [
    'Contributions of this spot',
    'Dense-layer weights of the ID tower',
    'Learnt × dense-layer weights of the spot tower',
  ]) {
    await expect(first.page.getByRole('figure', { name }).locator('rect')).toHaveCount(49);
  }
  const [cells, bias, score] = (await first.page.getByText(/^Cells .* bias/).textContent())!
    .replaceAll('−', '-')
    .match(/[+-]?\d\.\d+/g)!
    .map(Number);
  expect(Math.abs(cells + bias - score)).toBeLessThan(0.0016);
  await first.inspect('heatmaps');

  await first.page.keyboard.press('ArrowDown');
  await expect(first.page.getByRole('heading', { name: /^Candidate 2 of/ })).toBeVisible();
  expect(first.complaints).toEqual([]);
  await first.app.close();

  const second = await launch(site);
  await second.page.getByRole('navigation').getByRole('button', { name: 'peggy_whitson.jpg' }).click();
  await expect(second.candidates.first()).toHaveText(top);

  await second.drop('ID photos', [join(DATA, 'nasa/portraits/ronald_garan.jpg')]);
  await expect(second.outcome).toContainText(
    /No candidate stands out.*This excludes nobody.*missed the right person in \d+% to \d+% of clear faces/,
  );
  await second.inspect('nobody');

  // The window decodes with another build of sharp than the command line does.
  const { pairs } = await site.json('compare', portrait, stills[30]);
  const { value } = await second.page.evaluate(() =>
    window.likeness.call('listCandidates', { searchId: 1, offset: 0, limit: 1 }),
  );
  expect(value[0].score).toBeCloseTo(pairs[0].score, 5);
});
