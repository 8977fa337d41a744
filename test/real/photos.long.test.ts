import { globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { listGalleries } from '../../app/services/cases/galleries.ts';
import { DATA, has } from '../support/real.ts';
import { realSite } from '../support/site.ts';

const ID = join(DATA, 'london/neutral_front/001_03.jpg');
const SMILING = join(DATA, 'london/smiling_front/001_08.jpg');

async function search(stills) {
  const site = realSite();
  const files = await Promise.all(
    Object.entries<any>(stills).map(async ([name, image]) => site.put(name, await image.toBuffer())),
  );
  const { candidates } = await site.json('search', ID, ...files);
  return files.map((file) => candidates.filter((candidate) => candidate.file === file));
}

describe.runIf(has.data)('real photos', () => {
  test('a face from 20 px wide to filling a large frame is found, and ranks its ID photo first of 102', async () => {
    const [[{ box }]] = await search({ 'clean.jpg': sharp(SMILING) });
    const [left, top, width, height] = box;
    const inFrame = async (side) => {
      const input = await sharp(SMILING)
        .resize(Math.round((675 * side) / width))
        .toBuffer();
      return sharp({ create: { width: 1920, height: 1080, channels: 3, background: 'grey' } })
        .composite([{ input }])
        .jpeg();
    };
    const tight = (side) => sharp(SMILING).extract({ left, top, width, height }).resize(side).jpeg();
    const stills = {
      20: await inFrame(20),
      45: await inFrame(45),
      330: await inFrame(330),
      48: tight(48),
      160: tight(160),
      900: tight(900),
      3000: tight(3000),
    };
    const site = realSite();
    for (const [name, image] of Object.entries(stills)) site.put(`stills/${name}.jpg`, await image.toBuffer());
    const { pairs, receipts } = await site.json('compare', dirname(ID), 'stills');
    expect(receipts.slice(102).map(({ faces }) => faces)).toEqual([1, 1, 1, 1, 1, 1, 1]);
    for (const row of Map.groupBy<string, any>(pairs, ({ spot }) => spot).values()) {
      expect(row.toSorted((p, q) => q.score - p.score)[0].id).toBe(ID);
    }
  });

  test("a second detector neither takes a search's faces nor doubles a gallery's", async () => {
    const site = realSite();
    const run = (detector) =>
      site.json('--detector', detector, 'search', ID, ...globSync(join(DATA, 'london/smiling_front/0[01]*')));
    const [first, second] = await Promise.all([run('yunet-n'), run('yunet-s')]);
    expect([first.candidates[0].file, second.candidates[0].file, second.faces]).toEqual([
      SMILING,
      SMILING,
      first.faces,
    ]);
    expect(
      site
        .open()
        .run(listGalleries, { caseId: 1 })
        .map(({ faces }) => faces),
    ).toEqual([1, first.faces]);
  });

  test('a face in full profile is found', async () => {
    const { receipts } = await realSite().json('compare', ID, join(DATA, 'nasa/candid/kate_rubins.jpg'));
    expect(receipts[1]).toMatchObject({ status: 'ok', faces: 1 });
  });

  test('every face of a group is found, none in a launch, and every sample file gets a receipt', async () => {
    const group = join(DATA, 'nasa/groups/sts-131_and_expedition_23_group_portrait.jpg');
    const { receipts } = await realSite().json('search', ID, group, join(DATA, 'nasa/no-face'), join(DATA, 'formats'));
    expect(receipts.slice(1, 3)).toMatchObject([{ faces: 13 }, { status: 'no-face' }]);
    const hoppers = receipts.filter(({ file }) => /hopper|\.pgm$/.test(file));
    expect(hoppers.map(({ faces }) => faces)).toEqual(Array(23).fill(1));
    expect(receipts.filter(({ status, reason }) => status !== 'ok' && !reason)).toEqual([]);
  });
});
