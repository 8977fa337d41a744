import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { put, scratch } from '../support/files.ts';
import { DATA, has, stillsAmong } from '../support/real.ts';
import { realSite, site as bareSite } from '../support/site.ts';
import { desk, PASSWORD } from '../support/team.ts';
import { traces } from '../support/traces.ts';
import { seatSite, serveCommand } from '../support/unit.ts';
import { expect, launch } from '../support/window.ts';

const PORTRAIT = join(DATA, 'nasa/portraits/peggy_whitson.jpg');

async function signIn({ page }, name) {
  await page.getByLabel('Account', { exact: true }).fill(name);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
}

/** By keyboard. The person sought has the only large photo. */
async function judgeAll({ page, outcome }, faces, beforeSavingLead = async () => {}) {
  for (let at = 1; at <= faces; at++) {
    await expect(page.getByRole('heading', { name: `face ${at} of ${faces}` })).toBeVisible();
    await expect(outcome).toContainText('stay hidden');
    const lead = /eyes \d{3} px/.test(await page.getByRole('region', { name: 'Spot' }).textContent());
    for (const key of lead ? ['s', '1'] : ['d', '2']) await page.keyboard.press(key);
    if (lead) await beforeSavingLead();
    await page.keyboard.press('Control+Enter');
    await expect(outcome).toContainText('Saved');
    await page.keyboard.press('u');
  }
}

test.runIf(has.electron && has.data)(
  'one seat searches, another reviews blind through a lost server, and the lead is peer reviewed on both',
  async () => {
    const host = realSite();
    await desk(host).accounts({ lead: ['investigator', 'analyst'], second: ['analyst'] });
    const server = await serveCommand(host);
    const evidence = scratch();
    const stills = stillsAmong(4).map((source, i) => put(evidence, `still-${i}.jpg`, readFileSync(source)));

    const [firstSite, secondSite] = [bareSite(), seatSite(server)];
    const first = await launch(firstSite);
    await first.page.getByLabel('Address').fill('http://server');
    await first.inspect('place');
    await first.button('Connect').click();
    await expect(first.page.getByRole('alert')).toContainText('looks like');
    await first.page.getByLabel('Address').fill(server.url);
    await first.page.keyboard.press('Enter');
    await expect(first.page.getByLabel(`Fingerprint ${server.fingerprint}`)).toBeVisible();
    await first.inspect('fingerprint');
    await first.button('It is the same').dblclick();
    await signIn(first, 'lead');
    const second = await launch(secondSite);
    await signIn(second, 'second');

    await first.createCase('Quayside');
    await first.button('Details and members…').click();
    await first.dialog.getByLabel('second').click();
    await expect(second.button(/^Quayside/)).toBeVisible();

    // Somebody else changes two details while this form is open: one is kept, and the user is asked about the other.
    const other = seatSite(server);
    other.env.LIKENESS_PASSWORD = PASSWORD;
    other.env.LIKENESS_TOKEN = (await other.json('login', 'lead')).token;
    await first.dialog.getByLabel('Reference').fill('Mine');
    await other.json('case', 'set', 'Quayside', '--reference', 'Theirs', '--purpose', 'A warrant');
    await first.button('Save details').click();
    await expect(first.dialog).toContainText('the reference is now “Theirs”. ');
    await first.inspect('conflict');
    await first.button('Save details').click();
    await expect(first.dialog).toContainText('Saved.');
    expect((await other.json('case', 'list')).cases).toMatchObject([{ reference: 'Mine', purpose: 'A warrant' }]);
    await first.dialog.getByRole('button', { name: 'Close' }).click();
    await expect(first.dialog).toBeHidden();

    await first.drop('stills', stills);
    await expect(first.imports).toContainText('Imported 5 files');
    await first.drop('ID photos', [PORTRAIT]);
    await first.page.getByRole('button', { name: 'Review', exact: true }).click();
    const faces = Number(
      /of (\d+)/.exec((await first.page.getByRole('heading', { name: 'face 1 of' }).textContent())!)![1],
    );
    await judgeAll(first, faces);
    await first.page.keyboard.press('Escape');

    await expect(first.candidates.first()).toContainText('not peer reviewed');

    await second.button('Review search 1').click();
    await judgeAll(second, 5, async () => {
      await server.end();
      await expect(second.page.getByText('connects again by itself')).toBeVisible();
      await second.page.keyboard.press('Control+Enter');
      await expect(second.page.getByText('cannot be reached')).toBeVisible();
      await second.inspect('lost-server');
      await server.start();
      await expect(second.page.getByText('connects again by itself')).toBeHidden();
      await expect(second.page.getByLabel('1 Potential candidate')).toBeChecked();
      await second.page.waitForFunction('[...document.images].every((image) => image.naturalWidth > 0)');
    });
    await expect(first.candidates.first()).toContainText('Potential candidate, peer reviewed');
    await second.page.keyboard.press('Escape');
    await second.button('Show the ranked list').click();
    await expect(second.candidates.first()).toContainText('Potential candidate, peer reviewed');

    const { value: shown }: any = await first.page.evaluate(
      "likeness.call('listCandidates', { searchId: 1, offset: 0, limit: 100 })",
    );
    const { candidates } = await realSite().json('search', PORTRAIT, evidence);
    expect(shown.map(({ face, score, falseMatchRate }) => [face.file, score, falseMatchRate])).toEqual(
      candidates.map(({ file, score, falseMatchRate }) => [file, score, falseMatchRate]),
    );
    expect(
      await first.page.evaluate(`likeness.call('issueToken', { name: 'lead', password: '${PASSWORD}', days: 1 })`),
    ).toHaveProperty('error');
    expect(await first.page.evaluate(`likeness.askServer('${server.url}')`)).toHaveProperty('error');

    for (const { app } of [first, second]) await app.close();
    const secrets = {
      name: 'Quayside',
      file: 'still-0',
      photo: readFileSync(stills[1]).subarray(2000, 2100),
      picture: 'JFIF',
      password: PASSWORD,
    };
    for (const { folder } of [firstSite, secondSite]) expect(traces({ workspace: folder }, secrets)).toEqual([]);

    // The seat remembers its server, and refuses another certificate at that address.
    await server.end();
    rmSync(join(host.workspace, 'server.pem'));
    await server.start();
    const again = await launch(firstSite);
    await expect(again.page.getByRole('alert')).toContainText('does not have the fingerprint');
    await again.inspect('changed-fingerprint');
    await again.button('Choose where to work').click();
    await expect(again.button(`Stay with ${server.url}`)).toBeFocused();
    await again.inspect('other-place');
    await again.page.keyboard.press('Escape');
    await again.button('Choose where to work').click();
    await again.button('Connect').click();
    await expect(again.page.getByRole('alert')).toContainText('It had another one before');
  },
);
