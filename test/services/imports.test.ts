import { hash } from 'node:crypto';
import { globSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { chooseFace, listFacesBeside } from '../../app/services/cases/faces.ts';
import { listGalleryFaces } from '../../app/services/cases/galleries.ts';
import { createImport } from '../../app/services/imports/create.ts';
import { listImports } from '../../app/services/imports/receipts.ts';
import { cancelImport, runImport } from '../../app/services/imports/run.ts';
import { draw, photoOf, photoOfTwo } from '../support/drawn.ts';
import { openCase, runWatched, statuses } from '../support/imports.ts';
import { pdfOf } from '../support/media.ts';
import { desk, NO_LEAD } from '../support/team.ts';

const ALL = { offset: 0, limit: 500 };
const POSIX = process.platform !== 'win32';

function setUp(site?, name?) {
  const opened = openCase(site, name);
  const bring = async (paths, galleryId?, images?) => statuses(await opened.bring(paths, { galleryId, images }));
  return { ...opened, bring, tasks: opened.run(({ engine }) => vi.spyOn(engine, 'run')) };
}

test('the same bytes are embedded once, and a changed file under the same name again', async () => {
  const { site, run, stills, tasks, bring } = setUp();
  const first = site.put('a.png', await photoOf(1));
  const copy = site.put('b.png', await photoOf(1));
  expect(await bring([first, copy, first])).toEqual(['a.png ok', 'b.png duplicate']);
  expect(await bring([first])).toEqual(['a.png duplicate']);
  expect(tasks).toHaveBeenCalledTimes(1);

  expect(await bring([site.put('a.png', await photoOf(2))])).toEqual(['a.png ok']);
  expect(tasks).toHaveBeenCalledTimes(2);
  expect(run(listGalleryFaces, { galleryId: stills, ...ALL })).toHaveLength(2);

  rmSync(join(site.workspace, 'originals'), { recursive: true });
  const other = setUp(site, 'Another case');
  expect(await other.bring([copy])).toEqual(['b.png ok']);
  expect(other.tasks).not.toHaveBeenCalled();
  expect(globSync('originals/*/*', { cwd: site.workspace })).toHaveLength(1);
});

test('originals, pasted ones too, are kept byte for byte under their SHA-256, for their owner alone', async () => {
  const { site, stills, bring } = setUp();
  const bytes = await photoOf(1);
  expect(await bring([], stills, [{ name: '../pasted.png', bytes }])).toEqual(['pasted.png ok']);
  const sha256 = hash('sha256', bytes);
  expect(readFileSync(join(site.workspace, 'originals', sha256.slice(0, 2), sha256))).toEqual(bytes);
  expect(readdirSync(join(site.workspace, 'inbox'))).toEqual([]);
  const open = globSync('**', { cwd: site.workspace }).filter(
    (name) => POSIX && statSync(join(site.workspace, name)).mode & 0o077,
  );
  expect(open).toEqual([]);
});

test.runIf(POSIX)('a messy folder gives one receipt a file, and the workspace inside it none', async () => {
  const { site, bring } = setUp();
  site.put('in/Überwachung 監視/10.PNG', await photoOf(1));
  site.put('in/Überwachung 監視/9 no extension', await photoOf(2));
  site.put('in/Thumbs.db', 'litter');
  truncateSync(site.put('in/huge.jpg', ''), 251e6);
  symlinkSync(site.folder, join(site.folder, 'in/loop'));
  symlinkSync('nowhere', join(site.folder, 'in/broken.jpg'));
  symlinkSync('/dev/null', join(site.folder, 'in/device.jpg'));
  expect(await bring([site.folder, join(site.folder, 'missing.jpg')])).toEqual([
    'broken.jpg unreadable',
    'device.jpg refused',
    'huge.jpg refused',
    'Thumbs.db unreadable',
    '9 no extension ok',
    '10.PNG ok',
    'missing.jpg unreadable',
  ]);
});

test('a cancelled import resumes in another workbench, where a file that vanished meanwhile gets its receipt', async () => {
  const { site, run, caseId, stills } = setUp();
  for (let person = 0; person < 200; person++) site.put(`in/${person}.png`, await photoOf(person));
  const id = await run(createImport, stills, { paths: [join(site.folder, 'in')] });
  await expect(runWatched(run, id, (done) => done > 0 && run(cancelImport, { importId: id }))).rejects.toThrow(
    'cancelled',
  );
  const [stopped] = run(listImports, { caseId });
  expect(stopped).toMatchObject({ state: 'stopped', files: 200 });
  expect(globSync('originals/*/*', { cwd: site.workspace })).toHaveLength(stopped.done);

  rmSync(join(site.folder, 'in/199.png'));
  const resumed = site.open().run(runImport, { importId: id });
  await expect(run(runImport, { importId: id })).rejects.toThrow('already running');
  await resumed;
  expect(run(listImports, { caseId })).toMatchObject([{ state: 'done', counts: { ok: 199, unreadable: 1 } }]);
});

test("an ID photo stands by its main face until the user picks, and the pick outlasts the file's return", async () => {
  const { site, run, caseId, ids, bring } = setUp();
  const photo = site.put('two.png', await photoOfTwo(1, 2));
  await bring([photo], ids);
  const [main] = run(listGalleryFaces, { galleryId: ids, ...ALL });
  const [left, right] = run(listFacesBeside, { faceId: main.id });
  expect(main).toMatchObject({ id: right.id, undecided: true });

  run(chooseFace, { caseId, insteadOf: main.id, faceId: left.id });
  await bring([photo], ids);
  expect(run(listGalleryFaces, { galleryId: ids, ...ALL })).toMatchObject([{ id: left.id, undecided: false }]);
});

test('an undone import leaves its gallery and searches, says so, and comes back by a retry, unless it is in a review', async () => {
  const { site, solo, searchedCase, bring } = desk();
  const { stills, importId, searchId, list, faceId } = await searchedCase(solo);
  site.put('wrong/new.png', await photoOf(20));
  site.put('wrong/copy.png', await photoOf(0, 1));
  const wrong = await bring(solo, stills, 'wrong');
  expect(await list()).toHaveLength(9);

  await solo('undoImport', { importId: wrong });
  expect(await solo('getSearch', { searchId })).toMatchObject({ faces: 8, unscored: 0, leftOut: { undone: 2 } });
  expect((await list()).flatMap(({ face }) => face.origins)).toHaveLength(8);
  await solo('retryImport', { importId: wrong });
  expect(await solo('getSearch', { searchId })).toMatchObject({ faces: 9, leftOut: { undone: 0 } });

  await solo('judge', { searchId, faceId, ...NO_LEAD });
  await expect(solo('undoImport', { importId })).rejects.toThrow('in a review');
});

test('a bad first page loses no other, and a file that was whole does not hide a later one of its name', async () => {
  const { site, run, stills, bring, faces } = openCase();
  const jpeg = await draw([{ person: 1 }])
    .jpeg()
    .toBuffer();
  expect(
    await bring([site.put('scan', await pdfOf([jpeg, jpeg], { claim: 50_000 })), site.put('IMG_0001.JPG', jpeg)]),
  ).toMatchObject([
    { status: 'ok', faces: 1, reason: expect.stringMatching(/^Page 1: It has 50000/) },
    { status: 'ok' },
  ]);
  expect(faces()[0].page).toBe(2);
  await bring([site.put('IMG_0001.JPG', jpeg.subarray(0, 40))]);
  expect(run(({ read }) => read((store) => store.imports.countLeftOut(stills, null)))).toMatchObject({
    unread: 1,
    partly: 1,
  });
});

test('a face in a fax is kept on the stretched picture, and the file keeps its own size', async () => {
  const { site, run, stills, bring } = setUp();
  const { width, height } = await sharp(await photoOf(1)).metadata();
  const fax = sharp(await photoOf(1)).resize(width, height / 2, { fit: 'fill' });
  await bring([site.put('fax.tif', await fax.tiff({ xres: 8, yres: 4, compression: 'lzw' }).toBuffer())]);
  const [face] = run(listGalleryFaces, { galleryId: stills, ...ALL });
  const picture = await run(({ originals }) => originals.read(face.picture));
  expect([face.image, await sharp(picture).metadata()]).toMatchObject([
    { width, height },
    { width, height },
  ]);
  expect(run(({ read }) => read((store) => store.faces.originalOf(face.detectionId)))).toMatchObject({
    width,
    height: height / 2,
  });
});
