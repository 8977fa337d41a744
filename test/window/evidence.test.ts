import { join } from 'node:path';
import { test } from 'vitest';
import { photoOf } from '../support/drawn.ts';
import { converted, zipOf } from '../support/media.ts';
import { DATA, has } from '../support/real.ts';
import { realSite } from '../support/site.ts';
import { expect, launch } from '../support/window.ts';

test.runIf(has.electron && has.data && has.ffmpeg)(
  'an exhibit of videos and a ZIP shows its receipts, times and frames',
  async () => {
    const site = realSite();
    const clip = join(DATA, 'video/walk.mp4');
    const dated =
      '-vf tpad=start_duration=4:stop_duration=6 -preset ultrafast -metadata creation_time=2030-01-31T14:00:00Z';
    site.put('in/door.mp4', await converted(join(DATA, 'video/book.mkv'), dated, 'a.mp4'));
    site.put('in/export.g64', '\x01\x02 a recorder’s own');
    site.put(
      'in/phone.zip',
      await zipOf({
        'DCIM/1.bmp': await converted(join(DATA, 'london/smiling_front/001_08.jpg'), '', 'a.bmp'),
        'DCIM/2.png': await photoOf(1),
        'Thumbs.db': '',
      }),
    );
    const id = site.put('id.png', await converted(clip, '-ss 1.5 -frames:v 1', 'a.png'));
    const window = await launch(site);
    const { page, button, dialog, candidates } = window;
    await window.createCase('Case');

    await button('Add an exhibit').click();
    await page.getByLabel('Exhibit reference').fill('0042/A');
    await page.getByLabel('Camera').fill('Front door');
    await page.getByLabel('Clock offset').fill('-1:30');
    await button('Choose the files').click();
    await expect(dialog).toContainText('could be hours or minutes');
    await window.inspect('exhibit');
    await page.getByLabel('Clock offset').fill('-1m30s');
    await window.answerDialog([join(site.folder, 'in')]);
    await button('Choose the files').click();
    await expect(window.imports).toContainText('Imported 5 files');
    await window.inspect('galleries');

    site.put('in/export.g64', await converted(join(DATA, 'london/smiling_front/002_08.jpg'), '', 'a.png'));
    await button('Receipts').click();
    await expect(dialog).toContainText('export it again as MP4');
    await expect(dialog).toContainText('phone.zip/DCIM/1.bmp');
    await window.inspect('exhibit-receipts');
    await button('Retry 2 files').click();
    await expect(dialog).toContainText('3 ok');
    await dialog.getByRole('button', { name: 'Close' }).first().click();
    await expect(dialog).toHaveCount(0);

    await window.drop('ID photos', [id]);
    await expect(candidates).toHaveCount(3);
    await expect(candidates.first()).toContainText(
      /at 0:0[4-7]\.\d\d, frame \d+ · recorded 2030-01-31 14:00:0\d UTC, corrected 2030-01-31 13:58:3\d UTC · exhibit 0042\/A · camera Front door/,
    );
    await window.inspect('video-list');
    await button('Origin and time').click();
    await page.getByLabel('Corrected time up to').fill('2030-01-31 13:58');
    await window.inspect('origin-filter');
    await button('Show only these').click();
    await expect(candidates).toHaveCount(1);

    await candidates.first().click();
    await page.getByText('Video', { exact: true }).click();
    await expect(page.getByRole('region', { name: 'Player' })).toContainText(/Sighting 1 of 1, 0:04.0 to 0:07/);
    await window.inspect('video-candidate');
    expect(window.complaints).toEqual([]);
  },
);
