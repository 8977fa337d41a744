import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { readSheet } from 'read-excel-file/node';
import sharp from 'sharp';
import { extractText, getDocumentProxy } from 'unpdf';
import { expect, test } from 'vitest';
import { fileBlocks, isLead } from '../../app/domain/handover/report.ts';
import { RESEARCH_ONLY } from '../../app/domain/models/wording.ts';
import { LEAD_NOTICE } from '../../app/domain/shared/wording.ts';
import { UNKNOWN } from '../../app/domain/statistics/error-rates.ts';
import { rateCells } from '../../app/domain/statistics/wording.ts';
import { print } from '../../app/engine/print.ts';
import { csvOf } from '../../app/formats/sheets/write.ts';
import { addSearch } from '../../app/services/search/start.ts';
import { draw } from '../support/drawn.ts';
import { desk, LEAD, NO_LEAD, team } from '../support/team.ts';

const passphrase = 'a long enough phrase';

test('a case arrives whole on another machine and replays there, and a damaged file leaves nothing', async () => {
  const { first, second, investigator, review, list, pick, site, caseId, searchId, faceId, face } = await team();
  await review(first, LEAD);
  await review(second, LEAD);
  await investigator('correctCandidate', {
    searchId,
    faceId,
    detectionId: face.detectionId,
    landmarks: face.landmarks.map(([x, y]) => [x + 9, y]),
  });
  await investigator('exportCase', { caseId, passphrase, file: pick('case.likeness') });
  const path = join(site.folder, 'case.likeness');
  const there = desk();
  const bytes = readFileSync(path);
  expect(bytes.includes('still')).toBe(false);

  const open = (file, phrase = passphrase) => there.solo('openArchive', { passphrase: phrase, file: there.pick(file) });
  await expect(open(path, 'another phrase')).rejects.toThrow('passphrase is wrong');
  for (const damaged of [bytes.subarray(0, -1), Buffer.from(bytes).fill(0, bytes.length - 3000, bytes.length - 2990)])
    await expect(open(there.site.put('damaged', damaged))).rejects.toThrow('nothing was taken from it. It is damaged');
  expect([await there.solo('listCases'), globSync(join(there.site.workspace, '!(leases)/*'))]).toEqual([[], []]);

  await there.searchedCase(there.solo);
  expect(await open(path)).toBe('The case is here as “Case (2)”.');
  const plain = (rows) =>
    rows.map(({ face: { file, landmarks, condition }, ...rest }) => ({ ...rest, file, landmarks, condition }));
  expect(plain(await there.solo('listCandidates', { searchId: 2, offset: 0, limit: 100 }))).toEqual(
    plain(await list()),
  );

  there.site.env.LIKENESS_PASSPHRASE = passphrase;
  expect((await there.site.json('replay', path)).searches).toMatchObject([
    { faces: 8, largestDifference: 0, reproduced: true },
  ]);
});

test('a review package holds no score, name or judgement, and its review comes back once', async () => {
  const { first, investigator, review, standing, pick, site, searchId, face } = await team();
  await review(first, { ...LEAD, notes: 'private' });
  await investigator('exportPackage', { searchId, passphrase, file: pick('package') });
  const there = desk();
  await there.solo('openArchive', { passphrase, file: there.pick(join(site.folder, 'package')) });
  const tables = there.site.open().run((context) => context.read((store) => store.rows.ofCase(1)));
  const rows = Object.fromEntries(Object.entries(tables).map(([table, each]) => [table, [...each]]));
  expect([rows.scores, rows.judgements, rows.originals.length]).toEqual([[], [], 6]);
  expect(JSON.stringify(rows)).not.toMatch(/private|still|investigator/);

  const sendBack = () =>
    there.solo('exportReview', { searchId: 1, passphrase, file: there.pick(join(site.folder, 'review')) });
  await there.solo('openReview', { searchId: 1 });
  await expect(sendBack()).rejects.toThrow('Judge every face');
  for (const item of (await there.solo('getReview', { searchId: 1 })).items)
    await there.solo('judge', {
      searchId: 1,
      faceId: item.face.id,
      ...(item.face.sha256 === face.sha256 ? LEAD : NO_LEAD),
    });
  await sendBack();

  const takeIn = () => investigator('openArchive', { passphrase, file: pick('review') });
  expect(await takeIn()).toMatch(/^5 judgements by /);
  expect(await standing()).toMatchObject({ outcome: 'potential', peerReviewed: true });
  await expect(takeIn()).rejects.toThrow('taken in before');
});

test('the first reviewer cannot be their own second by way of a package', async () => {
  const { solo, pick, site, searchedCase } = desk();
  const { searchId, faceId } = await searchedCase(solo);
  const there = desk();
  await solo('judge', { searchId, faceId, ...LEAD });
  await solo('exportPackage', { searchId, passphrase, file: pick('package') });
  await there.solo('openArchive', { passphrase, file: there.pick(join(site.folder, 'package')) });
  await there.solo('openReview', { searchId: 1 });
  for (const { face } of (await there.solo('getReview', { searchId: 1 })).items)
    await there.solo('judge', { searchId: 1, faceId: face.id, ...LEAD });
  await there.solo('exportReview', { searchId: 1, passphrase, file: there.pick(join(site.folder, 'review')) });
  await expect(solo('openArchive', { passphrase, file: pick('review') })).rejects.toThrow('no second opinion');
});

test('a second package to one reviewer comes back, though it has faces that they judged in the first', async () => {
  const { first, investigator, list, pick, site, searchId, faceId } = await team();
  const there = desk();
  async function send(lead, searchThere) {
    await first('judge', { searchId, faceId: lead.id, ...LEAD });
    await investigator('exportPackage', { searchId, passphrase, file: pick(`package ${searchThere}`) });
    await there.solo('openArchive', { passphrase, file: there.pick(join(site.folder, `package ${searchThere}`)) });
    await there.solo('openReview', { searchId: searchThere });
    for (const { face } of (await there.solo('getReview', { searchId: searchThere })).items)
      await there.solo('judge', {
        searchId: searchThere,
        faceId: face.id,
        ...(face.sha256 === lead.sha256 ? LEAD : NO_LEAD),
      });
    await there.solo('exportReview', {
      searchId: searchThere,
      passphrase,
      file: there.pick(`review ${searchThere}`),
    });
    return investigator('openArchive', {
      passphrase,
      file: pick(join(there.site.folder, `review ${searchThere}`)),
    });
  }
  await first('revealList', { searchId });
  await send((await list()).find(({ face }) => face.id === faceId).face, 1);
  // Of the eight, only three are left that they have not judged, so a line-up of five must repeat some.
  const next = (await list()).find(({ standing }) => !standing).face;
  expect(await send(next, 2)).toMatch(/^5 judgements by .* They had judged [2-4] of these faces before/);
  expect((await investigator('getCandidate', { searchId, faceId: next.id })).standing).toMatchObject({
    outcome: 'potential',
    peerReviewed: true,
  });
});

test('two analysts who both rule a face out, in different words, do not put it in the report', async () => {
  const { first, second, investigator, pick, site, caseId, searchId, faceId } = await team();
  async function pictures() {
    await investigator('writeReport', { caseId, showAllFaces: false, file: pick('report.pdf') });
    return readFileSync(join(site.folder, 'report.pdf'), 'latin1').split('stream\n\xFF\xD8').length - 1;
  }
  for (const [call, outcome] of [
    [first, 'none'],
    [second, 'unsuitable'],
  ]) {
    await call('revealList', { searchId });
    await call('judge', { searchId, faceId, ...NO_LEAD, outcome });
  }
  expect(await pictures()).toBe(1);
  await second('judge', { searchId, faceId, ...LEAD });
  expect(await pictures()).toBe(3);
});

test('a face that peer review has ruled out is not pictured for one dissent', () => {
  const judgements: any = [
    { faceId: 1, outcome: 'potential' },
    { faceId: 1, outcome: 'none' },
  ];
  const pictured = (peerReviewed) =>
    isLead({ face: { id: 1 }, standsOut: true, standing: { outcome: 'none', peerReviewed } } as any, judgements);
  expect([pictured(false), pictured(true)]).toEqual([true, false]);
});

test('a sheet states a rate no finer than the screen does', () => {
  const cells = (falseMatchRate) =>
    rateCells({ ...UNKNOWN, falseMatchRate, chanceHits: 100 * falseMatchRate }, 1 / 56_000);
  expect([cells(1.8e-7), cells(0.25)]).toEqual([
    ['under 1 in 56,000', 'under 0.001'],
    [0.25, 25],
  ]);
});

test('in a sheet, a name that looks like a formula stays text', async () => {
  const { solo, site, pick, searchedCase } = desk();
  const { searchId } = await searchedCase(solo, '=1+1');
  for (const name of ['list.csv', 'list.xlsx']) await solo('exportList', { searchId, file: pick(name) });
  const csv = parse(readFileSync(join(site.folder, 'list.csv')), { bom: true, relax_column_count: true });
  const xlsx = await readSheet(join(site.folder, 'list.xlsx'));
  expect([csv[0][0], csv[2][1], xlsx[0][0], xlsx[2][1]]).toEqual([LEAD_NOTICE, "'=1+1", LEAD_NOTICE, '=1+1']);
  expect([xlsx[3][1], xlsx[4][2]]).toEqual([expect.stringMatching(/id.png$/), expect.stringContaining(RESEARCH_ONLY)]);
  expect(xlsx[7].slice(0, 7)).toEqual([
    1,
    expect.any(Number),
    'not known',
    'not known',
    'no',
    'no',
    'Not judged, not peer reviewed',
  ]);
});

test('a report has every search, judgement and hash, the notice on each page, and no bystander', async () => {
  const { first, second, admin, investigator, review, bring, pick, site, caseId, ids, stills, probe, tokens } =
    await team();
  site.put(
    'crowd.png',
    await draw([{ person: 2 }, { person: 9, x: 300 }], { width: 512, take: 0 })
      .png()
      .toBuffer(),
  );
  await bring(investigator, stills, 'crowd.png', site.put('notes.txt', 'text'));
  const searchId = await investigator('createSearch', { galleryId: stills, probeFaceId: probe.id });
  await investigator('extendSearch', { searchId });
  const [{ face }] = await investigator('listCandidates', { searchId, offset: 0, limit: 1 });
  await site.open().as(tokens.investigator)(addSearch, { galleryId: ids, probeFaceId: face.id, importId: null });
  await investigator('nameSubject', { caseId, faceId: probe.id, name: 'Жук #read("/etc/passwd") *x* \u{13000}' });
  await review(first, { ...LEAD, notes: 'Both ears agree' }, { searchId, faceId: face.id });
  await review(second, NO_LEAD, { searchId, faceId: face.id });
  await first('adjust', {
    searchId,
    faceId: face.id,
    role: 'spot',
    settings: { brightness: 1.5, contrast: 1, rotation: 0, mirrored: true },
  });

  async function report(showAllFaces) {
    await investigator('writeReport', { caseId, showAllFaces, file: pick('report.pdf') });
    const pdf = () => new Uint8Array(readFileSync(join(site.folder, 'report.pdf')));
    const { text: pages } = await extractText(pdf());
    const jpegs = Buffer.from(pdf())
      .toString('latin1')
      .split('stream\n')
      .filter((part) => part.startsWith('\xFF\xD8'));
    const images = await Promise.all(
      jpegs.map((jpeg) => sharp(Buffer.from(jpeg, 'latin1')).raw().toBuffer({ resolveWithObject: true })),
    );
    const { data } = images.find(({ info }) => info.width === 512)!;
    // A drawn face is pure red up to its edge, and a pixelated one is not.
    return { pages, bystanderRed: data[3 * (54 * 512 + 306)] };
  }
  const { pages, bystanderRed } = await report(false);
  const text = pages.join(' ').replaceAll(/\s+/g, ' ');
  for (const part of [
    '3 searches',
    'No faces to compare',
    'Жук #read("/etc/passwd") *x*',
    'not peer reviewed, with a disagreement',
    'Both ears agree',
    'brightness 1.5',
    'notes.txt',
  ])
    expect(text).toContain(part);
  expect(text.replaceAll(' ', '')).toContain(face.sha256);
  expect(pages.filter((page) => !page.includes(LEAD_NOTICE) || !page.includes(RESEARCH_ONLY))).toEqual([]);
  const [head] = /\d+:[\da-f]{64}/.exec(text.replaceAll(' ', ''))!;
  expect(await admin('verifyAudit', { head })).toMatchObject({ fault: null });
  const entries = await admin('listAudit', { offset: 0, limit: 9 });
  expect(entries.find(({ number, hash }) => head === `${number}:${hash}`).action).toBe('report');
  expect(bystanderRed).toBeLessThan(220);
  expect((await report(true)).bystanderRed).toBeGreaterThan(220);
});

test('a list of files that is too long to print is attached whole, as text', async () => {
  const files = Array.from({ length: 2001 }, (_, i) => ({
    file: `=\u{13000}${i}.jpg`,
    sha256: String(i).padStart(64, 'a'),
  }));
  const records: any = [{ search: { probes: [files[7]] }, candidates: [], frames: new Map() }];
  files[7].file = 'id.jpg';
  const { pdf } = await print({ title: 'Case', header: '', footer: '', blocks: fileBlocks(records, files, [], csvOf) });
  const document = await getDocumentProxy(new Uint8Array(pdf));
  const { text } = await extractText(document, { mergePages: true });
  expect([document.numPages, text]).toEqual([
    1,
    expect.stringMatching(/All 2,001 files are listed in files\.csv[^]*id\.jpg/),
  ]);
  const lines = Buffer.from(await document.getAttachmentContent('files.csv'))
    .toString()
    .trim()
    .split('\r\n');
  expect([lines.length, lines.at(-1)]).toEqual([2002, `"'${files[2000].file}","${files[2000].sha256}"`]);
});
