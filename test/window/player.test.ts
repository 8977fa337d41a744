import { test } from 'vitest';
import { photoOf } from '../support/drawn.ts';
import { converted } from '../support/media.ts';
import { numberedFilm, numberIn } from '../support/numbered.ts';
import { has } from '../support/real.ts';
import { seededSite } from '../support/site.ts';
import { desk, PASSWORD } from '../support/team.ts';
import { seatSite, serveInProcess } from '../support/unit.ts';
import { expect, launch } from '../support/window.ts';

/** Person 1 walks through twice. */
function scene(frame) {
  if (frame >= 12 && frame <= 36) return [{ person: 1, x: 4 * frame }];
  return frame >= 72 && frame <= 84 ? [{ person: 1, x: 100 }] : [];
}

test.runIf(has.electron && has.ffmpeg)(
  'a seat plays and steps by keys, takes a frame, and searches every frame',
  async () => {
    const host = seededSite();
    const { accounts, bring } = desk(host);
    const { calls } = await accounts({ lead: ['investigator', 'analyst'] });
    const { id: caseId } = await calls.lead('createCase', { name: 'Robbery' });
    const [ids, stills] = (await calls.lead('listGalleries', { caseId })).map(({ id }) => id);
    // Chromium plays neither this container nor this codec.
    const film = await converted(await numberedFilm(96, scene), '-c:v mpeg2video -q 1 -bf 2', 'a.ts');
    await bring(calls.lead, stills, host.put('door.ts', film));
    const probe = await calls.lead('firstFaceOf', {
      importId: await bring(calls.lead, ids, host.put('id.png', await photoOf(1))),
    });
    await calls.lead('extendSearch', {
      searchId: await calls.lead('createSearch', { galleryId: stills, probeFaceId: probe.id }),
    });

    const seat = seatSite(await serveInProcess(host));
    const window = await launch(seat);
    const { page, button, candidates, dialog } = window;
    await page.getByLabel('Account', { exact: true }).fill('lead');
    await page.getByLabel('Password').fill(PASSWORD);
    await page.keyboard.press('Enter');
    await page.getByText('Robbery').first().click();
    await page.getByText('id.png').first().click();
    await expect(candidates.first()).toBeVisible();
    await candidates.first().click();

    const player = page.getByRole('region', { name: 'Player' });
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    async function shows(frame) {
      await expect(player.getByRole('timer')).toContainText(`Frame ${frame} ·`);
      await expect(player.locator('.screen')).toHaveAttribute('data-frame', `${frame}`);
      const data = await player
        .locator('canvas')
        .evaluate((canvas: any) => [...canvas.getContext('2d').getImageData(0, 0, 320, 17).data]);
      expect(numberIn({ data, width: 320, height: 160 }, 4)).toBe(frame);
    }
    async function goTo(typed) {
      await press('g');
      await page.keyboard.type(typed);
      await press('Enter');
    }
    const boxLeft = async () => Number(await player.locator('.screen rect').last().getAttribute('x'));

    await press('p');
    await expect(player).toContainText(/Sighting \d of 2/);
    await press('Home');
    await shows(0);
    await press('PageDown');
    await expect(player).toContainText('Sighting 1 of 2, 0:01.0 to 0:03.0');
    await goTo('25');
    await shows(25);
    await press('ArrowLeft', 'ArrowLeft', 'ArrowLeft');
    await shows(22);
    expect(Math.abs((await boxLeft()) - 4 * 22)).toBeLessThan(6);
    await press('Shift+ArrowRight', 'ArrowRight');
    await shows(35);
    expect(Math.abs((await boxLeft()) - 4 * 35)).toBeLessThan(6);
    await window.inspect('player');

    const bar = (await player.getByRole('slider').boundingBox())!;
    await page.mouse.move(bar.x + 5, bar.y + 10);
    await page.mouse.down();
    await page.mouse.move(bar.x + (bar.width * 80.5) / 95, bar.y + 10, { steps: 4 });
    await page.mouse.up();
    await shows(80);
    await press('Space');
    await shows(95);

    await goTo('0:02');
    await shows(24);
    await press('i', 'End', 'o');
    await expect(button('To 95')).toBeVisible();
    await press('e');
    await expect(player).toContainText(
      'Searched 72 frames, and found no new sighting. The case had 2 sightings there already.',
    );

    await goTo('23');
    await shows(23);
    await press('f');
    await expect(page.getByRole('region', { name: 'Spot' })).toContainText('Frame taken by hand');
    await expect(page.getByRole('heading', { name: /Candidate \d of 3/ })).toBeVisible();

    // From a receipt it plays in a dialog, where its keys work too.
    await press('Control+j');
    await dialog.getByLabel('Import').selectOption({ index: 1 });
    await button('Play…').click();
    await shows(0);
    await player.getByRole('slider').focus();
    await press('PageDown', 'PageDown');
    await shows(23);
    await press('Shift+F');
    await expect(button('Take face 1')).toBeVisible();
    await window.inspect('player-choose-face');
    await button('Take face 1').click();
    await expect(player).toContainText('The case has this face of frame 23 already.');
    await window.inspect('player-dialog');
    expect(window.complaints).toEqual([]);
  },
);
