// A gallery of a million synthetic faces: the top 100 beside FAISS, a whole search, and the window.
import { execFileSync } from 'node:child_process';
import { closeSync, globSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { contenders, floorFor } from '../../app/domain/search/codes.ts';
import { pooled } from '../../app/domain/statistics/baselines.ts';
import type { Context } from '../../app/services/context.ts';
import { embedFiles } from '../../app/services/models/embed-files.ts';
import { estimated, rescored } from '../../app/services/search/large.ts';
import { resolveSettings } from '../../app/services/shared/settings.ts';
import { openWorkbench } from '../../app/services/workbench.ts';
import { pythonWith } from '../peers/install.ts';
import { DATA, scratch } from '../places.ts';
import { addCrowd } from './crowd.ts';
import { ID_PHOTO, likeness, milliseconds, openWindow, quantileOf } from './tools.ts';

const FACES = 1_000_000;
/** In a new workspace. */
const STILLS = 2;
const PROBE = 1;

async function besideFaiss(context: Context): Promise<object> {
  const faces = join(scratch(), 'faces');
  const probeFile = join(scratch(), 'probes');
  const file = openSync(faces, 'w');
  await addCrowd(context, STILLS, PROBE, FACES, (embedding) => writeSync(file, embedding));
  closeSync(file);

  const model = await context.models.model();
  const photos = globSync(join(DATA, 'london/neutral_front/0[0-3]*'));
  const probes = (await embedFiles(context, model, { id: photos, spot: [] }, { pick: 'main' })).id.map(
    (each) => each.embedding!,
  );
  writeFileSync(probeFile, pooled(probes));
  const peer = [join(import.meta.dirname, '../peers/top_100.py'), faces, probeFile, String(probes[0]!.length)];
  const faiss: { milliseconds: number; tops: number[][] } = JSON.parse(
    execFileSync(pythonWith('faiss', ['faiss-cpu']), peer, { encoding: 'utf8' }),
  );

  const tower: string = model.towers.spot.key;
  const times: number[] = [];
  const encoding = await milliseconds(() => context.codes.of(context, STILLS, tower));
  let same = 0;
  for (const [i, probe] of probes.entries()) {
    let top: number[] = [];
    const search = async (): Promise<void> => {
      using estimates = await estimated(await context.codes.of(context, STILLS, tower), Infinity, probe);
      const floor = floorFor(estimates, 100);
      top = (await rescored(context, contenders(estimates, floor), { tower, probe, floor }))
        .slice(0, 100)
        .map(({ position }) => position);
    };
    times.push(await milliseconds(search));
    same += Number(new Set(top).isSubsetOf(new Set(faiss.tops[i])));
  }
  return {
    'Making the codes, once, ms': encoding,
    'Top 100, ms': quantileOf(times),
    'FAISS, ms': Number(faiss.milliseconds.toFixed(1)),
    'Against FAISS': `${(faiss.milliseconds / quantileOf(times)).toFixed(2)}×`,
    'The same top 100': `${same} of ${probes.length}`,
  };
}

/** Scrolls a list by a row a frame, and gives the time that 95% of frames stay under. */
const SCROLLING = `(async (list, times = []) => {
  for (let last = await new Promise(requestAnimationFrame); times.length < 300; list.scrollTop += 116)
    times.push(-last + (last = await new Promise(requestAnimationFrame)));
  return Math.round(times.sort((p, q) => p - q)[285]);
})`;

const SEARCHING = `(async (start = performance.now()) => {
  const { value: searchId } = await likeness.call('createSearch', { galleryId: ${STILLS}, probeFaceId: ${PROBE} });
  
  const { value } = await likeness.call('listCandidates', { searchId, filter: { grouped: true }, offset: 0, limit: 100 });
  if (value.length < 100) throw new Error('The search listed too little.');
  return Math.round(performance.now() - start);
})()`;

const LIST_DRAWN = `(async () => {
  while (!document.querySelector('#candidate-0')) await new Promise(requestAnimationFrame);
})()`;

export async function inWindow(workspace: string): Promise<object> {
  const start = performance.now();
  const window = await openWindow(workspace);
  const { page, call } = window;
  await page.getByText('Unfiled').click();
  await page.getByLabel('Faces in Stills').getByRole('button').first().waitFor();
  const opening = Math.round(performance.now() - start);
  const grid = await page.evaluate(`${SCROLLING}(document.querySelector('[aria-label="Faces in Stills"]'))`);

  const answers: number[] = [];
  const clicks: number[] = [];
  for (let run = 0; run < 10; run++) answers.push(await page.evaluate(SEARCHING));
  for (let run = 0; run < 3; run++) {
    await page.getByRole('button', { name: 'New search' }).click();
    const photo = page.getByLabel('Faces in ID photos').getByRole('button').first();
    await photo.hover();
    clicks.push(await milliseconds(() => Promise.all([page.mouse.down(), page.mouse.up(), page.evaluate(LIST_DRAWN)])));
  }
  const list = await page.evaluate(`${SCROLLING}(document.querySelector('[aria-label=Candidates]'))`);
  const filter = await milliseconds(() => call('countCandidates', { searchId: 1, filter: { camera: 'Camera 3' } }));
  const deeper = await milliseconds(() => call('listMore', { searchId: 1, rows: 100_000 }));
  const byTime = await milliseconds(() =>
    call('listGalleryFaces', { galleryId: STILLS, byTime: true, offset: 0, limit: 100 }),
  );
  const megabytes = await window.megabytes();
  await window.app.close();
  return {
    'From launch to the gallery, ms': opening,
    'First search, ms': answers[0],
    'Later searches, ms': quantileOf(answers.slice(1)),
    'From a click to the list drawn, ms': quantileOf(clicks),
    'A frame of the scrolling gallery, ms': grid,
    'A frame of the scrolling list, ms': list,
    'A filter by camera, ms': filter,
    'Listing 100,000 rows, ms': deeper,
    'First ordering by time, ms': byTime,
    'Memory, MB': megabytes,
  };
}

export async function million(): Promise<void> {
  const workspace = scratch();
  likeness(workspace, 'import', '--as', 'id', ID_PHOTO);
  const workbench = openWorkbench(resolveSettings({ workspace }));
  console.table(await workbench.run(besideFaiss).finally(() => workbench.close()));
  console.table({
    ...(await inWindow(workspace)),
    '"likeness rank", ms': await milliseconds(() => likeness(workspace, 'rank', ID_PHOTO)),
  });
  likeness(workspace, 'import', ID_PHOTO.replace('neutral_front', 'smiling_front').replace('_03', '_08'));
  const { faces, standingOut, candidates } = likeness(workspace, 'rank', ID_PHOTO, '--top', '1');
  console.log(`With the person added, ${standingOut} of ${faces} stand out. The first:`, candidates[0]);
}
