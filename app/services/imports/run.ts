// Works through an import's files in order, as its one runner.
import { rm } from 'node:fs/promises';
import { pMapIterable } from 'p-map';
import { found, messageOf } from '../../domain/shared/errors.ts';
import { isDiskFull } from '../../formats/files/files.ts';
import { ZipFiles } from '../../formats/zip.ts';
import type { PendingFile } from '../../store/imports/imports.ts';
import type { Store } from '../../store/workspace.ts';
import { erasedSince } from '../erasure/repeating.ts';
import { settleRoster } from '../rosters/rosters.ts';
import { updateSearches } from '../search/upkeep.ts';
import { isAlive, newRunner } from '../shared/runners.ts';
import type { Context } from '../workbench.ts';
import { classifyFile } from './classify-file.ts';
import { ImageAnalyser, inBatches } from './image-analyser.ts';
import { describeImport } from './jobs.ts';
import { record, recordVideo, type Work } from './save-result.ts';

/** @param detail how far a video has been searched */
export type ImportProgress = (done: number, total: number, detail?: string) => void;

const FILES_A_QUERY = 500;
const DISK_FULL = 'The workspace’s disk is full. What was finished is kept: make room, then resume the import.';

/** Takes the files that wait. A ZIP file among them leaves its entries to the next pass. */
async function pass(work: Work): Promise<void> {
  const { context, job, goesOn } = work;
  // A cancel starts no more files. Those under way are recorded, so that no stored original belongs to nothing.
  function* waiting(): Generator<PendingFile> {
    const after = (position?: number) =>
      context.read((store) => store.imports.pending(job.id, FILES_A_QUERY, position));
    for (let files = after(); files.length > 0; files = after(files.at(-1)!.position))
      for (const file of files) {
        if (!goesOn()) return;
        yield file;
      }
  }
  const arrivals = pMapIterable(
    waiting(),
    async (pending) => ({ pending, classified: await classifyFile(work, pending) }),
    {
      concurrency: context.engine.capacity,
    },
  );
  for await (const batch of inBatches(arrivals)) {
    const grown = context.write((store) =>
      batch.flatMap(({ pending, classified }) =>
        'video' in classified ? [] : (record(work, store, pending, classified) ?? 0),
      ),
    );
    const entries = grown.filter(Boolean);
    work.report(
      grown.length - entries.length,
      entries.reduce((sum, files) => sum + files - 1, 0),
    );
    for (const { pending, classified } of batch) {
      if ('video' in classified) await recordVideo(work, pending, classified);
      if (pending.inboxKey) await context.inbox.remove(pending.inboxKey);
    }
  }
}

export interface RunOptions {
  /** The search that the user has open, to which these files are therefore no news. */
  watched?: number;
  /** The user says that a roster's namesakes are one person. */
  samePerson?: boolean;
}

/** Answers when every file has its receipt, or the import is cancelled. */
export async function runImport(
  context: Context,
  id: number,
  onProgress?: ImportProgress,
  { watched, samePerson = false }: RunOptions = {},
): Promise<void> {
  context.permit('investigate', { importId: id });
  const { name: runner, end } = newRunner();
  const scratch = context.scratchName();
  const isMine = (store: Store): boolean => store.imports.get(id)?.runner === runner;
  const { job, gallery, ...tally } = context.write((store) => {
    const row = found(store.imports.get(id), 'import');
    if (isAlive(row.runner)) throw new Error('This import is already running.');
    store.imports.setRunner(id, runner);
    const { done, files } = describeImport(store, row);
    return { job: row, gallery: store.galleries.get(row.galleryId)!, done, files };
  });

  let problem: string | null = null;
  try {
    const work: Work = {
      context,
      job,
      gallery,
      role: gallery.role,
      analyser: new ImageAnalyser(context, await context.models.model(), gallery.role),
      zips: new ZipFiles(scratch),
      wasErased: context.read((store) => erasedSince(store, gallery.caseId, job.createdAt)),
      goesOn: () => context.read(isMine),
      report: (done, added, detail) => onProgress?.((tally.done += done), (tally.files += added), detail),
    };
    work.report(0, 0);
    while (work.goesOn() && context.read((store) => store.imports.pending(id, 1)).length > 0) await pass(work);
    if (gallery.role === 'id') await settleRoster(context, gallery.caseId, id, samePerson);
    problem = await updateSearches(context, id, watched);
  } catch (error) {
    problem = isDiskFull(error) ? DISK_FULL : messageOf(error);
    throw new Error(problem, { cause: error });
  } finally {
    end();
    await rm(scratch, { recursive: true, force: true });
    try {
      context.write((store) => isMine(store) && store.imports.setRunner(id, null, problem));
    } catch {
      // On a full disk even this fails. The runner has ended all the same, so the import counts as stopped.
    }
  }
}
