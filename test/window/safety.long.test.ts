import { globSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { draw, photoOf } from '../support/drawn.ts';
import { has } from '../support/real.ts';
import { ALL, desk, PASSWORD, team } from '../support/team.ts';
import { expect, launch } from '../support/window.ts';

/** The window on a workspace that the test also reaches directly. */
async function windowOn({ site }) {
  const window = await launch(site);
  const { page, dialog } = window;
  return {
    ...window,
    exactly: (name) => page.getByRole('button', { name, exact: true }),
    async signIn(name) {
      await page.getByLabel('Account', { exact: true }).fill(name);
      await page.getByLabel('Password').fill(PASSWORD);
      await page.keyboard.press('Enter');
    },
    async closeDialog() {
      await dialog.getByRole('button', { name: 'Close' }).click();
      await expect(dialog).toBeHidden();
    },
  };
}

describe.runIf(has.electron)('in the window', () => {
  test('erasing has no default, and restoring shows what it would do before it does it', async () => {
    const made = desk();
    const { solo, site, pick, searchedCase } = made;
    const { caseId } = await searchedCase(solo, 'Quay');
    await solo('backUp', { passphrase: PASSWORD, file: pick('backup') });
    await solo('createCase', { name: 'Later' });
    const { page, button, exactly, dialog, answerDialog, inspect, closeDialog, complaints } = await windowOn(made);
    const stills = async () => (await solo('listGalleries', { caseId }))[1].faces;

    await exactly('Admin').click();
    await page.getByRole('row', { name: /Quay/ }).getByRole('button', { name: 'Erase…' }).click();
    await expect(dialog.getByRole('radio')).toHaveCount(3);
    await expect(dialog.getByRole('radio', { checked: true })).toHaveCount(0);
    await dialog.getByLabel('The whole case').check();
    await dialog.getByLabel('Type “Quay”').fill('Quay');
    await dialog.getByLabel('A file').check();
    await dialog.getByLabel('Find it by its name').fill('still 5');
    await expect(dialog.getByRole('radio', { name: /still 5/ })).toBeVisible();
    for (const key of ['Enter', 'Tab', 'Enter']) await page.keyboard.press(key);
    await expect(button('Erase for good')).toBeHidden();
    await dialog.getByRole('radio', { name: /still 5/ }).check();
    await expect(dialog.getByRole('status')).toContainText(
      /the file “.*Quay still 5.png” from the case “Quay” for good: 1 file and 1 receipt/,
    );
    await dialog.getByLabel(/^Type/).fill('Quay');
    await page.keyboard.press('Enter');
    await expect(dialog).toContainText('to be sure of it');
    await inspect('erase-file');
    expect(await stills()).toBe(8);
    await dialog.getByLabel(/^Type/).fill('Quay still 5.png');
    await button('Erase for good').dblclick();
    await expect(page.getByText('Erased 1 file and 1 receipt.')).toBeVisible();
    await expect(dialog).toBeHidden();

    await page.getByRole('tab', { name: 'Rules and backup' }).click();
    await button('Restore…').click();
    await dialog.getByLabel('Passphrase').fill(PASSWORD);
    await answerDialog([join(site.folder, 'backup')]);
    await button('Choose the backup…').dblclick();
    await expect(dialog.getByRole('status')).toContainText(
      /This backup is of \d{4}.*loses 1 case \(“Later”\).*1 erasure since then/,
    );
    await inspect('restore');
    expect(await solo('listCases')).toHaveLength(2);
    await button('Restore this backup').click();
    await expect(dialog.getByRole('status')).toContainText('Restored 1 case from the backup of');
    expect([(await solo('listCases')).length, await stills()]).toEqual([1, 7]);
    await closeDialog();
    await page.getByRole('tab', { name: 'Audit log' }).click();
    await page.getByLabel('Which log').selectOption('Of restored backup 1');
    await expect(page.getByRole('listitem').first()).toContainText('backup');
    await inspect('other-log');
    expect(complaints).toEqual([]);
  });

  test('one gesture is one act; namesakes are asked about; a correction and an undo can be taken back', async () => {
    const made = desk();
    const { solo, site, bring, searchedCase } = made;
    const { caseId, ids, stills, faceId } = await searchedCase(solo);
    const { page, button, exactly, dialog, candidates, imports, answerDialog, inspect, closeDialog, complaints } =
      await windowOn(made);
    const logged = async (action) => (await solo('listAudit', ALL)).filter((entry) => entry.action === action).length;

    await button(/^Case/).click();
    await page.getByLabel('Faces in ID photos').getByRole('button').dblclick({ delay: 40 });
    await expect(candidates.first()).toBeVisible();
    await candidates.first().click();
    await exactly('Judge').click();
    for (const key of ['d', '2', 'Control+Enter', 'Control+Enter']) await page.keyboard.press(key);
    await expect(page.getByText('No candidate, not peer reviewed')).toBeVisible();
    expect([await logged('search'), await logged('judgement')]).toEqual([2, 1]);

    const spot = page.getByRole('region', { name: 'Spot' });
    await spot.getByRole('button', { name: 'Correct landmarks…' }).click();
    const { x, y, width, height } = (await dialog.getByRole('img', { name: 'The picture to mark' }).boundingBox())!;
    await page.mouse.dblclick(x + width / 2 - 110, y + height / 2 + 10);
    await expect(dialog.getByRole('radio', { name: '2 Eye on the right' })).toBeChecked();
    await button('Search with these points').dblclick();
    await expect(page.getByText(/Before: score \d\.\d{3}, rank 1\. After: score -?\d\.\d{3}, rank \d\./)).toBeVisible();
    await expect(spot).toContainText('Landmarks corrected by hand');
    await expect(page.getByRole('heading', { name: /of 8$/ })).toBeVisible();
    await expect(dialog).toBeHidden();
    await inspect('corrected');
    await button('Take the correction back').dblclick();
    await expect(page.getByText(/A correction was taken back.*rank 1\.$/)).toBeVisible();
    expect([await logged('correction'), await logged('correction-undone')]).toEqual([1, 1]);
    expect(await solo('listJudgements', { searchId: 2, faceId })).toHaveLength(1);
    await button('Back to the list').click();

    const other = await solo('firstFaceOf', {
      importId: await bring(solo, ids, site.put('other.png', await photoOf(5))),
    });
    await solo('nameSubject', { caseId, faceId: other.id, name: 'Unknown' });
    await button('Subject and more photos…').click();
    await dialog.getByLabel('Subject').fill('Unknown');
    await exactly('Save').click();
    await expect(button('Keep them apart')).toBeFocused();
    await inspect('namesakes');
    expect(await solo('listSubjects', { caseId })).toHaveLength(2);
    await button('They are one person').click();
    await expect(page.getByRole('region', { name: 'Searched together with' })).toContainText('other.png');
    await inspect('searched-with');

    for (const person of [30, 31]) site.put(`${person}.png`, await photoOf(person));
    await answerDialog([site.put('roster.csv', 'name,photo\nNamesake,30.png\nNamesake,31.png')]);
    await page
      .getByRole('navigation')
      .getByRole('button', { name: /^ID photos/ })
      .click();
    await button('Add a roster…').click();
    await button('Keep them apart').click();
    await expect(dialog).toBeHidden();
    expect(await solo('listSubjects', { caseId })).toHaveLength(3);

    await bring(
      solo,
      stills,
      site.put('drive/a.png', await photoOf(40)),
      site.put('drive/b.png', await draw([]).png().toBuffer()),
    );
    rmSync(join(site.folder, 'drive'), { recursive: true });
    await expect(imports).toContainText('1 ok, 1 no-face');
    await exactly('Undo').dblclick();
    await expect(imports).toContainText('2 taken back');
    await inspect('undone');
    await button('Bring them back').click();
    await expect(imports).toContainText('1 ok, 1 no-face');
    await solo('setLegalHold', { caseId, held: true });
    await expect(page.getByRole('note')).toContainText('Legal hold');
    await expect(exactly('Undo')).toBeHidden();
    await button('Details and members…').click();
    await dialog.getByRole('combobox', { name: 'Time zone' }).fill('europe/berlin');
    await button('Save details').click();
    await expect(dialog).toContainText('Saved.');
    await inspect('hold-and-zone');
    expect((await solo('listCases'))[0].zone).toBe('Europe/Berlin');
    await closeDialog();

    await exactly('Retraining').click();
    await button('Label candidates from searches…').click();
    await button('Different people').dblclick({ delay: 80 });
    await expect(dialog).toContainText('Pair 2 of');
    await page.keyboard.press('Escape');
    await expect(page.getByText('0 pairs of one person and 1 of two')).toBeVisible();
    await button('Erase photos…').click();
    await dialog.getByLabel('All of them').check();
    await expect(dialog).toContainText('is under a legal hold');
    expect([await logged('pairs'), complaints]).toEqual([1, []]);
  });

  test('a failed export shows no list, erased faces leave the screen, a removed member loses the case, and an enabled account stays locked', async () => {
    const made = await team();
    const { admin, investigator, site, caseId, face, probe } = made;
    const { page, button, dialog, candidates, answerDialog, signIn, closeDialog, inspect } = await windowOn(made);
    await signIn('first');
    await button(/^Case/).click();
    await button('searched').click();
    await button('Report and export…').click();
    for (const label of ['Passphrase', 'Once more']) await dialog.getByLabel(label).fill('short');
    await answerDialog([join(site.folder, 'case.likeness')]);
    await button('Export the case…').click();
    await expect(dialog).toContainText('needs at least 12');
    const database = join(site.workspace, 'likeness.sqlite');
    await answerDialog([database]);
    await button('Save the report…').click();
    await expect(dialog).toContainText('is inside the workspace');
    await closeDialog();
    await expect(page.getByText('Review before you see the ranks')).toBeVisible();
    expect([
      await candidates.count(),
      globSync(join(site.folder, '*.likeness')),
      readFileSync(database, 'latin1').slice(0, 6),
    ]).toEqual([0, [], 'SQLite']);

    await button('Show the ranked list').click();
    await expect(candidates.first()).toBeVisible();
    await candidates.first().click();
    await expect(page.getByRole('heading', { name: 'Candidate 1 of 8' })).toBeVisible();
    await admin('erase', { target: { kind: 'file', caseId, sha256: face.sha256 } });
    await expect(page.getByRole('heading', { name: /^Candidate/ })).toBeHidden();
    await admin('erase', { target: { kind: 'file', caseId, sha256: probe.sha256 } });
    await expect(page.getByText('This search is gone')).toBeVisible();
    await page
      .getByRole('navigation')
      .getByRole('button', { name: /^Stills/ })
      .click();
    await expect(page.locator('img')).toHaveCount(7);
    await investigator('setMember', { caseId, name: 'first', member: false });
    await expect(page.getByText('you are no longer a member')).toBeVisible();
    await expect(page.getByRole('heading', { name: 'Cases' })).toBeVisible();
    expect(await page.locator('img').count()).toBe(0);
    await inspect('removed');

    for (const disabled of [true, false]) await admin('changeAccount', { name: 'first', disabled });
    await expect(page.getByRole('heading', { name: 'Sign in to Likeness' })).toBeVisible();
  });
});
