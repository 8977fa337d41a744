// Six seats on one server: one imports, and five search and browse a gallery each.
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pMap from 'p-map';
import type { Client } from '../../app/contract/calls.ts';
import { screenStateOf } from '../../app/domain/models/activity.ts';
import { seeded } from '../../app/domain/shared/random.ts';
import { createCase } from '../../app/services/cases/cases.ts';
import { listGalleries } from '../../app/services/cases/galleries.ts';
import type { Context } from '../../app/services/context.ts';
import { importFiles } from '../../app/services/imports/bring.ts';
import { firstFaceOf } from '../../app/services/imports/probe.ts';
import { grant } from '../../app/services/shared/grants.ts';
import { DATA, scratch } from '../places.ts';
import { addCrowd } from './crowd.ts';
import { prepare, serve } from './server.ts';
import { milliseconds, quantileOf } from './tools.ts';

const GALLERIES = [2000, 8000, 20_000, 50_000, 100_000];
const IMPORTED = 1000;
/** One click in so many starts a search: about every 15 s for each seat, and then about every 3 s. */
const CLICKS_A_SEARCH = [30, 6];
/** Between two clicks of one seat. */
const PAUSE_MS = [200, 800] as const;
const FACES_ON_A_SCREEN = 24;
/** As the window asks for them. */
const PAGE = 50;

export interface Desk {
  caseId: number;
  galleryId: number;
  probeFaceId: number;
  faces: number;
}

/** Real photos of the person sought top the list, so that there is a candidate to open. */
async function addCase(context: Context, faces: number, person: number): Promise<Desk> {
  const { id: caseId } = createCase(context, { name: `${faces} faces` });
  const [ids = 0, galleryId = 0] = listGalleries(context, { caseId }).map(({ id }) => id);
  const photoIn = (folder: string) => ({ paths: [globSync(join(DATA, 'london', folder, '*')).toSorted()[person]!] });
  const importId = await importFiles(context, { galleryId: ids, files: photoIn('neutral_front') });
  const probeFaceId = firstFaceOf(context, { importId })!.id;
  await addCrowd(context, galleryId, probeFaceId, faces);
  await importFiles(context, { galleryId, files: photoIn('smiling_front') });
  return { caseId, galleryId, probeFaceId, faces };
}

/** Clicks until it is stopped. A click is answered when all that the window asks for because of it has come. */
async function work(
  calls: Client,
  desk: Desk,
  signal: AbortSignal,
  waits: Map<string, number[]>,
  clicksASearch: number,
): Promise<void> {
  const { caseId, galleryId, probeFaceId, faces } = desk;
  const { between } = seeded(`seat ${caseId}`);
  const pageBelow = (rows: number) => ({ offset: PAGE * Math.floor(between(0, rows / PAGE)), limit: PAGE });
  const thumbnails = (shown: { id: number }[]) =>
    Promise.all(shown.slice(0, FACES_ON_A_SCREEN).map(({ id }) => calls.picture({ id, view: 'thumbnail' })));
  const list = (filter: object, page = pageBelow(PAGE)) =>
    calls.listCandidates({ searchId, filter: { grouped: true, ...filter }, ...page });
  const showList = async (filter: object, page?: ReturnType<typeof pageBelow>) =>
    thumbnails((await list(filter, page)).slice(0, 8).map(({ face }) => face));
  let searchId = 0;
  /** A search that takes over a second answers before it is scored. */
  async function search(): Promise<void> {
    searchId = await calls.createSearch({ galleryId, probeFaceId });
    while ((await calls.getSearch({ searchId })).unscored > 0) await setTimeout(50);
  }
  await search();
  const [best] = await list({});

  const clicks = {
    'A page of the gallery': async () => thumbnails(await calls.listGalleryFaces({ galleryId, ...pageBelow(faces) })),
    'The same by time': async () =>
      thumbnails(await calls.listGalleryFaces({ galleryId, byTime: true, ...pageBelow(faces) })),
    'A page of the list': () => showList({}, pageBelow(300)),
    'A filter': () =>
      Promise.all([calls.countCandidates({ searchId, filter: { covering: 'mask' } }), showList({ covering: 'mask' })]),
    'A candidate, side by side': () => {
      const faceId = best!.face.id;
      const pictures = [probeFaceId, faceId].map((id) => calls.picture({ id, view: 'region' }));
      return Promise.all([
        calls.viewCandidate({ searchId, faceId }),
        calls.getCandidate({ searchId, faceId }),
        ...pictures,
      ]);
    },
  };

  // A window reads its screen again whenever something that it may see has changed.
  async function follow(): Promise<void> {
    let shown;
    for await (const activity of await calls.watch({}, { signal })) {
      if (screenStateOf(activity, caseId) === shown) continue;
      shown = screenStateOf(activity, caseId);
      const ofCase = [calls.listGalleries, calls.listImports, calls.listSearches].map((call) => call({ caseId }));
      await Promise.all([calls.listCases({}), calls.getSearch({ searchId }), list({}), ...ofCase]);
      await setTimeout(1000);
    }
  }
  const following = follow();
  const kinds = Object.entries(clicks);
  while (!signal.aborted) {
    await setTimeout(between(...PAUSE_MS));
    const [kind, click] =
      between(0, clicksASearch) < 1
        ? (['A new search', () => search().then(() => showList({}))] as const)
        : kinds[Math.floor(between(0, kinds.length))]!;
    const wait = await milliseconds(click);
    waits.set(kind, [...(waits.get(kind) ?? []), wait]);
  }
  await following;
}

export async function fill(workspace: string): Promise<Desk[]> {
  const desks: Desk[] = [];
  await prepare(workspace, async (context) => {
    for (const [person, faces] of GALLERIES.entries()) desks.push(await addCase(context, faces, person));
  });
  return desks;
}

export async function measure(workspace: string, desks: Desk[], clicksASearch: number): Promise<void> {
  await using server = await serve(workspace);
  const importer = await server.seat();
  const done = new AbortController();
  const waits = new Map<string, number[]>();
  const seated = await pMap(
    desks,
    async (desk) => {
      const calls = await server.seat();
      await calls.prepareSearch({ galleryId: desk.galleryId });
      return { desk, calls };
    },
    { concurrency: 1 },
  );
  const working = Promise.all(seated.map(({ calls, desk }) => work(calls, desk, done.signal, waits, clicksASearch)));
  const { id: galleryId } = await importer.openOrCreateGallery({ caseName: 'Import', role: 'spot' });
  const files = grant({ paths: globSync(join(DATA, 'lfw/*/*.jpg')).toSorted().slice(0, IMPORTED) });
  const importing = await milliseconds(() => importer.importFiles({ galleryId, files }));
  done.abort();
  await working;

  const rowOf = (all: number[]) => ({
    Clicks: all.length,
    'Median, ms': Math.round(quantileOf(all)),
    '99 in 100, ms': Math.round(quantileOf(all, 0.99)),
    'Longest, ms': Math.round(quantileOf(all, 1)),
    'Within 200 ms': `${((100 * all.filter((wait) => wait <= 200).length) / all.length).toFixed(1)}%`,
  });
  console.table(
    Object.fromEntries(
      [...waits, ['All', [...waits.values()].flat()] as const].map(([kind, all]) => [kind, rowOf(all)]),
    ),
  );
  console.log(`Meanwhile ${IMPORTED} images were sent and imported in ${(importing / 1000).toFixed(1)} s.`);
}

export async function seats(): Promise<void> {
  for (const clicksASearch of CLICKS_A_SEARCH) {
    const workspace = scratch();
    console.log(`One click in ${clicksASearch} starts a search.`);
    await measure(workspace, await fill(workspace), clicksASearch);
  }
}
