// The work of an investigation at its usual size and at ten times that, through the window and the command line.
import { hash } from 'node:crypto';
import { copyFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { unit } from '../../app/domain/faces/embeddings.ts';
import type { Model } from '../../app/domain/models/models.ts';
import { entryKey } from '../../app/domain/rosters/standing.ts';
import { byKey } from '../../app/domain/shared/keyed.ts';
import { seeded } from '../../app/domain/shared/random.ts';
import { readPeople } from '../../app/formats/datasets/people.ts';
import type { Context } from '../../app/services/context.ts';
import { resolveSettings } from '../../app/services/shared/settings.ts';
import { signatureOf } from '../../app/services/standing/photos.ts';
import { createRoster } from '../../app/services/standing/rosters.ts';
import { openWorkbench } from '../../app/services/workbench.ts';
import { DATA, scratch } from '../places.ts';
import { addCrowd } from './crowd.ts';
import { ID_PHOTO, likeness, milliseconds, openWindow } from './tools.ts';

const SIZES = [
  { entries: 10_000, faces: 10_000, subjects: 20, sightings: 100 },
  { entries: 100_000, faces: 100_000, subjects: 200, sightings: 1000 },
];

/** A week's sheet adds so many real photos, corrects so many names, and removes so many entries. */
const WEEKLY = 100;
/** Half of the footage's faces are of people who come so often each, and the others are strangers to all. */
const SIGHTINGS_A_PERSON = 20;
const STILLS = 200;

/** Moves an embedding towards a person's, until two such faces score about 0.65. */
function makeLike(person: Float32Array, embedding: Float32Array): void {
  embedding.set(unit(embedding.map((value, i) => 0.6 * value + 0.8 * person[i]!)));
}

/** A roster whose entries have synthetic faces, and files that have not changed since. @returns its sheet's rows */
function fillRoster(context: Context, model: Model, like: number, folder: string, entries: number): string[] {
  const { id: rosterId } = createRoster(context, { name: 'Custody' });
  const { between } = seeded('roster');
  return context.write((store, stamp) => {
    const face = { ...store.faces.get(like)!, thumbnail: store.faces.thumbnail(like)! };
    const rows = Array.from({ length: entries }, (_, i) => {
      const file = join(folder, `${i}.jpg`);
      writeFileSync(file, '');
      const sha256 = hash('sha256', file);
      const faceId = store.faces.add(
        store.faces.addDetection({ sha256, bytes: 0, ...face.image, caveat: null, takenAt: null }, model.detector.key),
        face,
      );
      const embedding = unit(
        store.faces.embedding(like, model.towers.id.key)!.map(() => between(-1, 1) + between(-1, 1)),
      );
      store.faces.addEmbedding(faceId, model.towers.id.key, { embedding, condition: face.condition! });
      const entry = { name: `Nominal ${i}`, reference: `C${i}`, fields: { Station: `Station ${i % 10}` } };
      store.rosterEntries.put(rosterId, {
        ...entry,
        key: entryKey(entry),
        photos: [{ faceId, sha256, file, signature: signatureOf(file) }],
      });
      return `${entry.name},${entry.reference},${i}.jpg,${entry.fields.Station}`;
    });
    store.rosters.addVersion(rosterId, { added: entries, changed: 0, removed: 0 }, ['Station'], stamp);
    return rows;
  });
}

async function prepare(
  workspace: string,
  folder: string,
  { entries, faces, sightings }: (typeof SIZES)[number],
): Promise<string[]> {
  likeness(workspace, 'search', ID_PHOTO, STILL, '--case', 'Robbery');
  const workbench = openWorkbench(resolveSettings({ workspace }));
  return workbench
    .run(async (context) => {
      const model = await context.models.model();
      const sought = context.read((store) => store.faces.embedding(1, model.towers.id.key)!);
      let [number, person] = [0, sought];
      await addCrowd(context, 2, 1, faces, (embedding) => {
        // A still has four faces, and nobody is twice in one.
        const [still, place] = [number >> 2, number++ % 4];
        if (place === 0 && still < sightings) makeLike(sought, embedding);
        if (place === 1 && still % SIGHTINGS_A_PERSON === 0) person = embedding.slice();
        if (place === 1) makeLike(person, embedding);
        if (place === 2) makeLike(person.toReversed(), embedding);
      });
      return fillRoster(context, model, 1, folder, entries);
    })
    .finally(() => workbench.close());
}

const STILL = join(DATA, 'london/smiling_front/001_08.jpg');

function folderOf(files: string[]): string {
  const folder = scratch();
  for (const file of files) copyFileSync(file, join(folder, basename(file)));
  return folder;
}

async function timeAll(size: (typeof SIZES)[number], photos: string[]): Promise<Record<string, number>> {
  const [workspace, folder] = [scratch(), scratch()];
  let rows = await prepare(workspace, folder, size);
  const times: Record<string, number> = {};
  const time = async (name: string, work: () => unknown): Promise<void> =>
    void (times[name] = Math.round(await milliseconds(work)));
  const command = (name: string, ...args: string[]): Promise<void> =>
    time(`${name}, command`, () => likeness(workspace, ...args));
  const fresh = photos.values();

  function nextWeek(): string {
    const step = Math.floor(rows.length / WEEKLY);
    const added = fresh.take(WEEKLY).map((photo) => `Newcomer,${basename(photo)},${photo},Station 1`);
    rows = [...rows.flatMap((row, i) => (i % step === 1 ? [] : i % step === 2 ? `Corrected ${row}` : row)), ...added];
    writeFileSync(join(folder, 'sheet.csv'), ['Name,Reference,Photo,Station', ...rows].join('\n'));
    return join(folder, 'sheet.csv');
  }

  const inCase = ['--case', 'Robbery'];
  await command('A week’s sheet', 'roster', nextWeek(), '--standing', 'Custody', '--yes');
  await command('Roster search', 'rank', STILL, ...inCase, '--roster', 'Custody');
  await command('One subject', 'rank', fresh.next().value!, ...inCase);
  await command('All subjects', 'batch', folderOf(fresh.take(size.subjects).toArray()), ...inCase);
  await command('Timeline', 'timeline', String(likeness(workspace, 'rank', ID_PHOTO, ...inCase).search));
  await command('Usage', 'usage', '--from', '2020-01-01');

  const window = await openWindow(workspace);
  const { app, call } = window;
  const inWindow = (name: string, work: () => unknown): Promise<void> => time(`${name}, window`, work);
  const [caseId, galleryId, rosterId, page] = [1, 2, 1, { offset: 0, limit: 50 }];
  await call('prepareSearch', { galleryId });
  const listed = async (searchId: Promise<number>) => call('listCandidates', { searchId: await searchId, ...page });
  for (const name of ['First roster search', 'Roster search'])
    await inWindow(name, () => listed(call('searchRoster', { caseId, rosterId, faceId: 2 })));
  await inWindow('Narrowed roster search', () =>
    listed(call('searchRoster', { caseId, rosterId, faceId: 2, narrowing: { Station: ['Station 3'] } })),
  );
  await inWindow('Finding an entry', () =>
    Promise.all([
      call('countEntries', { rosterId, text: 'c998' }),
      call('findEntries', { rosterId, text: 'c998', ...page }),
    ]),
  );
  const file = await window.pick(nextWeek());
  await inWindow('A week’s sheet, compared', () => call('draftRoster', { rosterName: 'Custody', file }));
  await inWindow('A week’s sheet, accepted', async () =>
    call('acceptRosterDraft', { rosterId, draftOf: (await call('getRosterDraft', { rosterId }))!.createdAt }),
  );
  await inWindow('People', () => call('groupPeople', { caseId }));
  await inWindow('A page of people', () =>
    Promise.all([call('getPeople', { caseId }), call('listPeople', { caseId, ...page })]),
  );
  const files = await window.pick(folderOf(fresh.take(20).toArray()));
  await inWindow('20 more stills, with their people and the searches so far', () =>
    call('importFiles', { galleryId, files }),
  );
  await inWindow('A sighting in the footage', () => listed(call('searchFootage', { galleryId, faceId: 2 })));
  await inWindow('One subject', () => listed(call('createSearch', { galleryId, probeFaceId: 1 })));
  await inWindow('All subjects', async () =>
    call('getBatch', { batchId: await call('searchBatch', { galleryId, subjectsIn: 1 }) }),
  );
  await inWindow('Timeline', () => call('getTimeline', { searchId: 1 }));
  await app.close();
  await command('Listing the people', 'people', ...inCase);
  return times;
}

export async function investigation(): Promise<void> {
  const photos = (await readPeople(join(DATA, 'lfw'), 'test')).map(({ images }) => images[0]!);
  const columns: Record<string, number>[] = [];
  for (const size of SIZES) columns.push(await timeAll(size, photos));
  console.log(SIZES);
  console.table(byKey(Object.keys(columns[0]!), (name) => columns.map((times) => times[name])));

  const stills = folderOf(photos.slice(-STILLS));
  const one = await milliseconds(() => likeness(scratch(), 'search', photos[0]!, stills));
  const subjects = folderOf(photos.slice(0, SIZES[0]!.subjects));
  const all = await milliseconds(() => likeness(scratch(), 'batch', subjects, stills));
  console.log(`From ${STILLS} new stills: one subject ${one} ms, ${SIZES[0]!.subjects} subjects ${all} ms.`);
}
