import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { qualityGroupOf } from '../../app/domain/faces/condition.ts';
import { draw, photoOf } from '../support/drawn.ts';
import { seededSite } from '../support/site.ts';

const LINES = ['2\t2', 'A 1 2', 'B 1 2', 'A 1 B 2', 'B 1 C 1', 'C 1 2', 'D 1 2', 'C 2 A 1', 'D 1 A 2'];

test('evaluate counts a pair with no face as a miss, reads the list as people save it, and refuses an incomplete set', async () => {
  const { json, cli, put } = seededSite();
  for (const name of 'ABCD') for (const n of [1, 2]) put(`set/${name}/${name}_000${n}.jpg`, await photoOf(name));
  const blank = put('set/D/D_0002.jpg', await draw([]).png().toBuffer());
  const evaluate = ['evaluate', '--protocol', 'lfw', 'set'];

  for (const text of [LINES.join('\n'), `\uFEFF${LINES.join(' \r\n\r\n')}\r\n`]) {
    put('set/pairs.txt', text);
    expect(await json(...evaluate)).toMatchObject({
      model: 'strict',
      pairs: 8,
      accuracy: 7 / 8,
      receipts: [{ file: blank, status: 'no-face' }],
    });
  }

  rmSync(blank);
  expect(await cli(...evaluate)).toMatchObject({ status: 1, stderr: expect.stringContaining('incomplete') });
  put('set/pairs.txt', LINES.with(3, 'A one B 2').join('\n'));
  expect((await cli(...evaluate)).stderr).toContain('Line 4');
});

test('calibrate gives a model its error rates', async () => {
  const { json, put } = seededSite();
  for (let person = 0; person < 450; person++) put(`people/person ${person}/1.png`, await photoOf(person));
  const { people } = await json('calibrate', 'people');
  expect(people).toBeGreaterThan(200);
  expect(people).toBeLessThan(250);
  const id = put('id.png', await photoOf(7));
  // Drawn faces that are read as another kind are nothing like the calibration's, and would pass for a heavy tail.
  const { conditions } = await json('compare', id, 'people');
  const alike = conditions.slice(1).filter((each) => qualityGroupOf(each) === qualityGroupOf(conditions[0]));
  const { candidates } = await json('search', id, ...alike.map(({ file }) => file));
  expect(candidates[0].falseMatchRate).toBeLessThan(0.05);
  const last = candidates.at(-1);
  expect(last.rank).toBeGreaterThan(90);
  expect(last.falseMatchRate).toBeGreaterThan(0.1);
});

test("reads CFP's and AgeDB's layouts, with Windows paths too", async () => {
  const { json, put } = seededSite();
  const lists = { F: [] as string[], P: [] as string[] };
  for (const person of [1, 2]) {
    for (const [view, name] of Object.entries({ F: 'frontal', P: 'profile' })) {
      put(`cfp/Data/Images/00${person}/${name}/01.jpg`, await photoOf(person));
      lists[view].push(`${person} ../Data/Images/00${person}/${name}/01.jpg`);
    }
    put(
      `age/agedb_30_112x112/${person}.jpg`,
      await draw([{ person, x: 0, y: 0, side: 112 }], { width: 112, height: 112 })
        .png()
        .toBuffer(),
    );
  }
  put('cfp/Protocol/Pair_list_F.txt', lists.F.join('\n'));
  put('cfp/Protocol/Pair_list_P.txt', lists.P.join('\r\n').replaceAll('/', '\\'));
  for (const split of ['FF', 'FP']) {
    for (let fold = 1; fold <= 10; fold++) {
      put(`cfp/Protocol/Split/${split}/${String(fold).padStart(2, '0')}/same.txt`, '1,1\n2,2\n');
      put(`cfp/Protocol/Split/${split}/${String(fold).padStart(2, '0')}/diff.txt`, '1,2\n');
    }
  }
  const crop = (person) => `agedb_30_112x112/${person}.jpg`;
  put('age/agedb_30_ann.txt', `1 ${crop(1)} ${crop(1)}\n0 ${crop(1)} ${crop(2)}\n`.repeat(10));

  for (const [protocol, folder, pairs] of [
    ['cfp-ff', 'cfp', 30],
    ['cfp-fp', 'cfp', 30],
    ['agedb', 'age', 20],
  ]) {
    expect(await json('evaluate', '--protocol', protocol, folder)).toMatchObject({
      pairs,
      accuracy: 1,
      tarAtFar: {},
      rank1: null,
    });
  }
});

test('reads a table of real masks by its header, and names a row whose person is not its folder', async () => {
  const { json, cli, put } = seededSite();
  for (const name of ['a', 'b']) for (const n of [0, 1]) put(`set/${name}/${n}.png`, await photoOf(name));
  const table = ['Labels', 'Masked;note;Person;Path', '0;;A;a/0.png', '1;x;a;a\\1.png', '0;;b;b/0.png', '1;;b;b/1.png'];
  put('set/labels.csv', table.join('\r\n'));
  expect(await json('evaluate', '--protocol', 'rmfrd', 'set')).toMatchObject({ pairs: 4, rank1: 1 });
  put('set/labels.csv', table.with(4, '0;;a;b/0.png').join('\n'));
  expect((await cli('evaluate', '--protocol', 'rmfrd', 'set')).stderr).toContain('Line 5');
});
