// A file's way from its source to its rows: classify it, analyse it, save the result.
import { pMapIterable } from 'p-map';
import type { Rejection } from '../../domain/shared/receipts.ts';
import { isTaskFailure } from '../../engine/pool.ts';
import type { PendingFile } from '../../store/imports/imports.ts';
import type { RunningJob } from '../jobs/define.ts';
import { inBatches } from '../shared/batches.ts';
import { classifyFile, type ClassifyContext, type StoredVideo } from './classify-file.ts';
import { ImageAnalyser } from './image-analyser.ts';
import { saveResult, searchAndSaveVideo, type FileResult, type ImportRun } from './save-result.ts';

const FILES_A_QUERY = 500;

/** A file whose reading has failed so often, with no other under way, is tried in a process of its own. */
const MOST_TRIES_ALONE = 2;

const FATAL: Rejection = {
  status: 'unreadable',
  reason:
    'Likeness failed each time that it read this file, so the import went on without it. Save it again in another program, or retry.',
};

export interface FileReading extends ImportRun, ClassifyContext {
  analyser: ImageAnalyser;
  /** Reads and saves one file in a new process. @returns false if the file ended that process, or a worker of it */
  tryElsewhere: (position: number) => Promise<boolean>;
}

/** What a run leaves in its job's note: the file that it is reading alone, and how often that has been tried. */
interface Trial {
  position: number;
  tries: number;
}

async function read(run: FileReading, pending: PendingFile): Promise<FileResult | StoredVideo> {
  const classified = await classifyFile(run, pending);
  return 'picture' in classified ? run.analyser.analyse(classified) : classified;
}

async function save(
  run: FileReading,
  batch: { pending: PendingFile; result: FileResult | StoredVideo }[],
): Promise<void> {
  const { context } = run;
  const grown = context.write((store) =>
    batch.flatMap(({ pending, result }) => ('video' in result ? [] : (saveResult(run, store, pending, result) ?? 0))),
  );
  const entries = grown.filter(Boolean);
  run.report(
    grown.length - entries.length,
    entries.reduce((sum, files) => sum + files - 1, 0),
  );
  // A video may fail, so the videos come last.
  for (const { pending, result } of batch.toSorted(
    (p, q) => Number('video' in p.result) - Number('video' in q.result),
  )) {
    if ('video' in result) await searchAndSaveVideo(run, pending, result);
    if (pending.inboxKey) await context.inbox.remove(pending.inboxKey);
    const { upload } = pending;
    if (upload && !context.read((store) => store.imports.isUploadNeeded(upload))) await context.inbox.remove(upload);
  }
}

/**
 * Takes the files that wait, several at once. A ZIP file among them leaves its entries to the next pass.
 * @returns how many the engine failed on. They still wait, and come first.
 */
async function readTogether(run: FileReading): Promise<number> {
  const { context, job, signal } = run;
  let failures = 0;
  function noteFailure(error: unknown): undefined {
    if (!isTaskFailure(error)) throw error;
    failures++;
  }
  // A stop starts no more files. Those under way are saved, so that no stored original belongs to nothing.
  function* waiting(): Generator<PendingFile> {
    const after = (position?: number) =>
      context.read((store) => store.imports.pending(job.id, FILES_A_QUERY, position));
    for (let files = after(); files.length > 0; files = after(files.at(-1)!.position))
      for (const file of files) {
        if (signal.aborted || failures > 0) return;
        yield file;
      }
  }
  const arrivals = pMapIterable(
    waiting(),
    async (pending) => ({ pending, result: await read(run, pending).catch(noteFailure) }),
    { concurrency: context.engine.capacity },
  );
  for await (const batch of inBatches(arrivals))
    await save(
      run,
      batch.flatMap(({ pending, result }) => (result ? { pending, result } : [])),
    ).catch(noteFailure);
  return failures;
}

/** @returns false if the engine failed on it */
export async function readOne(run: FileReading, pending: PendingFile): Promise<boolean> {
  try {
    await save(run, [{ pending, result: await read(run, pending) }]);
    return true;
  } catch (error) {
    if (!isTaskFailure(error)) throw error;
    return false;
  }
}

/** Tries one file with no other under way, so that a failure is known to be this file's. */
async function readAlone(run: FileReading, jobId: number, pending: PendingFile): Promise<void> {
  const { context, model, role } = run;
  const note = (trial: Trial | null): void => context.writeQuietly((store) => store.jobs.setNote(jobId, trial));
  const last: Trial | null = context.read((store) => store.jobs.note(jobId));
  // A model that cannot be loaded fails here, and no file takes the blame.
  await context.engine.run('prepare', { detector: model.detector, tower: model.towers[role] });
  for (let tries = last?.position === pending.position ? last.tries : 0; tries < MOST_TRIES_ALONE; tries++) {
    note({ position: pending.position, tries: tries + 1 });
    if (await readOne(run, pending)) return note(null);
  }
  // A kill or a power cut leaves the same note as a crash. Only a process that outlives the reading can tell them apart.
  if (await run.tryElsewhere(pending.position)) run.report(1, 0);
  else await save(run, [{ pending, result: FATAL }]);
}

/** Gives every waiting file its receipt, unless the job is stopped. */
export async function readFiles(run: FileReading, { id, followsCrash }: RunningJob): Promise<void> {
  const { context, job, signal } = run;
  const next = () => context.read((store) => store.imports.pending(job.id, 1))[0];
  // Any of the files that were under way, or read and not yet saved, may have ended the last process.
  let suspects = followsCrash ? 2 * context.engine.capacity : 0;
  for (let pending; !signal.aborted && (pending = next());) {
    if (suspects-- > 0) await readAlone(run, id, pending);
    else suspects = await readTogether(run);
  }
}
