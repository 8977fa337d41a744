// A gallery of three million synthetic faces, searched from a seat.
import { readFileSync } from 'node:fs';
import { grant } from '../../app/services/shared/grants.ts';
import { scratch } from '../places.ts';
import { addCrowd } from './crowd.ts';
import { prepare, serve } from './server.ts';
import { ID_PHOTO, likeness, milliseconds, quantileOf } from './tools.ts';

const FACES = 3_000_000;
/** In a new workspace. */
const [STILLS, PROBE] = [2, 1];
const PAGE = { offset: 0, limit: 100 };

export async function fill(workspace: string): Promise<void> {
  likeness(workspace, 'import', '--as', 'id', ID_PHOTO);
  await prepare(workspace, async (context) => {
    await addCrowd(context, STILLS, PROBE, FACES);
    await context.codes.of(context, STILLS, (await context.models.model()).towers.spot.key);
  });
}

export async function measure(workspace: string): Promise<object> {
  await using server = await serve(workspace);
  const calls = await server.seat();
  const search = () =>
    milliseconds(async () => {
      const searchId = await calls.createSearch({ galleryId: STILLS, probeFaceId: PROBE });
      while ((await calls.listCandidates({ searchId, filter: { grouped: true }, ...PAGE })).length < PAGE.limit);
    });
  const opening = await milliseconds(() => calls.prepareSearch({ galleryId: STILLS }));
  const searches: number[] = [];
  for (let run = 0; run < 11; run++) searches.push(await search());

  const files = grant({ paths: [ID_PHOTO.replace('001_03', '002_03')] });
  const importId = await calls.importFiles({ galleryId: STILLS, files });
  const removal = await milliseconds(() => calls.undoImport({ importId }));
  const afterRemoval = await search();
  return {
    'Opening the case, which reads the codes, ms': opening,
    'The first search, to its first page, ms': searches[0],
    'Later ones: median, ms': quantileOf(searches.slice(1)),
    'Later ones: longest, ms': quantileOf(searches.slice(1), 1),
    'Taking one face out, ms': removal,
    'The next search, ms': afterRemoval,
    'The first ordering by time, ms': await milliseconds(() =>
      calls.listGalleryFaces({ galleryId: STILLS, byTime: true, ...PAGE }),
    ),
    "The server's peak memory, MB": Math.round(
      Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))![1]) / 1000,
    ),
  };
}

export async function threeMillion(): Promise<void> {
  const workspace = scratch();
  await fill(workspace);
  console.table(await measure(workspace));
}
