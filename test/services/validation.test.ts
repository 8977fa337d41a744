import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { extractText } from 'unpdf';
import { expect, test } from 'vitest';
import { validate } from '../../app/domain/models/validation.ts';
import { calibrate } from '../../app/domain/statistics/calibration.ts';
import { readValidationSource } from '../../app/formats/datasets/validation-sources.ts';
import { draw, photoOf, putPeople } from '../support/drawn.ts';
import { put, scratch } from '../support/files.ts';
import { calibrationSet, crowd } from '../support/made-up-people.ts';
import { calibratedSite } from '../support/site.ts';
import { desk } from '../support/team.ts';

const seen = ({ embedding }, ...labels) => ({ face: { embedding, group: 'clear' as const }, labels });

test('misses and false leads are counted by group, by camera and by condition', () => {
  const calibration = { towers: { id: '', spot: '' }, ...calibrate(calibrationSet(200)) };
  const strangers = crowd('unlike', 63);
  // Every second person of group B looks nothing like their photo on the yard's camera, and person 1 is also listed as 0.
  const people = crowd('staff', 63).map((person, i, all) => {
    const group = i < 30 ? 'A' : i < 60 ? 'B' : 'C';
    const yard = group === 'B' && i % 2 ? strangers[i] : person;
    return {
      id: seen(i === 0 ? all[1] : person, group, ''),
      stills: [seen(i === 0 ? all[1] : person, '', 'door'), seen(i === 0 ? all[1] : yard, '', 'yard')],
    };
  });
  people[62].stills.push({ labels: ['', 'door'] } as any);
  const { overall, columns, conditions } = validate({ people, columns: ['group', 'camera'], calibration });
  const figures = ({ groups }) =>
    groups.map(({ name, people: size, tooFew, misses }) => [name, size, tooFew, misses.rate]);

  expect(overall.misses).toMatchObject({ searches: 127, rate: 16 / 127 });
  expect(figures(columns[0])).toEqual([
    ['A', 30, false, 0],
    ['B', 30, false, 0.25],
    ['C', 3, true, 1 / 7],
  ]);
  expect(columns[0]).toMatchObject({ of: 'person', worstRatio: { misses: { ratio: 15, highest: 'B', lowest: 'A' } } });
  expect(columns[0].groups[0].falseLeads.rate).toBeGreaterThanOrEqual(2 / 30);
  expect([columns[1].of, figures(columns[1])]).toEqual([
    'picture',
    [
      ['door', 63, false, 1 / 64],
      ['yard', 63, false, 15 / 63],
    ],
  ]);
  expect(figures(conditions)).toEqual([
    ['clear', 63, false, 15 / 126],
    ['no face', 1, true, 1],
  ]);
  const { rate, interval } = columns[0].groups[1].misses;
  expect([interval[0] < rate, rate < interval[1]]).toEqual([true, true]);
});

test('a sheet gives each person their ID photo and stills, and only columns that make groups', async () => {
  const rows = [
    'Photo;Name;Role;Group;Notes',
    'a1.jpg;P 1;;North;x',
    'a2.jpg;p  1;ID;north;y',
    'b1.jpg;P 2;yes;NORTH;z',
    'b2.jpg;P 2;still;;',
    'c.jpg;;;;',
    'd.jpg;P 3;boss;;',
    'e.jpg;P 3;still;;',
  ];
  const { people, columns, problems } = await readValidationSource(put(scratch(), 'sheet.csv', rows.join('\r\n')));
  expect(
    people.map(({ id, stills }) => [id, ...stills].map(({ file, labels }) => file.slice(-6, -4) + labels.join())),
  ).toEqual([
    ['a2North', 'a1North'],
    ['b1North', 'b2'],
  ]);
  expect(columns).toEqual(['Group']);
  expect(problems.join('\n')).toMatch(/Row 6: It needs both.*\nRow 7: Its role.*\n.*"Notes".*\n"P 3" has no row/);
});

test('a validation writes its PDF and JSON, names nobody, and is cited by later searches alone', async () => {
  const site = await calibratedSite();
  const { solo, searchedCase } = desk(site);
  const before = await searchedCase(solo, 'Before');
  await putPeople(site, 24, () => 2);
  site.put('people/0/copy.png', await photoOf(0, 1));
  site.put('people/0/empty.png', await draw([]).png().toBuffer());
  const rows = Array.from(
    { length: 48 },
    (_, i) => `Employee ${i >> 1},people/${i >> 1}/${1 + (i % 2)}.png,#strong[${i < 24 ? 'day' : 'night'}]`,
  );
  site.put(
    'sheet.csv',
    [
      'person,photo,shift',
      ...rows,
      'Employee 0,people/0/copy.png,',
      'Employee 0,people/0/empty.png,',
      'Employee 0,lost.png,',
    ].join('\n'),
  );

  site.put('taken.json', '{}');
  expect(await site.cli('validate', 'sheet.csv', '--output', 'taken.pdf')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not replaced'),
  });
  const { files, problems, ...validation } = await site.json('validate', 'sheet.csv');
  expect(problems.join('\n')).toMatch(
    /copy.png: It is the same photo.*\n.*lost.png: There is no such file.*\n.*empty.png: No face/,
  );
  expect(validation.overall).toMatchObject({ people: 24, tooFew: false, misses: { searches: 25 } });
  expect(validation.leftOut).toEqual({ trainedOn: 0, photos: 2 });
  expect(JSON.parse(readFileSync(files.json, 'utf8'))).toEqual(validation);
  const { text } = await extractText(new Uint8Array(readFileSync(files.pdf)), { mergePages: true });
  expect(text).toMatch(/#strong\[night\] 12, too few to tell[^]*Observed over stated/);
  expect(text + JSON.stringify(validation)).not.toMatch(/Employee|\.png/);

  const after = await searchedCase(solo, 'After');
  const cited = await Promise.all([before, after].map(({ searchId }) => solo('getSearch', { searchId })));
  expect(cited.map((search) => search.validation?.people)).toEqual([undefined, 24]);
  await site.json('case', 'report', 'After', 'report.pdf');
  const report = await extractText(new Uint8Array(readFileSync(join(site.folder, 'report.pdf'))), { mergePages: true });
  expect(report.text).toContain('Validated here on');
});

test('a validation that is cancelled, or has too little, stores nothing', async () => {
  const site = await calibratedSite();
  const { solo, pick } = desk(site);
  await putPeople(site, 12);
  const running = solo('validate', { source: pick('people') });
  await expect(solo('validate', { source: pick('people') })).rejects.toThrow('under way');
  await Promise.all([solo('cancelJob', { jobId: 1 }), expect(running).rejects.toThrow('cancelled')]);
  site.put('alone/0/1.png', await photoOf(1));
  expect((await site.cli('validate', 'alone')).stderr).toContain('at least two people');
  expect([await solo('listValidations'), await solo('listJobs')]).toEqual([[], []]);
  expect(existsSync(join(site.folder, 'validation.pdf'))).toBe(false);
});
