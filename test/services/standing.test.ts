import { hash } from 'node:crypto';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { extractText } from 'unpdf';
import { expect, test } from 'vitest';
import { photoOf, photoOfTwo } from '../support/drawn.ts';
import { photo as nistPhoto, transaction } from '../support/nist.ts';
import { seededSite } from '../support/site.ts';
import { ALL, desk, LEAD, PASSWORD } from '../support/team.ts';
import { traces } from '../support/traces.ts';
import { unit } from '../support/unit.ts';

const rowOf = (person, name = `Nominal ${person}x`, photo = `${person}.png`) =>
  `${name},R${person},${photo},${person % 2 ? 'North' : 'South'}`;
const everybody = (count) => Array.from({ length: count }, (_, person) => person);

/** A roster of so many people, and a case with a still of person 2. */
async function custody(people, made = desk(), keeper = made.solo, investigator = keeper) {
  const { site, pick, bring } = made;
  for (const person of everybody(people)) site.put(`${person}.png`, await photoOf(person));
  function draft(rows, call = keeper) {
    site.put('custody.csv', ['Name,Reference,Photo,Station', ...rows].join('\n'));
    return call('draftRoster', { rosterName: 'Custody', file: pick('custody.csv') });
  }
  async function update(rows, loss?) {
    const { rosterId, createdAt } = await draft(rows);
    return keeper('acceptRosterDraft', { rosterId, draftOf: createdAt, loss });
  }
  await update(everybody(people).map((person) => rowOf(person)));
  const { id: caseId } = await investigator('createCase', { name: 'Robbery' });
  const [ids, stills] = (await investigator('listGalleries', { caseId })).map(({ id }) => id);
  site.put('still.png', await photoOf(2, 1));
  const { id: faceId } = await investigator('firstFaceOf', {
    importId: await bring(investigator, stills, 'still.png'),
  });
  async function search(more = {}) {
    const searchId = await investigator('searchRoster', { caseId, faceId, rosterId: 1, ...more });
    const list = () => investigator('listCandidates', { searchId, ...ALL });
    return { searchId, list, candidates: await list() };
  }
  const bytesOf = (person) => readFileSync(join(site.folder, `${person}.png`));
  return { ...made, draft, update, search, caseId, ids, stills, faceId, bytesOf };
}

const personOf = ({ entry }) => Number(entry.reference.slice(1));

test('a new sheet is compared by reference, reads only what changed, and makes a version', async () => {
  const { solo, site, draft, update, search } = await custody(12);
  const before = await search();
  expect(before.candidates[0]).toMatchObject({
    entry: { name: 'Nominal 2x', reference: 'R2', fields: { Station: 'South' } },
    face: { subject: 'Nominal 2x (R2)' },
  });

  site.put('12.png', await photoOf(12));
  site.put('new.png', await photoOf(4, 5));
  site.put('5.png', await photoOf(5));
  const rows = [
    rowOf(2, 'Corrected'),
    rowOf(4, undefined, 'new.png'),
    ...[1, 3, 5, 6, 7, 8, 9, 10, 11, 12].map((person) => rowOf(person)),
  ];
  const shown = await draft(rows);
  expect(shown).toMatchObject({
    added: ['Nominal 12x (R12)'],
    changed: [
      { entry: 'Corrected (R2)', how: 'was Nominal 2x (R2)' },
      { entry: 'Nominal 4x (R4)', how: 'other photos' },
    ],
    removed: ['Nominal 0x (R0)'],
    receipts: [
      { file: join(site.folder, 'new.png'), status: 'ok' },
      { file: join(site.folder, '12.png'), status: 'ok' },
    ],
  });
  expect((await search()).candidates).toHaveLength(12);
  await expect(solo('acceptRosterDraft', { rosterId: 1, draftOf: 'another' })).rejects.toThrow(
    'no longer those that wait',
  );

  expect((await update(rows)).version).toMatchObject({ version: 2, entries: 12, added: 1, changed: 2, removed: 1 });
  expect((await update(rows.toReversed())).version).toBeNull();
  const after = await search();
  expect(after.candidates[0].entry.name).toBe('Corrected');
  expect(after.candidates.map(personOf).toSorted((p, q) => p - q)).toEqual(everybody(13).slice(1));
  expect(await before.list()).toEqual(before.candidates);
  const versions = await Promise.all([before, after].map(({ searchId }) => solo('getSearch', { searchId })));
  expect(versions.map(({ roster }) => roster.version)).toEqual([1, 2]);

  const north = await search({ narrowing: { station: [' NORTH'] } });
  expect(north.candidates.map(personOf).toSorted((p, q) => p - q)).toEqual([1, 3, 5, 7, 9, 11]);
  expect((await solo('getSearch', { searchId: north.searchId })).faces).toBe(6);
  await expect(search({ narrowing: { Height: ['2'] } })).rejects.toThrow('It has “Station”');
  await expect(search({ narrowing: { Station: ['Nor'] } })).rejects.toThrow('nothing was searched');
  expect(await solo('findEntries', { rosterId: 1, text: 'r11 nominal', ...ALL })).toMatchObject([{ reference: 'R11' }]);
});

test('a removed entry stays only with a case whose report lists it, also in its export and after a restore', async () => {
  const { solo, site, pick, update, search, caseId, stills, bytesOf } = await custody(30);
  const { searchId, list, candidates } = await search();
  const [listed, unlisted, judged, staying] = [3, 22, 25, 27].map((rank) => candidates[rank - 1]);
  await solo('judge', { searchId, faceId: judged.face.id, ...LEAD });
  const sealed = (name) => ({ file: pick(name), passphrase: PASSWORD });
  await solo('backUp', sealed('backup.likeness'));

  const gone = [listed, unlisted, judged].map(personOf);
  const saved = await update(everybody(30).flatMap((person) => (gone.includes(person) ? [] : rowOf(person))));
  expect(saved).toMatchObject({ staying: 2, swept: true });
  const tracesOf = (candidate) =>
    traces(site, { photo: bytesOf(personOf(candidate)), name: candidate.entry.name, hash: candidate.face.sha256 });
  expect(tracesOf(unlisted)).toEqual([]);
  expect(tracesOf(judged)).toEqual(['photo', 'name', 'hash']);
  expect((await list()).map(({ rank, score }) => [rank, score])).toEqual(
    candidates.filter((each) => each !== unlisted).map(({ rank, score }) => [rank, score]),
  );
  await expect(solo('createSearch', { galleryId: stills, probeFaceId: listed.face.id })).rejects.toThrow(
    'a standing roster’s',
  );

  await solo('writeReport', { caseId, file: pick('report.pdf') });
  const { text } = await extractText(new Uint8Array(readFileSync(join(site.folder, 'report.pdf'))), {
    mergePages: true,
  });
  const squeezed = text.replaceAll(/\s/g, '');
  expect(candidates.filter(({ face }) => squeezed.includes(face.sha256)).map(({ rank }) => rank)).toEqual([
    ...everybody(21).slice(1),
    25,
  ]);
  expect(text.replaceAll(/\s+/g, ' ')).toContain('standing roster “Custody”, version 1');

  await solo('exportCase', { caseId, ...sealed('case.likeness') });
  expect(await solo('replay', sealed('case.likeness'))).toMatchObject([
    { reproduced: true, faces: 21, absentRanks: [21, 22, 23, 24, 26, 27, 28, 29, 30] },
  ]);
  const elsewhere = desk();
  await elsewhere.solo('openArchive', sealed('case.likeness'));
  expect((await elsewhere.solo('listCandidates', { searchId: 1, ...ALL })).at(-1)).toMatchObject({
    rank: 25,
    entry: judged.entry,
  });
  expect(traces(elsewhere.site, { photo: bytesOf(personOf(staying)), name: staying.entry.name })).toEqual([]);

  expect(await solo('restore', sealed('backup.likeness'))).toMatchObject({ erasedAgain: 1 });
  expect(tracesOf(unlisted)).toEqual([]);
  expect((await search()).candidates.map(personOf).filter((person) => gone.includes(person))).toEqual([]);

  await solo('erase', { target: await solo('targetNamed', { caseId, subject: judged.face.subject }) });
  expect(tracesOf(judged)).toEqual([]);
  await solo('erase', { target: { kind: 'case', caseId } });
  expect(tracesOf(listed)).toEqual([]);
  expect(tracesOf(staying)).toEqual(['photo', 'name', 'hash']);
  await solo('eraseRoster', { rosterId: 1 });
  expect(traces(site, { photo: bytesOf(personOf(staying)), name: 'Nominal', roster: 'Custody' })).toEqual([]);
});

test('a faulty row costs nobody their entry, and a great loss needs its number', async () => {
  const { solo, site, draft, update, search } = await custody(6);
  rmSync(join(site.folder, '1.png'));
  site.put(
    '6.an2',
    transaction(
      nistPhoto(
        'FACE',
        await sharp(await photoOf(6))
          .jpeg({ quality: 95 })
          .toBuffer(),
      ),
    ),
  );
  const rows = [
    rowOf(0),
    rowOf(1),
    rowOf(2, undefined, ''),
    rowOf(3),
    rowOf(3, 'Somebody Else'),
    'Nominal 4x,1.23E+11,4.png,South',
    rowOf(5),
    rowOf(6, undefined, '6.an2'),
  ];
  const shown = await draft(rows);
  expect(shown).toMatchObject({ added: ['Nominal 6x (R6)'], changed: [], removed: [] });
  expect(shown.receipts.map(({ reason }) => reason?.slice(0, 5))).toEqual([
    'Row 4',
    'Row 6',
    'Row 7',
    'Row 3',
    undefined,
  ]);
  await solo('discardRosterDraft', { rosterId: 1 });
  expect(traces(site, { record: readFileSync(join(site.folder, '6.an2')), name: 'Nominal 6x' })).toEqual([]);

  await expect(update([rowOf(0), rowOf(2, undefined, 'missing.png')])).rejects.toThrow('confirm the number 5');
  expect((await search()).candidates).toHaveLength(6);
  await update([rowOf(0), rowOf(2, undefined, 'missing.png')], 5);
  expect((await search()).candidates.map(personOf)).toEqual([0]);
});

test('a keeper on a seat edits it, and only those allowed search it or see its photos', async () => {
  const made = await unit();
  const { admin, first, investigator, outsider, pick, site, api, tokens } = made;
  const { id: rosterId } = await admin('createRoster', { name: 'Custody' });
  await admin('setRosterRight', { rosterId, name: 'first', right: 'keep', given: true });
  const { search, draft, update, caseId } = await custody(4, made, first, investigator);
  await expect(search()).rejects.toThrow('may not search');
  await admin('setRosterRight', { rosterId, name: 'investigator', right: 'search', given: true });
  await expect(draft([rowOf(0)], investigator)).rejects.toThrow('may not keep');
  await expect(outsider('findEntries', { rosterId, text: '', ...ALL })).rejects.toThrow('may not see');
  expect(await outsider('listRosters')).toEqual([]);

  const [entry] = await first('findEntries', { rosterId, text: 'R2', ...ALL });
  await expect(api.picture(tokens.outsider, entry.photos[0].faceId, 'portrait')).rejects.toThrow('not a member');
  expect((await api.picture(tokens.first, entry.photos[0].faceId, 'portrait')).length).toBeGreaterThan(100);
  const files = [
    { name: '2.png', bytes: statSync(join(site.folder, '2.png')).size, sha256: hash('sha256', await photoOf(2)) },
  ];
  expect((await first('offerFiles', { files, rosterName: 'Custody' })).wanted).toEqual([]);
  expect((await outsider('offerFiles', { files, rosterName: 'Custody' })).wanted).toHaveLength(1);
  expect((await update(everybody(4).map((person) => rowOf(person)))).version).toBeNull();

  await first('putEntry', { rosterId, entryId: entry.id, name: 'Renamed', fields: { station: 'East' } });
  await expect(
    first('putEntry', { rosterId, entryId: entry.id, name: 'Late', seen: { name: entry.name } }),
  ).rejects.toThrow('changed this meanwhile');
  site.put('9.png', await photoOf(9));
  await expect(first('putEntry', { rosterId, reference: 'r1', photos: pick('9.png') })).rejects.toThrow(
    'has Nominal 1x (R1) already',
  );
  await first('putEntry', { rosterId, reference: 'R9', photos: pick('9.png') });
  const { candidates } = await search();
  expect(candidates[0].entry).toEqual({ name: 'Renamed', reference: 'R2', fields: { Station: 'East' } });
  expect(candidates).toHaveLength(5);

  // A batch's search for somebody ends with their removal.
  const [, { id: galleryId }] = await investigator('listGalleries', { caseId });
  const batchId = await investigator('searchBatch', { galleryId, rosterId, narrowing: { Station: ['East', 'South'] } });
  expect((await first('removeEntry', { rosterId, entryId: entry.id })).version).toMatchObject({
    version: 4,
    entries: 4,
  });
  site.put('later.png', await photoOf(2, 3));
  await investigator('importFiles', { galleryId, files: pick('later.png') });
  const { rows } = await investigator('getBatch', { batchId });
  expect(rows.map((row) => [row.search.subject, row.search.faces])).toEqual([
    ['Nominal 0x (R0)', 2],
    ['Renamed (R2)', 1],
  ]);
});

test('on the command line, --yes accepts removals up to a tenth', async () => {
  const site = seededSite();
  for (const person of everybody(10)) site.put(`${person}.png`, await photoOf(person));
  function roster(people, ...options) {
    site.put('custody.csv', ['Name,Reference,Photo,Station', ...people.map((person) => rowOf(person))].join('\n'));
    return site.cli('--json', 'roster', 'custody.csv', '--standing', 'Custody', ...options);
  }
  expect(JSON.parse((await roster(everybody(10))).stdout)).toMatchObject({ version: 1, entries: 10 });
  expect(await roster(everybody(9))).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/removed +Nominal 9x[^]*give --yes/),
  });
  expect(JSON.parse((await roster(everybody(9), '--yes')).stdout)).toMatchObject({
    version: 2,
    removed: ['Nominal 9x (R9)'],
  });
  expect(await roster(everybody(5), '--yes')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--remove-many 4'),
  });
  expect((await roster(everybody(5), '--remove-many', '4')).status).toBe(0);

  site.put('two.png', await photoOfTwo(1, 4));
  expect((await site.cli('roster', 'custody.csv', '--standing', 'Custdy', '--dry-run')).stdout).toContain(
    'made the new roster',
  );
  expect((await site.cli('rosters', 'list')).stdout).not.toContain('Custdy');
  const rank = (...options) => site.json('rank', 'two.png', '--case', 'New', '--roster', 'custody', ...options);
  expect((await rank()).candidates[0]).toMatchObject({
    rank: 1,
    subject: 'Nominal 4x (R4)',
    file: join(site.folder, '4.png'),
  });
  expect((await rank('--face', '1')).candidates[0].reference).toBe('R1');
  expect(
    (await rank('--face', '30,70', '--where', 'Station=North')).candidates.map(({ reference }) => reference),
  ).toEqual(['R1', 'R3']);
  await expect(rank('--face', '3')).rejects.toThrow('It has 2 faces: 1 at');
});
