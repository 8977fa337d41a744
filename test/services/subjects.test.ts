import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRoster } from '../../app/formats/sheets/roster.ts';
import { photoOf } from '../support/drawn.ts';
import { put, scratch } from '../support/files.ts';
import { DATA, has } from '../support/real.ts';
import { realSite } from '../support/site.ts';
import { ALL, desk } from '../support/team.ts';

const read = (rows) => readRoster(put(scratch(), 'roster.csv', rows));

test.each([
  'Employee ID',
  'employee_id',
  'EmpNo',
  'Staff No.',
  'Badge #',
  'Custody number',
  'PNC ID',
  'Booking Ref',
  'URN',
])('a roster’s reference may stand under "%s"', async (heading) => {
  expect(await read(`ID,Name,${heading},Phone number,photo\n1,Subject,E1,555,a.png`)).toMatchObject([
    { subject: 'Subject (E1)', reference: 'E1' },
  ]);
});

test('of several numbers the first counts, and a placeholder is none', async () => {
  expect(
    await read('Employee name,Employee ID,Badge no,photo\nSubject,E1,9,a.png\nSubject,N/A,8,b.png\nSubject,-,7,c.png'),
  ).toMatchObject([
    { subject: 'Subject (E1)' },
    { subject: 'Subject', reference: null },
    { subject: 'Subject', reference: null },
  ]);
});

async function withRosters(site?) {
  const made = desk(site);
  const { solo, pick } = made;
  const { id: caseId } = await solo('createCase', { name: 'Case' });
  async function roster(...rows) {
    const selection = pick(made.site.put('roster.csv', rows.join('\n')));
    const importId = await solo('importRoster', { galleryId: 1, file: selection });
    return solo('listReceipts', { importId, ...ALL });
  }
  const subjects = async () =>
    (await solo('listSubjects', { caseId })).map(({ name, faceIds }) => `${name}: ${faceIds.length}`);
  return { ...made, caseId, roster, subjects };
}

test('rows join by their reference, but not a stranger under a mistyped one, nor another sheet’s same number', async () => {
  const { solo, site, caseId, roster, subjects } = await withRosters();
  for (let person = 1; person <= 9; person++) site.put(`${person}.png`, await photoOf(person));
  const receipts = await roster(
    'Name,Employee ID,Photo',
    'First Subject,E1,1.png',
    'First Subject,E2,2.png',
    '"Subject, F.",e1,3.png',
    'Other Person,E1,4.png',
    ',7,5.png',
    ',7,6.png',
  );
  await roster('Name,Employee ID,Photo', 'First Subject,E2,7.png', ',7,8.png');
  expect(await subjects()).toEqual([
    '7: 2',
    '7: 1',
    'First Subject (E1): 2',
    'First Subject (E2): 2',
    'Other Person (E1): 1',
  ]);
  expect(receipts[3].reason).toMatch(/^Row 5: Another subject has this name or reference.*kept apart/);

  const [sevens] = await solo('listNamesakes', { caseId });
  expect((await site.cli('case', 'erase', 'Case', '--subject', '7', '--yes')).stderr).toContain(
    'Several subjects have that name',
  );
  await solo('joinSubjects', { caseId, subjectIds: sevens.map(({ id }) => id) });
  expect((await subjects())[0]).toBe('7: 3');
});

test.each([
  [
    ['ID,Name,Photo', '1,Unknown,1.png'],
    ['ID,Name,Photo', '1,Unknown,2.png'],
  ],
  [['Name,Ref,Photo', 'Mr First,not known,1.png', 'Mr Second,not known,2.png']],
  [['Name,Ref,Photo', 'Subject First,72,1.png', 'Subject Second,72,2.png']],
])('two people stay two: %j', async (...sheets) => {
  const { site, roster, subjects } = await withRosters();
  for (const person of [1, 2]) site.put(`${person}.png`, await photoOf(person));
  for (const rows of sheets) await roster(...rows);
  expect(await subjects()).toHaveLength(2);
});

test('a photo is not taken from another subject, and one of several namesakes is not guessed', async () => {
  const { solo, site, caseId, roster, subjects } = await withRosters();
  for (const person of [1, 2, 3, 4]) site.put(`${person}.png`, await photoOf(person));
  await roster('name,photo', 'Named,1.png', 'Unknown,2.png', 'Unknown,3.png');
  await expect(solo('nameSubject', { caseId, faceId: 1, name: 'Named', photos: [2] })).rejects.toThrow('is of Unknown');
  const { stderr } = await site.cli('rank', '4.png', '--case', 'Case', '--subject', 'Unknown', '--same-person');
  expect([stderr, await subjects()]).toEqual([
    expect.stringContaining('Several people'),
    ['Named: 1', 'Unknown: 1', 'Unknown: 1', 'Unknown: 1'],
  ]);
});

test('erasing one namesake leaves the other', async () => {
  const { site, roster, subjects } = await withRosters();
  for (const person of [1, 2]) site.put(`${person}.png`, await photoOf(person));
  await roster('name,photo', 'Unknown,1.png', 'Unknown,2.png');
  expect(await site.json('case', 'erase', 'Case', '--subject', '#2', '--yes')).toMatchObject({ files: 1, receipts: 1 });
  expect(await subjects()).toEqual(['Unknown: 1']);
});

const london = (person, take = 'neutral') =>
  join(DATA, `london/${take}_front/${person}_${take === 'neutral' ? '03' : '08'}.jpg`);

test.runIf(has.data)('a name alone joins real photos that look alike, and others only on the user’s word', async () => {
  const { site, roster, subjects } = await withRosters(realSite());
  await roster(
    'name,photo',
    ...[london('001'), london('002'), london('001', 'smiling')].map((path) => `Namesake,${path}`),
  );
  expect(await subjects()).toEqual(['Namesake: 2', 'Namesake: 1']);

  const search = (photo, ...more) =>
    site.cli(
      '--json',
      'search',
      photo,
      london('003', 'smiling'),
      london('004', 'smiling'),
      '--subject',
      'Unknown',
      ...more,
    );
  const photosOf = ({ stdout }) => JSON.parse(stdout).searchedWith.map(({ file }) => file);
  await search(london('003'));
  const apart = await search(london('005'));
  expect([photosOf(apart), JSON.parse(apart.stdout).standingOut]).toEqual([[london('005')], 0]);
  expect(apart.stderr).toContain('give --same-person');
  expect(photosOf(await search(london('005', 'smiling')))).toEqual([london('005', 'smiling'), london('005')]);
  expect(photosOf(await search(london('005'), '--same-person'))).toHaveLength(3);
  expect((await site.cli('rank', london('005'))).stdout).toContain(`Searched with ${london('003')} · Unknown`);
});
