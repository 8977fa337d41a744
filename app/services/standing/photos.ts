// A standing roster's photos, from their files to the faces that its entries are searched by.
import { setImmediate } from 'node:timers/promises';
import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pMapIterable } from 'p-map';
import type { Face } from '../../domain/cases/records.ts';
import { mainFace } from '../../domain/faces/faces.ts';
import { repairsNote } from '../../domain/faces/repairs.ts';
import type { Source } from '../../domain/imports/imports.ts';
import type { RosterPhoto } from '../../domain/rosters/standing.ts';
import { formatOf, type Format } from '../../domain/shared/file-kinds.ts';
import { fullName } from '../../domain/shared/origin.ts';
import { atRow, isRejection, receiptFor, type Receipt, type Rejection } from '../../domain/shared/receipts.ts';
import { sentences } from '../../domain/shared/wording.ts';
import { isTaskFailure } from '../../engine/pool.ts';
import { ZipFiles } from '../../formats/zip.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context } from '../context.ts';
import { NOT_BESIDE_ROSTER, readPicture } from '../imports/classify-file.ts';
import { ImageAnalyser } from '../imports/image-analyser.ts';
import { saveAnalysis } from '../imports/save-result.ts';
import { counter, type Watcher } from '../jobs/define.ts';
import { inBatches } from '../shared/batches.ts';
import { locateGiven } from '../shared/given-files.ts';
import type { Findings } from '../../domain/shared/receipts.ts';

export type RowSource = Pick<Source, 'file' | 'inside' | 'row'>;

/** What became of a row's photo. One that the roster had already has no receipt. */
export interface Enrolled {
  photos: RosterPhoto[];
  receipt?: Receipt;
}

const STATS_WITHOUT_A_PAUSE = 2000;

const FAILED: Rejection = {
  status: 'unreadable',
  reason: 'Likeness failed while reading it. Save it again in another program.',
};

/** Whatever changes a file's bytes changes one of these. */
export function signatureOf(path: string): string | null {
  try {
    const { size, mtimeMs, ctimeMs, ino } = statSync(path);
    return `${size} ${mtimeMs} ${ctimeMs} ${ino}`;
  } catch {
    return null;
  }
}

/** Each page's main face. Only a booking record's pages are known to show one person. */
function portraitsIn(faces: Face[], format: Format | undefined): Face[] | Rejection {
  const pages = [
    ...Map.groupBy(
      faces.filter(({ ghost }) => !ghost),
      ({ page }) => page,
    ).values(),
  ];
  if (pages.length > 1 && format !== 'NIST')
    return { status: 'refused', reason: 'It has faces on several pages. Name a file with one photo.' };
  return pages.map((onPage) => mainFace(onPage, onPage[0]!.image)!);
}

/**
 * Reads only the files that have changed, and embeds only the photos that the workspace has not seen.
 * @param known the roster's photos now
 */
export async function enrol(
  context: Context,
  rosterId: number,
  sources: RowSource[],
  known: RosterPhoto[],
  job: Watcher,
): Promise<Enrolled[]> {
  const byFile = Map.groupBy(known, ({ file, signature }) => `${signature} ${file}`);
  const byBytes = Map.groupBy(known, ({ sha256 }) => sha256);
  const asFile = (photos: RosterPhoto[], file: string, signature: string | null): RosterPhoto[] => [
    ...new Map(photos.map(({ faceId, sha256 }) => [faceId, { faceId, sha256, file, signature }])).values(),
  ];

  const results: Enrolled[] = [];
  const changed: { at: number; file: string; signature: string | null }[] = [];
  for (const [at, source] of sources.entries()) {
    if (at % STATS_WITHOUT_A_PAUSE === 0) await setImmediate();
    const file = fullName({ ...source, ...source.inside });
    const signature = context.seat || source.inside ? null : signatureOf(file);
    const same = signature && byFile.get(`${signature} ${file}`);
    if (same) results[at] = { photos: asFile(same, file, signature) };
    else changed.push({ at, file, signature });
  }
  if (changed.length === 0) return results;

  const model = await context.models.model();
  const analyser = new ImageAnalyser(context, model, 'id');
  const scratch = context.scratchName();
  const zips = new ZipFiles(scratch);

  async function read({ file, inside }: RowSource) {
    const path = inside?.chain.length === 0 ? NOT_BESIDE_ROSTER : locateGiven(context, file);
    if (typeof path !== 'string') return path;
    const picture = await (inside ? zips.withEntry(path, inside, readPicture) : readPicture(path));
    if (isRejection(picture)) return picture;
    const same = byBytes.get(hash('sha256', picture.picture));
    if (same) return { same };
    const contents = await analyser
      .analyse(picture)
      .catch((error: unknown) => (isTaskFailure(error) ? FAILED : Promise.reject(error)));
    return isRejection(contents) ? contents : { contents, format: formatOf(picture.picture) };
  }

  function save(
    store: Store,
    { at, file, signature }: (typeof changed)[number],
    result: Awaited<ReturnType<typeof read>>,
  ): Enrolled {
    const { row, inside, file: given } = sources[at]!;
    const receiptOf = (outcome: Findings | Rejection): Receipt => ({
      ...atRow(receiptFor(given, outcome), row),
      entry: inside?.entry,
    });
    if (isRejection(result)) return { photos: [], receipt: receiptOf(result) };
    if (result.same) return { photos: asFile(result.same, file, signature) };
    const { sha256 } = result.contents;
    const { faces, caveat } = saveAnalysis(context, store, model, 'id', result.contents);
    store.rosterDrafts.hold(rosterId, sha256);
    const portraits = portraitsIn(faces, result.format);
    if (isRejection(portraits)) return { photos: [], receipt: receiptOf(portraits) };
    const others = faces.filter(({ ghost }) => !ghost).length > portraits.length;
    const note = sentences(
      others && 'It shows several faces, and the main one was taken. Check that it is theirs.',
      repairsNote(portraits),
    );
    return {
      photos: portraits.map(({ id }) => ({ faceId: id, sha256, file, signature })),
      receipt: receiptOf({ faces: faces.length, caveat, note }),
    };
  }

  const progress = counter(job, 'Photos');
  let done = 0;
  // A stop starts no more files. Those under way are saved, so that no stored original belongs to nothing.
  const arrivals = pMapIterable(
    changed.values().filter(() => !job.signal.aborted),
    async (each) => ({ each, result: await read(sources[each.at]!) }),
    { concurrency: context.engine.capacity },
  );
  try {
    for await (const batch of inBatches(arrivals)) {
      context.writeQuietly((store) =>
        batch.forEach(({ each, result }) => (results[each.at] = save(store, each, result))),
      );
      if (!job.signal.aborted) progress((done += batch.length), changed.length);
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  job.signal.throwIfAborted();
  return results;
}
