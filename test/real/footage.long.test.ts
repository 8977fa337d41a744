// Pictures as recorders really give them, with the default model.
import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import sharp from 'sharp';
import { extractText } from 'unpdf';
import { describe, expect, test } from 'vitest';
import { converted } from '../support/media.ts';
import { DATA, has } from '../support/real.ts';
import { realSite } from '../support/site.ts';

const london = (folder) => globSync(join(DATA, 'london', folder, '*.jpg')).toSorted();

describe.runIf(has.data)('footage', async () => {
  const { FRAMES } = has.data ? await import('../../bench/corrections.ts') : ({} as any);
  const { DEFECTS } = has.data ? await import('../../bench/defects.ts') : ({} as any);
  const SAID = {
    Clean: /^$/,
    'At 8% brightness': /brightened/,
    Backlit: /brightened/,
    'At 704×288': /stretched to 2 times its height/,
    'At 960×1080': /stretched to 2 times its width/,
    'Turned by 135°': /turned upright/,
    'Combed by 8 px': /deinterlaced/,
  };

  test.runIf(has.ffmpeg)(
    'that is dark, backlit, squeezed, aslant or combed is corrected, says so, and replays',
    async () => {
      const { json, put, env, folder } = realSite();
      const [id] = london('neutral_front');
      const [smiling] = london('smiling_front');
      for (const name of Object.keys(SAID)) {
        const still = await (await FRAMES[name](sharp(smiling))).jpeg({ quality: 90 }).toBuffer();
        put(`stills/${name}.jpg`, still);
        if (/brightness|704|Combed/.test(name))
          put(`clips/${name}.mp4`, await converted(still, '-vf loop=20:1,setsar=0 -crf 14 -preset ultrafast', 'a.mp4'));
      }
      const { candidates, receipts } = await json('search', id, 'stills', 'clips');
      expect(candidates.map(({ standsOut, condition }) => [standsOut, condition.covering])).toEqual(
        Array.from({ length: 10 }, () => [true, 'clear']),
      );
      for (const { file, reason } of receipts.slice(1, 8))
        expect(reason ?? '').toMatch(SAID[basename(file).slice(0, -4)]);
      // A box is in the file's own pixels.
      const [, top, , height] = candidates.find(({ file }) => file.endsWith('704×288.jpg')).box;
      expect(Math.abs(top + height / 2 - 144)).toBeLessThan(15);

      const { pairs } = await json('compare', id, 'stills');
      for (const { spot, score } of pairs) expect(score).toBe(candidates.find(({ file }) => file === spot).score);

      env.LIKENESS_PASSPHRASE = 'correct horse battery';
      await json('case', 'export', 'Unfiled', 'case.likeness');
      expect((await json('replay', 'case.likeness')).searches).toMatchObject([{ faces: 10, reproduced: true }]);
      await json('case', 'report', 'Unfiled', 'report.pdf');
      const { text } = await extractText(new Uint8Array(readFileSync(join(folder, 'report.pdf'))), {
        mergePages: true,
      });
      for (const word of ['Corrected: brightened', 'Corrected: deinterlaced', 'Corrected: stretched'])
        expect(text).toContain(word);
    },
  );

  test('with a face of about 160 px has it boxed whole', async () => {
    const { json, put } = realSite();
    for (const [i, file] of london('smiling_front').slice(0, 10).entries())
      put(`stills/${i}.png`, await sharp(file).resize(640, 360, { fit: 'contain' }).png().toBuffer());
    const { candidates } = await json('search', london('neutral_front')[0], 'stills');
    expect(candidates.filter(({ box: [, , width, height] }) => height > width)).toHaveLength(10);
  });

  test('in negative is nearly always unreadable as an ID photo', async () => {
    const { json, put } = realSite();
    for (const [i, file] of london('neutral_front').slice(0, 30).entries())
      put(`negatives/${i}.png`, await sharp(file).resize(260).negate().png().toBuffer());
    const { pairs } = await json('compare', 'negatives', 'negatives');
    const photos = [...Map.groupBy<string, any>(pairs, ({ id }) => id).values()];
    expect(photos.length).toBeGreaterThan(4);
    expect(photos.filter((row) => row.some(({ unsuitable }) => !unsuitable)).length).toBeLessThan(photos.length / 4);
  });

  test('of strangers who share a defect makes nobody stand out, and gives the true reason', async () => {
    const { json, put } = realSite();
    for (const [i, file] of london('neutral_front').slice(0, 13).entries())
      put(
        i ? `stills/${i}.png` : 'id.png',
        await (await DEFECTS['Blocks of 8 px'](sharp(file).resize(260))).png().toBuffer(),
      );
    const { candidates, standingOut } = await json('search', 'id.png', 'stills');
    expect(standingOut).toBe(0);
    expect(candidates.filter(({ unsuitable, condition }) => unsuitable && condition.unreadable).length).toBeGreaterThan(
      9,
    );
  });
});
