import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { extractText } from 'unpdf';
import { test } from 'vitest';
import { DATA, has, stillsAmong } from '../support/real.ts';
import { realSite } from '../support/site.ts';
import { PASSWORD } from '../support/team.ts';
import { expect, launch } from '../support/window.ts';

test.runIf(has.electron && has.data)(
  'three accounts go from an import to a peer-reviewed lead, its report and erasure',
  async () => {
    const site = realSite();
    const stills = stillsAmong(5).map((source, i) => site.put(`stills/still-${i}.jpg`, readFileSync(source)));
    const { page, button, dialog, candidates, outcome, createCase, drop, answerDialog, inspect, complaints } =
      await launch(site);
    const exactly = (name) => page.getByRole('button', { name, exact: true });
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    async function closeDialog() {
      await dialog.getByRole('button', { name: 'Close' }).click();
      await expect(dialog).toBeHidden();
    }
    async function become(name) {
      await button('Sign out').click();
      await page.getByLabel('Account', { exact: true }).fill(name);
      await page.getByLabel('Password').fill(PASSWORD);
      if (name === 'first') await inspect('sign-in');
      await press('Enter');
    }
    /** By keyboard alone. The person sought has the only large photo. */
    async function judgeAll(faces, name) {
      for (let at = 1; at <= faces; at++) {
        await expect(page.getByRole('heading', { name: `face ${at} of ${faces}` })).toBeVisible();
        await expect(outcome).toContainText('stay hidden');
        const lead = /eyes \d{3} px/.test((await page.getByRole('region', { name: 'Spot' }).textContent())!);
        await press(...(lead ? ['v', 's', 's', 'j', 's', '1', 'n', 'O', 'K', 'Escape'] : ['2']));
        // With a slider in focus, and on an Arabic layout.
        if (!lead) {
          const slider = page.getByRole('slider').first();
          await slider.dispatchEvent('keydown', { key: 'ي', code: 'KeyD', bubbles: true });
          await expect(page.getByLabel('skin: different')).toBeChecked();
        }
        if (lead) {
          // What is not saved is still there after a look at another face, and a mark can be taken back.
          await press(...(at === 1 ? ['ArrowDown', 'ArrowUp'] : ['ArrowUp', 'ArrowDown']));
          await expect(page.getByLabel('Notes')).toHaveValue('OK');
          await expect(page.getByLabel('skin: not visible')).toBeChecked();
          await press('Backspace');
          await expect(page.getByLabel('skin: not visible')).not.toBeChecked();
          await inspect(name);
          const [id, spot] = await Promise.all(
            (await page.getByRole('img', { name: /^The face in/ }).all()).map((each) => each.boundingBox()),
          );
          expect(spot!.height).toBe(id!.height);
        }
        // Saving leaves the notes, or the next face's keys would be typed there.
        await press('n', 'Control+Enter');
        await expect(outcome).toContainText(`Saved: ${lead ? 'Potential' : 'No'} candidate`);
        await expect(exactly('Saved')).toBeDisabled();
        await press('u');
      }
    }

    await exactly('Admin').click();
    await page.getByRole('tab', { name: 'Accounts' }).click();
    for (const [name, roles] of [
      ['lead', ['Investigator', 'Admin']],
      ['first', ['Analyst']],
      ['second', ['Analyst']],
    ] as [string, string[]][]) {
      await button('Add an account…').click();
      await dialog.getByLabel('Name').fill(name);
      for (const role of ['Investigator', 'Analyst', 'Admin'])
        await dialog.getByLabel(`${role}:`).setChecked(roles.includes(role));
      for (const label of ['Password', 'Once more']) await dialog.getByLabel(label).fill(PASSWORD);
      await exactly('Add').click();
      await expect(page.getByRole('cell', { name, exact: true })).toBeVisible();
      await expect(dialog).toBeHidden();
    }
    await inspect('accounts');
    await button('Back to cases').click();
    await createCase('Quay');
    await button('Details and members…').click();
    await dialog.getByLabel('Reference').fill('0042');
    await dialog.getByLabel('Keep until').fill('2020-01-31');
    await button('Save details').click();
    for (const name of ['first', 'second']) {
      await dialog.getByLabel(name).click();
      await expect(dialog.getByLabel(name)).toBeChecked();
    }
    await inspect('details');
    await closeDialog();
    await drop('stills', stills);
    await drop('ID photos', [join(DATA, 'nasa/portraits/peggy_whitson.jpg')]);
    await expect(candidates.first()).toContainText('not peer reviewed');
    await expect(outcome).not.toContainText('Still filling in');
    const faces = Number(/among (\d+)/.exec((await outcome.textContent())!)![1]);
    await button('Subject and more photos…').click();
    await dialog.getByLabel('Subject').fill('Субъект ١ 甲');
    await exactly('Save').click();
    await inspect('subject');
    await closeDialog();
    await page.evaluate('void Promise.reject(new Error("For this account only"))');
    await expect(page.getByText('For this account only')).toBeVisible();

    await become('first');
    await expect(page.getByText('For this account only')).toBeHidden({ timeout: 2000 });
    await button('Quay').click();
    await button('searched').click();
    await expect(page.getByText('Review before you see the ranks')).toBeVisible();
    await expect(exactly('Receipts')).toBeVisible();
    await expect(exactly('Undo')).toBeHidden();
    await inspect('gate');
    await exactly('Review').click();
    await page.getByRole('region', { name: 'Spot' }).getByLabel('Mirror').check();
    await judgeAll(faces, 'review');
    await expect(outcome).toContainText('Rank');
    await press('Escape');
    await expect(page.getByText(`You have judged ${faces} of ${faces} faces`)).toBeVisible();

    await become('second');
    await button('Review search 1').waitFor();
    await inspect('queue');
    await button(/^Quay/).click();
    await page.getByRole('navigation').getByRole('button', { name: 'Review search 1' }).click();
    await judgeAll(5, 'blind-review');

    await become('lead');
    await button('Quay').click();
    await button('searched').click();
    await expect(candidates.first()).toContainText('Potential candidate, peer reviewed');
    await inspect('reviewed-list');
    await candidates.first().click();
    await page.getByRole('region', { name: 'Spot' }).getByRole('button', { name: 'Correct landmarks…' }).click();
    await inspect('marker');
    await button('Search with these points').click();
    await expect(dialog).toBeHidden();
    await page.getByText('Judgements', { exact: true }).click();
    await expect(page.getByText('by second, who had not seen the ranked list')).toBeVisible();
    await inspect('judgements');

    const path = join(process.env.LIKENESS_TEST_SCREENSHOTS ?? site.folder, 'report.pdf');
    await answerDialog([path]);
    await button('Report and export…').click();
    await button('Save the report…').click();
    await expect(dialog).toContainText('Saved.');
    await inspect('hand-over');
    await closeDialog();
    const { text } = await extractText(new Uint8Array(readFileSync(path)), { mergePages: true });
    expect(text.replaceAll(/\s+/g, ' ')).toMatch(
      /0042.*Rank 1: Potential candidate, peer reviewed.*by first, who had not seen.*OK.*by second/,
    );

    await button('Admin: 1 case past retention').click();
    await inspect('retention');
    await button('Erase…').click();
    await dialog.getByLabel('The whole case').check();
    await dialog.getByLabel('Type “Quay”').fill('Quay');
    await inspect('erase');
    await button('Erase for good').click();
    await expect(page.getByText(`Erased 7 files, 7 receipts, 1 search and ${faces + 5} judgements.`)).toBeVisible();
    expect(globSync(join(site.workspace, 'originals/*/*'))).toEqual([]);
    await page.getByRole('tab', { name: 'Rules and backup' }).click();
    await inspect('rules');
    await page.getByRole('tab', { name: 'Audit log' }).click();
    await expect(page.getByRole('listitem').first()).toContainText('erasure');
    await page.getByLabel('Act', { exact: true }).selectOption('judgement');
    await expect(page.getByRole('listitem').first()).toContainText('judged a candidate of search 1');
    await inspect('audit');
    await button('Verify…').click();
    await button('Verify the chain').click();
    await expect(dialog).toContainText('The audit log is whole');
    expect(complaints).toEqual([]);
  },
);
