import { hash, randomBytes } from 'node:crypto';
import { globSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { claimArchive } from '../../app/formats/archive/write.ts';
import { photoOf } from '../support/drawn.ts';
import { zipOf } from '../support/media.ts';
import { ALL, desk, PASSWORD } from '../support/team.ts';
import { traces } from '../support/traces.ts';
import { lineTo, scriptAt, seatAt, unit } from '../support/unit.ts';

const leftOver = ({ workspace }) => globSync('{inbox,seat-uploads,staging}/*', { cwd: workspace });

async function stillsOf(call, name) {
  const { id: caseId } = await call('createCase', { name });
  const [ids, galleryId] = (await call('listGalleries', { caseId })).map(({ id }) => id);
  return { caseId, ids, galleryId };
}

test('a seat’s search has the scores and the receipts of a local one, and leaves no copy behind', async () => {
  const { site, pick, investigator } = await unit();
  for (let person = 0; person < 5; person++) site.put(`in/stills/${person}.png`, await photoOf(person, 1));
  site.put('in/stills/copy.png', await photoOf(2, 1));
  site.put('in/stills/empty.jpg', '');
  site.put('in/stills/notes ü $&.txt', 'No picture');
  site.put(
    'in/stills/more.zip',
    await zipOf({ 'a.png': await photoOf(6, 1), 'b.zip': await zipOf({ 'c.png': await photoOf(7, 1) }) }),
  );
  site.put('in/id.png', await photoOf(2));
  const search = (call) =>
    call('searchFiles', {
      photo: pick('in/id.png'),
      stills: pick('in/stills', 'in/gone.png'),
      caseName: 'Case',
      top: 100,
    });

  const [there, here] = [await search(investigator), await search(desk().solo)];
  expect(there.candidates).toHaveLength(8);
  expect(there.candidates).toEqual(here.candidates);
  expect(there.receipts).toEqual(here.receipts);
  expect(leftOver(site)).toEqual([]);

  const compare = (call) => call('compare', { ids: pick('in/id.png'), spots: pick('in/stills') });
  const [compared, local] = [await compare(investigator), await compare(desk().solo)];
  expect(compared).toEqual({ ...local, pairs: [...local.pairs] });
});

test('a file is sent once within a case, and another case’s holding it saves nothing', async () => {
  const { site, pick, server, tokens, outsider } = await unit();
  const line = await lineTo(server);
  const investigator = seatAt(line, tokens.investigator);
  const bytes = Buffer.concat([await photoOf(1), randomBytes(1e6)]);
  site.put('still.png', bytes);
  const [first, second] = [await stillsOf(investigator, 'First'), await stillsOf(investigator, 'Second')];
  async function megabytesFor({ galleryId }) {
    const before = line.counts.up;
    const importId = await investigator('importFiles', { galleryId, files: pick('still.png') });
    return [
      Math.round((line.counts.up - before) / 1e6),
      (await investigator('listAllReceipts', { importId }))[0].status,
    ];
  }
  expect([await megabytesFor(first), await megabytesFor(first), await megabytesFor(second)]).toEqual([
    [1, 'ok'],
    [0, 'duplicate'],
    [1, 'ok'],
  ]);

  // Somebody who knows only its SHA-256 is asked for it like any other, and cannot have it.
  const { call } = scriptAt(server);
  const files = [{ name: 'x.png', bytes: bytes.length, sha256: hash('sha256', bytes) }];
  const { galleryId } = await stillsOf(outsider, 'Outside');
  for (const destination of [{ galleryId }, { caseName: 'First' }, { caseName: 'None' }]) {
    const { handle, wanted } = await call(tokens.outsider, 'offerFiles', { files, ...destination });
    expect(wanted).toHaveLength(1);
    await expect(call(tokens.outsider, 'importFiles', { galleryId, files: handle })).rejects.toThrow(
      'does not have x.png',
    );
  }
  await expect(call(tokens.outsider, 'offerFiles', { files, galleryId: first.galleryId })).rejects.toThrow(
    'not a member',
  );
  const third = await stillsOf(investigator, 'Third');
  const offer = () => call(tokens.investigator, 'offerFiles', { files, galleryId: first.galleryId });
  await expect(
    call(tokens.investigator, 'importFiles', { galleryId: third.galleryId, files: (await offer()).handle }),
  ).rejects.toThrow('does not have');
  await expect(call(tokens.outsider, 'importFiles', { galleryId, files: (await offer()).handle })).rejects.toThrow(
    'no such transfer',
  );
});

test('a path that a seat names is never read on the server, in a listing, a sheet or a retry', async () => {
  const { site, server, tokens, investigator, admin } = await unit();
  const { call } = scriptAt(server);
  const own = site.put('on the server.png', await photoOf(1));
  const { ids, galleryId } = await stillsOf(investigator, 'Case');
  const offer = async (token, listing) =>
    (await call(token, 'offerFiles', { files: [], paths: [own], listing })).handle;
  const imports = [
    await call(tokens.investigator, 'importFiles', { galleryId, files: await offer(tokens.investigator, [own]) }),
    await call(tokens.investigator, 'importRoster', {
      galleryId: ids,
      file: await offer(tokens.investigator, [
        { row: 2, file: own, subject: 'A' },
        { row: 3, file: own, inside: { entry: own, chain: [] }, subject: 'B' },
      ]),
    }),
  ];
  for (const importId of imports) {
    expect(await call(tokens.investigator, 'retryImport', { importId })).toBe(0);
    expect((await investigator('getImport', { importId })).counts).toEqual({ unreadable: importId });
  }
  const people = { people: [[own, own]], pairs: [], problems: [] };
  await expect(call(tokens.admin, 'addPairs', { source: await offer(tokens.admin, people) })).rejects.toThrow(
    'not sent',
  );
  await expect(call(tokens.investigator, 'importFiles', { galleryId, files: own })).rejects.toThrow('not valid');
  await expect(call(tokens.admin, 'promote', { name: site.folder, force: true })).rejects.toThrow('not valid');
  expect((await admin('verifyOriginals')).files).toBe(0);
});

test('a roster, pasted images, a retry and an undo work from a seat', async () => {
  const { site, api, pick, investigator } = await unit();
  const { caseId, ids, galleryId } = await stillsOf(investigator, 'Case');
  site.put('r/Photos/a.png', await photoOf(1));
  site.put('r/roster.csv', 'name,photo\nA,photos\\A.PNG\nB,Photos/b.png\nC,\n');
  const importId = await investigator('importRoster', { galleryId: ids, file: pick('r/roster.csv') });
  const receipts = async () =>
    (await investigator('listAllReceipts', { importId })).map(
      ({ status, reason }) => `${status} ${reason?.slice(0, 22) ?? ''}`,
    );
  expect(await receipts()).toEqual(['ok ', 'unreadable Row 3: There is no suc', 'refused Row 4: It names no pho']);
  site.put('r/Photos/b.png', await photoOf(2));
  expect(await investigator('retryImport', { importId })).toBe(1);
  expect((await investigator('listSubjects', { caseId })).map(({ name }) => name)).toEqual(['A', 'B']);

  rmSync(join(site.folder, 'r'), { recursive: true });
  await investigator('undoImport', { importId });
  await investigator('retryImport', { importId });
  expect(await investigator('listGalleryFaces', { galleryId: ids, ...ALL })).toHaveLength(2);

  const images = [
    { name: 'image.png', bytes: await photoOf(3) },
    { name: 'image.png', bytes: await photoOf(4) },
  ];
  await investigator('importFiles', { galleryId, files: api.select({ paths: [], images }) });
  expect(await investigator('listGalleryFaces', { galleryId, ...ALL })).toHaveLength(2);
  expect(leftOver(site)).toEqual([]);
});

test('exports are downloaded, replace only their own kind, and name the seat’s paths', async () => {
  const { site, pick, searchedCase, investigator, admin, server, tokens } = await unit();
  const { caseId, searchId } = await searchedCase(investigator);
  const at = (name) => join(site.folder, name);
  await investigator('exportList', { searchId, file: pick('out/list.csv') });
  await investigator('exportList', { searchId, file: pick('out/list.csv'), top: 1 });
  expect(readFileSync(at('out/list.csv'), 'utf8').match(/Case still/g)).toHaveLength(1);
  site.put('out/mine.pdf', 'My own');
  await expect(investigator('writeReport', { caseId, file: pick('out/mine.pdf') })).rejects.toThrow(
    `${at('out/mine.pdf')} exists`,
  );

  // Each download is cut twice on its way.
  const line = await lineTo(server, ({ down, cuts }) => cuts < 2 && down > 15_000 * (cuts + 1));
  await seatAt(line, tokens.investigator)('exportCase', { caseId, file: pick('out/case'), passphrase: PASSWORD });
  expect(line.counts.cuts).toBe(2);
  await expect(investigator('openArchive', { file: pick('out/case'), passphrase: 'wrong' })).rejects.toThrow(
    `${at('out/case')} was refused`,
  );
  expect(await investigator('openArchive', { file: pick('out/case'), passphrase: PASSWORD })).toContain('Case (2)');

  const sealed = { file: pick('out/backup'), passphrase: PASSWORD };
  await admin('backUp', sealed);
  await admin('erase', { target: await admin('targetNamed', { caseId, file: pick('Case/Case id.png') }) });
  await investigator('createCase', { name: 'Later' });
  sealed.file = pick('out/backup');
  expect((await admin('planRestore', sealed)).lost.cases).toEqual(['Later']);
  expect(await admin('restore', sealed)).toMatchObject({ cases: 2, erasedAgain: 1 });
  expect(leftOver(site)).toEqual([]);
});

test('an upload outlasts an idle lock, but neither a disabled account nor an erasure', async () => {
  const { site, server, tokens, admin, investigator } = await unit();
  const { call, request } = scriptAt(server);
  const { caseId, galleryId } = await stillsOf(investigator, 'Case');
  const bytes = Buffer.from(await photoOf(1));
  const sha256 = hash('sha256', bytes);
  const offer = (token) => call(token, 'offerFiles', { files: [{ name: 'C:\\a.png', bytes: bytes.length, sha256 }] });
  const put = (token, { handle }, body, offset = 0) =>
    request(`/api/uploads/${handle}/${sha256}?offset=${offset}`, token, { method: 'PUT', body });

  const first = await offer(tokens.outsider);
  await expect(put(tokens.outsider, first, Buffer.concat([bytes, bytes]))).rejects.toThrow('at most');
  await expect(put(tokens.outsider, first, bytes.toReversed())).rejects.toThrow('does not have the SHA-256');
  await put(tokens.outsider, first, bytes.subarray(0, 500));
  expect((await offer(tokens.outsider)).wanted[0].offset).toBe(500);
  expect((await offer(tokens.investigator)).wanted[0].offset).toBe(0);
  await admin('changeAccount', { name: 'outsider', disabled: true });
  await expect(put(tokens.outsider, first, bytes.subarray(500), 500)).rejects.toThrow('Sign in first');
  await admin('erase', { target: { kind: 'case', caseId: (await stillsOf(investigator, 'Other')).caseId } });
  expect(traces(site, { part: bytes.subarray(0, 500) })).toEqual([]);

  const second = await offer(tokens.investigator);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 });
  onTestFinished(() => void vi.useRealTimers());
  await put(tokens.investigator, second, bytes);
  await call(tokens.investigator, 'importFiles', { galleryId, files: second.handle });
  await expect(investigator('listImports', { caseId })).rejects.toThrow('Sign in first');
  const again = seatAt(server, await call(undefined, 'signIn', { name: 'investigator', password: PASSWORD }));
  expect(await again('listAllReceipts', { importId: 1 })).toMatchObject([{ file: 'C:\\a.png', status: 'ok' }]);
});

test('a case file cannot claim another case’s original by its SHA-256', async () => {
  const { site, pick, searchedCase, investigator, outsider } = await unit();
  const { face } = await searchedCase(investigator);
  const path = join(site.folder, 'claim');
  await (
    await claimArchive({ path, passphrase: PASSWORD }, 'case')
  ).write([
    { name: 'tables/cases/0.json', json: [{ id: 1, name: 'Mine', created_at: '', created_by: 'outsider' }] },
    { name: 'tables/case_files/0.json', json: [{ case_id: 1, sha256: face.sha256, file: 'x' }] },
  ]);
  await expect(outsider('openArchive', { file: pick(path), passphrase: PASSWORD })).rejects.toThrow('one whole case');
  await expect(outsider('picture', { id: face.id, view: 'thumbnail' })).rejects.toThrow('not a member');
});

test('a drop can be stopped while its file is still being read', async () => {
  const { site, pick, investigator } = await unit();
  const { caseId, galleryId } = await stillsOf(investigator, 'Case');
  truncateSync(site.put('long.mp4', ''), 50e9);
  const dropped = investigator('importFiles', { galleryId, files: pick('long.mp4') }).catch((error) => error);
  for await (const { jobs } of await investigator('watch')) {
    if (jobs[0]?.progress?.stage !== 'Megabytes read') continue;
    await investigator('cancelJob', { jobId: jobs[0].id });
    break;
  }
  expect(await dropped).toMatchObject({ code: 'CANCELLED' });
  expect([await investigator('listImports', { caseId }), leftOver(site)]).toEqual([[], []]);
});
