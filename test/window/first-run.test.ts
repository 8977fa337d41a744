import { dirname } from 'node:path';
import { describe, test } from 'vitest';
import { photoOf } from '../support/drawn.ts';
import { scratch } from '../support/files.ts';
import { has } from '../support/real.ts';
import { modelHost } from '../support/server.ts';
import { emptySite, SEEDED, seededModels, seededSite, site } from '../support/site.ts';
import { expect, launch, launchAlone } from '../support/window.ts';

describe.runIf(has.electron)('first run', () => {
  test('shows licences first, can be cancelled, and goes on to the next model when a source fails', async () => {
    const host = await modelHost(SEEDED, { 'strict.onnx': ['stall', 'forbidden'], 'squares.onnx': ['redirect'] });
    const { page, button, dialog, inspect } = await launchAlone(emptySite(host.url));
    await page.getByLabel('Casework').check();
    await expect(page.getByText('The open model')).toBeVisible();
    await expect(page.getByText('The strict model')).toBeHidden();
    await page.getByLabel('Non-commercial research').check();
    await expect(page.getByRole('radio', { name: 'The strict model' })).toBeChecked();
    await expect(page.getByText('Research terms.')).toBeVisible();
    expect(host.requests).toEqual([]);

    await button('Accept the licences and download').click();
    await expect(page.getByRole('progressbar')).toHaveAttribute('aria-valuenow', /^(49|50)/);
    await button('Cancel').click();
    await expect(page.getByText('The download was cancelled')).toBeVisible();

    await button('Accept the licences and download').click();
    await expect(page.getByRole('heading', { name: 'Cases' })).toBeVisible();
    await expect(page.getByText(/The strict model: .*403.*Going on to The open model/)).toBeVisible();
    expect(host.requests[1].range).toMatch(/^bytes=[1-9]/);
    await expect(page.getByRole('banner')).toContainText(
      'UntestedNo error ratesOn CPURostersAdminRetrainingModel open',
    );
    await button('Model open').click();
    await expect(dialog).toContainText(has.tensorflow ? /tfjs4\.22\.0 on/ : 'training needs it');
    await inspect('system');
  });

  test('takes a folder, and keeps a research-only licence in view', async () => {
    const { page, button, answerDialog } = await launchAlone(emptySite());
    await page.getByLabel('Non-commercial research').check();
    await answerDialog([scratch()]);
    await button('copy from a folder').click();
    await expect(page.getByText('holds no face recogniser')).toBeVisible();
    await answerDialog([seededModels()]);
    await button('copy from a folder').click();
    await expect(page.getByRole('banner')).toContainText('Research use only');
  });

  test('leaves a workspace with searches its model, and offers an admin the recommended one', async () => {
    const made = seededSite();
    const photo = made.put('id.png', await photoOf(1));
    const older = dirname(made.put('older/open.onnx', SEEDED['open.onnx']));
    made.put('older/squares.onnx', SEEDED['squares.onnx']);
    await made.json('--models', older, 'search', photo, photo);

    const { page, button, inspect } = await launch(made);
    await button('Model open').click();
    const offer = page.getByRole('note');
    await expect(offer).toContainText('strict is the recommended model');
    await inspect('offer');
    await offer.getByRole('button', { name: 'Promote' }).dblclick();
    await expect(offer).toBeHidden();
    await expect(page.getByRole('dialog')).toBeFocused();
    await page.keyboard.press('Escape');
    await expect(button('Model strict')).toBeVisible();
    await made.json('models', 'rollback');
    expect((await made.json('search', photo, photo)).model).toBe('open');
  });

  test('offers SFace first for either use, and the research models only for research', async () => {
    const { page, inspect } = await launchAlone(site());
    await page.getByLabel('Casework').check();
    await expect(page.getByRole('radio', { name: 'SFace' })).toBeChecked();
    await expect(page.getByRole('radio', { name: /w600k|y1|Untested|No error rates/ })).toHaveCount(0);
    await expect(page.getByText('OpenCV does not say which photos')).toBeVisible();
    await page.getByLabel('Non-commercial research').check();
    await expect(page.getByRole('radio', { name: 'SFace' })).toBeChecked();
    await expect(page.getByRole('radio', { name: /w600k|y1/ })).toHaveCount(2);
    await expect(page.getByRole('radio', { name: /Untested|No error rates/ })).toHaveCount(0);
    await inspect('first-run');
  });
});
