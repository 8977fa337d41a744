import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { extractText } from 'unpdf';
import { test } from 'vitest';
import { londonPhoto, stillOf } from '../support/london.ts';
import { converted } from '../support/media.ts';
import { has } from '../support/real.ts';
import { realSite } from '../support/site.ts';
import { PASSWORD } from '../support/team.ts';
import { traces } from '../support/traces.ts';
import { expect, launch } from '../support/window.ts';

test.runIf(has.electron && has.data && has.ffmpeg)(
  'a robbery on three cameras, from import to the report, its export and its erasure',
  async () => {
    const site = realSite();
    const rows = Array.from(
      { length: 30 },
      (_, person) => `Nominal ${person}x,C${person},${londonPhoto(person)},${person % 2 ? 'North' : 'South'}`,
    );
    const sheetOf = (name, some) => site.put(name, ['Name,Reference,Photo,Station', ...some].join('\n'));
    const clip = await converted(
      await stillOf([0, 6], { take: 2 }),
      '-t 2 -r 10 -pix_fmt yuv420p -crf 14',
      'street.mp4',
      '-f image2 -loop 1',
    );
    const cameras = {
      Door: site.put('door.jpg', await stillOf([1, 0, 2], { takenAt: '2030:01:31 14:05:00' })),
      Till: site.put('till.jpg', await stillOf([0, 1], { take: 1, takenAt: '2030:01:31 14:02:00' })),
      Street: site.put('street.mp4', clip),
    };
    const { page, button, dialog, drop, inspect, answerDialog, createCase, imports, candidates, complaints, app } =
      await launch(site);
    const field = (name) => dialog.getByLabel(name, { exact: true });

    await button('Rosters').click();
    await button('New standing roster…').click();
    await page.getByLabel('Name of the roster').fill('Custody');
    await page.keyboard.press('Enter');
    await expect(dialog).toBeHidden();
    await drop('a sheet', [sheetOf('week 1.csv', rows)]);
    await button('Accept these changes').click();
    await expect(page.getByRole('status')).toContainText('Version 1 has 30 entries');
    await page.getByLabel('Find by name or reference').fill('c2');
    await expect(page.getByText('11 entries')).toBeVisible();
    await inspect('roster');
    await page.keyboard.press('Control+Shift+S');

    await createCase('Robbery');
    await button('Details and members…').click();
    await field('Searches authorised by').fill('The duty inspector');
    await field('Authorised on').fill('2020-01-31');
    await field('Authorisation number').fill('A/17');
    await button('Save details').click();
    await expect(dialog).toContainText('Saved.');
    await inspect('authorisation');
    await page.keyboard.press('Escape');
    for (const [i, [camera, file]] of Object.entries(cameras).entries()) {
      await answerDialog([file]);
      await button('Add an exhibit…').click();
      await field('Exhibit reference').fill(`EX/${i + 1}`);
      await field('Camera').fill(camera);
      if (camera === 'Door') {
        await field('Or: its clock showed').fill('2020-02-01 09:04:30');
        await field('When it was').fill('2020-02-01 09:00');
        await inspect('clock-check');
      }
      await button('Choose the files…').click();
      await expect(page.getByRole('navigation')).toContainText(`${[3, 5, 7][i]} spots`);
    }
    await expect(imports).toContainText('Imported 1 file');

    await page.keyboard.press('Control+Shift+P');
    await button('Group the faces').dblclick();
    const cards = page.getByRole('group', { name: 'People' }).getByRole('button');
    await expect(cards).toHaveText([
      /^3 sightings in 3 exhibits/,
      /^2 sightings in 2 exhibits/,
      /^1 sighting/,
      /^1 sighting/,
    ]);
    await inspect('people');
    await cards.first().click();
    await button(/Actions for the face in street.mp4/).click();
    await page.getByRole('menuitem', { name: 'Give it a time…' }).click();
    await field('Its clock showed').fill('2030-01-31 14:07:00');
    await inspect('typed-time');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('group', { name: 'Sightings' })).toContainText(/14:00:30.*14:02:00.*14:07:0/);
    await inspect('person');

    await button('Search a standing roster…').click();
    await field('Narrow it by a column').selectOption('Station');
    await dialog.getByRole('combobox', { name: 'Station is one of' }).fill('South');
    await page.keyboard.press('Enter');
    await inspect('roster-choice');
    await dialog.getByRole('button', { name: 'Search', exact: true }).click();
    await expect(page.getByRole('status')).toContainText(
      /1 candidate stands out among 15 faces.*“Custody”, version 1.*Station is “South”/,
    );
    await expect(candidates.first()).toContainText(/Nominal 0x \(C0\).*Stands out.*Station: South/);
    await inspect('roster-search');

    // A sheet that is dropped on the stills is a roster all the same.
    await button('New search').click();
    await drop('stills', [sheetOf('suspects.csv', [rows[0], rows[7], rows[9]])]);
    await expect(imports).toContainText('Imported 3 files into “ID photos”');
    await button('Search for all of them').click();
    await expect(page.getByRole('status')).toContainText(/for 1 of 3 subjects.*up to 0.15 chance hits/);
    await inspect('batch');
    await page.getByRole('group', { name: 'Subjects' }).getByRole('button').first().click();
    await expect(candidates.first()).toBeVisible();
    await page.keyboard.press('t');
    const sightings = page.getByRole('listbox', { name: 'Sightings' }).getByRole('option');
    await expect(sightings).toHaveText([
      /14:00:30 · DoorNot reviewed/,
      /14:02:00 · TillNot reviewed/,
      /14:07:0\d · StreetNot reviewed/,
    ]);
    await page.keyboard.press('Enter');
    await button('Judge').click();
    await page.keyboard.press('s');
    await page.keyboard.press('1');
    await page.keyboard.press('Control+Enter');
    await expect(page.getByText('Potential candidate, not peer reviewed').first()).toBeVisible();
    await button('Back to the list').click();
    await button('Timeline').click();
    await expect(sightings.first()).toContainText('Potential candidate, not peer reviewed');
    expect(
      await page
        .locator('.lane .sighting')
        .evaluateAll((marks) => marks.map((mark) => mark.getAttribute('data-state'))),
    ).toEqual(['judged', 'unreviewed', 'unreviewed']);
    await sightings.last().click();
    await expect(page.getByRole('region', { name: 'The sighting chosen' })).toContainText('Typed by');
    await inspect('timeline');

    await answerDialog([join(site.folder, 'report.pdf')]);
    await button('Report and export…').click();
    await button('Save the report…').click();
    await expect(dialog).toContainText('Saved.');
    await page.keyboard.press('Escape');
    const { text } = await extractText(new Uint8Array(readFileSync(join(site.folder, 'report.pdf'))), {
      mergePages: true,
    });
    expect(text.replaceAll(/\s+/g, ' ')).toMatch(
      /by The duty inspector · on 2020-01-31 · reference A\/17.*one batch: searches 2 to 4.*People in the footage.*Chronology: Nominal 0x \(C0\).*14:00:30 Door.*its clock showed.*14:02:00 Till.*NOT REVIEWED.*Street.*Typed by.*“Custody”, version 1/,
    );

    await button('Rosters').click();
    await drop('a sheet', [sheetOf('week 2.csv', rows.slice(4))]);
    await button('Accept these changes').click();
    await expect(page.getByText('Type 4, to be sure of it.')).toBeVisible();
    await inspect('roster-draft');
    await page.getByLabel('Type 4 to confirm').fill('4');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('status')).toContainText(
      'Version 2 has 26 entries: 0 added, 0 changed, 4 removed. 2 photos that left it stay',
    );
    await button('Admin').click();
    await page.getByRole('tab', { name: 'Usage' }).click();
    await expect(page.getByRole('row', { name: 'Searches 4' })).toBeVisible();
    await inspect('usage');
    expect(complaints).toEqual([]);
    await app.close();

    const elsewhere = realSite();
    for (const each of [site, elsewhere]) each.env.LIKENESS_PASSPHRASE = PASSWORD;
    await site.json('case', 'export', 'Robbery', 'case.likeness');
    await elsewhere.json('open', join(site.folder, 'case.likeness'));
    for (const command of [
      ['timeline', '2'],
      ['people', '--case', 'Robbery'],
      ['batch', '--show', '1'],
    ]) {
      // Faces and people have other numbers in another workspace.
      const [there, here] = await Promise.all(
        [elsewhere, site].map(async (each) =>
          JSON.stringify(await each.json(...command)).replaceAll(/"(sighting|person)":\d+/g, ''),
        ),
      );
      expect(there).toEqual(here);
    }
    await site.json('case', 'erase', 'Robbery', '--yes');
    const removed = {
      photo: readFileSync(londonPhoto(2)),
      suspect: readFileSync(londonPhoto(0)),
      name: 'Nominal 0x',
      video: clip,
    };
    expect(
      traces(site, { ...removed, authority: 'duty inspector', time: '2030-01-31 14:0', clock: '2020-02-01 09:04' }),
    ).toEqual([]);
  },
);
