import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { photoOf, photoOfTwo } from '../support/drawn.ts';
import { seededSite } from '../support/site.ts';

test('occlude covers every face, repeats with its seed, and overwrites nothing', async () => {
  const { json, cli, put, folder } = seededSite();
  put('in/a/two.png', await photoOfTwo(1, 2));
  put('in/notes.txt', 'text');
  const copy = (name) => readFileSync(join(folder, name, 'a/two.png'));
  expect((await json('occlude', 'in', 'first', '--cover', 'mask')).receipts).toMatchObject([
    { status: 'ok', occluders: ['mask', 'mask'], copy: join(folder, 'first/a/two.png') },
    { status: 'unreadable', copy: null },
  ]);
  await json('occlude', 'in', 'again', '--cover', 'mask');
  await json('occlude', 'in', 'other', '--cover', 'mask', '--seed', '2');
  expect(['again', 'other', 'in'].map((name) => copy(name).equals(copy('first')))).toEqual([true, false, false]);
  expect(await cli('occlude', 'in', 'in')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('exists already'),
  });
});

test("a user's transparent PNG is laid over the mouth whatever its margins, and an opaque one is named", async () => {
  const { json, cli, put, folder } = seededSite();
  const blue = sharp({ create: { width: 30, height: 20, channels: 4, background: 'blue' } });
  const margined = await blue.clone().extend({ top: 200, left: 7, background: '#0000' }).png().toBuffer();
  for (let n = 0; n < 400; n++) put(`own/masks/${n}.png`, margined);
  put('in/a.png', await photoOf(1));
  await json('occlude', 'in', 'out', '--cover', 'mask', '--templates', 'own');
  const mouth = await sharp(join(folder, 'out/a.png'))
    .extract({ left: 96, top: 100, width: 1, height: 1 })
    .raw()
    .toBuffer();
  expect([...mouth]).toEqual([0, 0, 230]);

  for (let n = 0; n < 400; n++) put(`own/masks/${n}.png`, await photoOf(0));
  expect((await cli('occlude', 'in', 'out2', '--cover', 'mask', '--templates', 'own')).stderr).toContain(
    'no transparent background',
  );
});
