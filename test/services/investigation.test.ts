import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { extractText } from 'unpdf';
import { describe, expect, test } from 'vitest';
import { AS_FOR_WINDOW } from '../support/client.ts';
import { photoOf } from '../support/drawn.ts';
import { londonPhoto, stillOf } from '../support/london.ts';
import { filmed } from '../support/media.ts';
import { has } from '../support/real.ts';
import { realSite } from '../support/site.ts';
import { ALL, desk, LEAD, PASSWORD, team } from '../support/team.ts';
import { traces } from '../support/traces.ts';

/** Person 0 is on three cameras, person 1 on two, and the others on one. */
async function robbery(host?) {
  const made = desk(realSite(), host);
  const { solo, site, pick } = made;
  const { id: caseId } = await solo('createCase', { name: 'Robbery', zone: 'Europe/Berlin' });
  const [ids, galleryId] = (await solo('listGalleries', { caseId })).map(({ id }) => id);
  async function film(camera, stills, details = {}) {
    for (const [i, still] of stills.entries()) site.put(`${camera}/${camera} ${i}.jpg`, await still);
    return solo('importFiles', {
      galleryId,
      files: pick(camera),
      details: { exhibit: `EX ${camera}`, camera, ...details },
    });
  }
  await film('door', [stillOf([0, 1, 2], { takenAt: '2030:01:31 14:05:00' }), stillOf([3, 4, 5])], {
    clockShowed: '2020-02-01 09:04:30',
    trueTime: '2020-02-01 09:00',
  });
  await film('till', [stillOf([1, 0], { take: 1, takenAt: '2030:01:31 14:02:00' })]);
  const cards = () => solo('listPeople', { caseId, ...ALL });
  const sizes = async () => (await cards()).map(({ exhibits, sightings }) => [exhibits, sightings]);
  return { ...made, caseId, ids, galleryId, film, cards, sizes };
}

describe.runIf(has.data)('on real faces', () => {
  test('people grow with imports, keep what was sorted by hand, and follow undo, export and erasure', async () => {
    const { solo, site, pick, caseId, film, cards, sizes } = await robbery(AS_FOR_WINDOW);
    expect(await solo('getPeople', { caseId })).toBeNull();
    await solo('groupPeople', { caseId });
    expect(await sizes()).toEqual([
      [2, 2],
      [2, 2],
      [1, 1],
      [1, 1],
      [1, 1],
      [1, 1],
    ]);
    const street = await film('street', [stillOf([0], { take: 2 }), stillOf([6, 6], { take: 3 })]);
    const [first, second, ...others] = await cards();
    expect(first).toMatchObject({ exhibits: 3, sightings: 3, times: ['2030-01-31 14:00:30', '2030-01-31 14:02:00'] });
    // The same face twice in one frame is two people.
    expect(others).toHaveLength(6);
    await expect(solo('joinPeople', { caseId, personIds: [first.id, second.id] })).rejects.toThrow('from one frame');

    const off = await solo('splitPerson', { caseId, personId: second.id, faceIds: [second.faces[0].id] });
    await film('yard', [stillOf([1], { take: 4 })]);
    expect((await cards()).filter(({ id }) => [second.id, off].includes(id)).map(({ sightings }) => sightings)).toEqual(
      [2, 1],
    );
    await solo('joinPeople', { caseId, personIds: [off, second.id] });
    await solo('undoImport', { importId: street });
    const afterUndo = [
      [3, 3],
      [2, 2],
      [1, 1],
      [1, 1],
      [1, 1],
      [1, 1],
    ];
    expect(await sizes()).toEqual(afterUndo);

    const sealed = () => ({ file: pick('case.likeness'), passphrase: PASSWORD });
    await solo('exportCase', { caseId, ...sealed() });
    await solo('openArchive', sealed());
    expect(
      (await solo('listPeople', { caseId: caseId + 1, ...ALL })).map(({ exhibits, sightings }) => [
        exhibits,
        sightings,
      ]),
    ).toEqual(afterUndo);
    await solo('erase', { target: await solo('targetNamed', { caseId, file: pick('door/door 1.jpg') }) });
    expect(await sizes()).toEqual(afterUndo.slice(0, 3));
    const { people } = await site.json('people', '--case', 'Robbery');
    expect(people[1].faces.map(({ file }) => file).toSorted()).toEqual(
      ['door/door 0.jpg', 'till/till 0.jpg'].map((name) => join(site.folder, name)),
    );
    expect((await solo('listAudit', ALL)).map(({ action }) => action)).toEqual(
      expect.arrayContaining(['people', 'people-extended', 'people-split', 'people-joined', 'view-people']),
    );
  });

  test('a sighting is searched for in the other footage, by its own rates, and never joins ID photos', async () => {
    const { solo, pick, bring, run, caseId, ids, galleryId, film, cards } = await robbery();
    await solo('groupPeople', { caseId });
    const [person] = await cards();
    const faceId = person.faces.find(({ file }) => file.includes('door')).id;
    const searchId = await solo('searchFootage', { galleryId, faceId });
    const ofPerson = await solo('searchFootage', { galleryId, personId: person.id });
    await film('street', [stillOf([0], { take: 2 })]);
    const found = async (id) =>
      (await solo('listCandidates', { searchId: id, ...ALL }))
        .map(({ face, standsOut }) => `${face.origins[0].camera}${standsOut ? '!' : ''}`)
        .toSorted();
    expect(await found(searchId)).toEqual(['door', 'door', 'door', 'street!', 'till', 'till!']);
    expect(await found(ofPerson)).toEqual(['door', 'door', 'door', 'street!']);

    const { calibration } = await run(({ models }) => models.model());
    const used = run((context) => context.read((store) => store.searches.get(searchId).model));
    expect(used.calibration!.tables).toEqual(calibration!.footage);
    expect(calibration!.footage).not.toEqual(calibration!.tables);
    await solo('exportCase', { caseId, file: pick('case.likeness'), passphrase: PASSWORD });
    expect(await solo('replay', { file: pick('case.likeness'), passphrase: PASSWORD })).toMatchObject([
      { reproduced: true },
      { reproduced: true },
    ]);

    const photo = await solo('firstFaceOf', { importId: await bring(solo, ids, londonPhoto(0)) });
    await solo('nameSubject', { caseId, faceId: photo.id, name: 'Sought' });
    await expect(solo('nameSubject', { caseId, faceId: photo.id, name: 'Sought', photos: [faceId] })).rejects.toThrow(
      'never joins',
    );
    await expect(solo('createSearch', { galleryId, probeFaceId: faceId })).rejects.toThrow('is a sighting');
    // Not even once it has been added as an ID photo, under that name.
    const again = { photo: pick('street/street 0.jpg'), caseName: 'Robbery', top: 5, subject: 'Sought' };
    expect(await solo('searchGallery', again)).toMatchObject({ apart: true, search: { probes: [{}] } });
    await expect(
      solo('joinSubjects', { caseId, subjectIds: (await solo('listSubjects', { caseId })).map(({ id }) => id) }),
    ).rejects.toThrow('never joins');
  });

  test('a batch gives what single searches give, and a timeline says where each time is from', async () => {
    const { solo, site, bring, caseId, ids, galleryId, film } = await robbery();
    await film('street', [stillOf([0], { take: 2 })]);
    await bring(solo, ids, ...[7, 0, 8, 3].map((person) => londonPhoto(person)));
    const batch = await solo('getBatch', { batchId: await solo('searchBatch', { galleryId, subjectsIn: ids }) });
    expect(batch).toMatchObject({ subjects: 4, withLeads: 2, chanceHits: 0.2, unfinished: 0 });
    expect(batch.rows.map(({ search }) => search.standingOut).toSorted()).toEqual([0, 0, 1, 3]);
    expect(await solo('listSearches', { caseId, withoutBatches: true })).toEqual([]);
    const { id: searchId, probe } = batch.rows.find(({ search }) => search.standingOut === 3).search;
    const single = await solo('createSearch', { galleryId, probeFaceId: probe.id });
    const listed = async (id) =>
      (await solo('listCandidates', { searchId: id, ...ALL })).map(({ face, score, standsOut }) => [
        face.id,
        score,
        standsOut,
      ]);
    expect(await listed(searchId)).toEqual(await listed(single));

    const untimed = (await solo('getTimeline', { searchId })).sightings.at(-1);
    expect(untimed).toMatchObject({ lane: 'street', time: null });
    await solo('judge', { searchId, faceId: untimed.face.id, ...LEAD });
    await site.json('case', 'time', 'Robbery', 'street/street 0.jpg', '2030-01-31 13:01 UTC');
    await expect(site.json('case', 'time', 'Robbery', 'till/till 0.jpg', '2030-01-31 13:01')).rejects.toThrow(
      'states its own time',
    );
    expect((await site.json('timeline', String(single))).sightings).toMatchObject([
      {
        lane: 'door',
        time: '2030-01-31 14:00:30',
        standing: null,
        timeSource:
          'Stated by the file. Corrected by -0:04:30, as its clock showed 2020-02-01 09:04:30 when it was 2020-02-01 09:00:00.',
      },
      {
        lane: 'street',
        time: '2030-01-31 14:01:00 +01:00',
        standing: { outcome: 'potential' },
        timeSource: expect.stringMatching(/^Typed by .* was not checked\.$/),
      },
      { lane: 'till', time: '2030-01-31 14:02:00', standing: null },
    ]);
  });
});

test.runIf(has.ffmpeg)(
  'a time typed at a place in a video is its case’s alone, and filters and orders its faces',
  async () => {
    const { solo, site, pick, bring, searchedCase } = desk();
    const cases = [await searchedCase(solo), await searchedCase(solo, 'Other')];
    site.put(
      'door.mp4',
      await filmed(6, (second) => (second >= 4 ? [{ person: 20 }] : []), '-pix_fmt yuv420p -crf 12'),
    );
    for (const { stills } of cases) await bring(solo, stills, 'door.mp4');
    const [{ caseId, stills, list, importId }, other] = cases as any;
    const sha256 = await solo('fileNamed', { caseId, file: pick('door.mp4') });
    const ordered = () => solo('listGalleryFaces', { galleryId: stills, byTime: true, ...ALL });
    expect((await ordered())[0].track).toBeNull();
    expect(
      await site.cli('rank', 'door.mp4', '--recorded-from', '2030-01-02', '--recorded-to', '2030-01-01'),
    ).toMatchObject({ status: 2, stderr: expect.stringContaining('must not end before') });
    await expect(solo('typeTime', { caseId, sha256, time: '2030-01-31' })).rejects.toThrow('needs its hour and minute');
    expect(await solo('typeTime', { caseId, sha256, time: '2030-01-01 00:00:01', position: '0:03' })).toBe(
      '2029-12-31 23:59:58',
    );
    await expect(solo('typeTime', { caseId, sha256, time: '2030-01-01 00:00', position: '5:00' })).rejects.toThrow(
      'This video ends at',
    );
    const [{ takenAt, track }] = await ordered();
    expect(takenAt).toBe(`2030-01-01 00:00:0${Math.round(track.seconds) - 2}`);
    expect(await list({ recordedFrom: '2030-01-01' })).toHaveLength(1);
    expect(await other.list({ recordedFrom: '2030-01-01' })).toEqual([]);

    const set = async (provenance) =>
      solo('setProvenance', { importId, provenance }).then(() => solo('getImport', { importId }));
    expect(await set({ clockShowed: '2000-01-01 00:10', trueTime: '2000-01-02 00:00' })).toMatchObject({
      clockOffset: 85_800,
    });
    expect(await set({ camera: 'Door' })).toMatchObject({ clockOffset: 85_800, trueTime: '2000-01-02 00:00:00' });
    expect(await set({ clockOffset: '5' })).toMatchObject({ clockOffset: 5, trueTime: null });
    await expect(set({ clockShowed: '2000-01-01 00:10' })).rejects.toThrow('needs both times');
    await expect(set({ clockShowed: '2000-01-01 00:10', trueTime: '2999-01-01 00:10' })).rejects.toThrow(
      'still to come',
    );
  },
);

test('a search that may not grow says so: at the import, in its timeline and in the report, under its own number', async () => {
  const { solo, site, pick, searchedCase } = desk();
  await searchedCase(solo, 'Earlier');
  const { caseId, searchId } = await searchedCase(solo, 'Later');
  await solo('setPolicy', { requireAuthorisation: true });
  site.put('more.png', await photoOf(30));
  expect((await site.cli('import', 'more.png', '--case', 'Later')).stderr).toContain(
    'could not be run against these files',
  );
  expect(await solo('getTimeline', { searchId })).toMatchObject({ unscored: 1 });
  await solo('writeReport', { caseId, file: pick('report.pdf') });
  const { text } = await extractText(new Uint8Array(readFileSync(join(site.folder, 'report.pdf'))), {
    mergePages: true,
  });
  expect(text.replaceAll(/\s+/g, ' ')).toMatch(
    /Search 2: .*Not complete: 1 face that was added later has not been searched/,
  );
});

test('an admin can require an authorisation, and usage counts outlast an erasure', async () => {
  const { admin, investigator, first, second, site, pick, caseId, stills, ids, probe, searchId, review } = await team();
  await expect(investigator('setMember', { caseId, name: 'investigator', member: false })).rejects.toThrow(
    'lock yourself out',
  );
  await admin('setPolicy', { requireAuthorisation: true });
  const search = () => investigator('createSearch', { galleryId: stills, probeFaceId: probe.id });
  for (const refused of [search, () => investigator('searchBatch', { galleryId: stills, subjectsIn: ids })])
    await expect(refused()).rejects.toThrow('who authorised it');
  const authorisation = { authorisedBy: 'The duty inspector', authorisedOn: '2020-01-31', authority: 'A/17' };
  await expect(investigator('setCaseDetails', { caseId, authorisedOn: '2999-01-01' })).rejects.toThrow('still to come');
  await investigator('setCaseDetails', { caseId, ...authorisation });
  await review(first, LEAD);
  await review(second, LEAD);
  const later = await search();
  await investigator('setCaseDetails', { caseId, authority: 'A/18' });
  const searches = await Promise.all([searchId, later].map((id) => investigator('getSearch', { searchId: id })));
  expect(searches.map((each) => each.authorisation)).toEqual([null, authorisation]);

  const usage = async (from = '2020-01-01', to = '2999-01-01') =>
    Object.fromEntries(
      (await admin('reportUsage', { from, to })).counts.flatMap(({ measure, amount }) =>
        amount ? [[measure, amount]] : [],
      ),
    );
  const counts = { searches: 2, judgements: 13, 'peerReviewed potential': 1, 'peerReviewed none': 4, 'judged none': 3 };
  expect(await usage()).toEqual(counts);
  const sealed = () => ({ file: pick('case.likeness'), passphrase: PASSWORD });
  await investigator('exportCase', { caseId, ...sealed() });
  await investigator('openArchive', sealed());
  await admin('erase', { target: { kind: 'case', caseId } });
  expect(await usage()).toEqual(counts);
  expect(await usage('2020-01-01', '2020-12-31')).toEqual({});
  expect(traces(site, { copy: 'A/18' })).toEqual(['copy']);
  await admin('erase', { target: { kind: 'case', caseId: caseId + 1 } });
  expect(traces(site, { who: 'duty inspector', reference: 'A/17' })).toEqual([]);
});
