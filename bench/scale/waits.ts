// How long a click waits while the database is busy with a case of 100,000 listed faces.
import { setTimeout } from 'node:timers/promises';
import { resolveSettings } from '../../app/services/shared/settings.ts';
import { openWorkbench } from '../../app/services/workbench.ts';
import { scratch } from '../places.ts';
import { addCrowd } from './crowd.ts';
import { ID_PHOTO, likeness, milliseconds, openWindow, quantileOf } from './tools.ts';

const FACES = 100_000;
/** In a new workspace: the large case's stills and ID photo, and the other case's ID photos. */
const STILLS = 2;
const PROBE = 1;
const OTHER_GALLERY = 3;

const FILTER = { camera: 'Camera 3', recordedFrom: '2000-01-01', sharp: true };

export async function waits(): Promise<void> {
  const workspace = scratch();
  for (const name of ['Large', 'Other']) likeness(workspace, 'import', '--as', 'id', '--case', name, ID_PHOTO);
  const workbench = openWorkbench(resolveSettings({ workspace }));
  await workbench.run(addCrowd, STILLS, PROBE, FACES).finally(() => workbench.close());
  const window = await openWindow(workspace);
  const { call } = window;
  const searchId = await call('createSearch', { galleryId: STILLS, probeFaceId: PROBE });
  await call('extendSearch', { searchId });

  /** Repeats a click for as long as some work takes. */
  async function during(work: Promise<unknown>, click: () => Promise<number>): Promise<number[]> {
    const ended = work.then(() => true);
    const times: number[] = [];
    while (!(await Promise.race([ended, setTimeout(25)]))) times.push(await click());
    return times;
  }
  const reading = () => window.clickWait(OTHER_GALLERY);
  const saving = () => milliseconds(() => call('renameGallery', { galleryId: OTHER_GALLERY, name: 'Renamed' }));
  const works = {
    'Listing 100,000 rows': () => call('listMore', { searchId, rows: FACES }),
    'A filter on them': () =>
      Promise.all([
        call('countCandidates', { searchId, filter: FILTER }),
        call('listCandidates', { searchId, filter: FILTER, offset: 0, limit: 100 }),
      ]),
    'Erasing the case': () => call('erase', { target: { kind: 'case', caseId: 1 } }),
  };
  const table: Record<string, object> = {};
  for (const [name, begin] of Object.entries(works)) {
    const began = performance.now();
    const work = begin();
    const [read, saved] = await Promise.all([during(work, reading), during(work, saving)]);
    const figures = (times: number[]): string =>
      [0.5, 1].map((share) => Math.round(quantileOf(times, share))).join(', ');
    table[name] = {
      Takes: Math.round(performance.now() - began),
      'A click that reads': figures(read),
      'A click that saves': figures(saved),
    };
  }
  await window.app.close();
  console.log('In milliseconds; for clicks, the median and the longest:');
  console.table(table);
}
