// An import's job: it reads the waiting files, then brings the case's subjects and searches up to date.
import { addAbortListener } from 'node:events';
import { rm } from 'node:fs/promises';
import { z } from 'zod';
import { CANCELLED, codeOf, found, messageOf, PROCESS_ENDED } from '../../domain/shared/errors.ts';
import { sentences } from '../../domain/shared/wording.ts';
import { isDiskFull } from '../../formats/files/files.ts';
import { ZipFiles } from '../../formats/zip.ts';
import type { Context } from '../context.ts';
import { erasedSince } from '../erasure/repeating.ts';
import { defineJob, type JobRules, type RunningJob } from '../jobs/define.ts';
import { extendPeople } from '../people/grouping.ts';
import { settleRoster } from '../rosters/rosters.ts';
import { feedSearches, updateSearches } from '../search/upkeep.ts';
import { defineCall, type InputOf } from '../shared/call.ts';
import { FLAG, ID } from '../shared/fields.ts';
import { ImageAnalyser } from './image-analyser.ts';
import { readFiles, readOne, type FileReading } from './read-files.ts';
import { describeImport, isImporting } from './receipts.ts';

const DISK_FULL = 'The workspace’s disk is full. What was finished is kept: make room, then resume the import.';

export const RUN_OPTIONS = {
  /** The search that the user has open, to which these files are therefore no news. */
  watched: ID.optional(),
  /** The user says that a roster's namesakes are one person. */
  samePerson: FLAG,
};
const REQUEST = { importId: ID, ...RUN_OPTIONS };

const RULES: JobRules<{ importId: number }> = {
  kind: 'import',
  target: ({ importId }) => importId,
  admit(store, { importId }) {
    if (isImporting(store, found(store.imports.get(importId), 'import').id))
      throw new Error('This import is already running.');
    store.imports.setProblem(importId, null);
  },
};

async function readingOf(
  context: Context,
  importId: number,
  running: RunningJob,
  scratch: string,
): Promise<FileReading> {
  const job = context.read((store) => store.imports.get(importId)!);
  const gallery = context.read((store) => store.galleries.get(job.galleryId)!);
  let { done, files: total } = context.read((store) => describeImport(store, job));
  const model = await context.models.model();
  return {
    tryElsewhere: (position) => tryElsewhere(context, importId, position, running.signal),
    context,
    job,
    gallery,
    model,
    role: gallery.role,
    signal: running.signal,
    analyser: new ImageAnalyser(context, model, gallery.role),
    zips: new ZipFiles(scratch),
    wasErased: context.read((store) => erasedSince(store, gallery.caseId, job.createdAt)),
    report: (more, added, detail) =>
      running.report({ stage: 'Files', done: (done += more), total: (total += added), detail }),
  };
}

/** One file of an import, in a process of its own. @returns false if the engine failed on it */
const tryFile = defineJob(
  { kind: 'trial', target: ({ importId }) => importId, ownProcess: () => true },
  'investigate',
  { importId: ID, position: z.int() },
  async (context, { importId, position }, job): Promise<boolean> => {
    const [pending] = context.read((store) => store.imports.pending(importId, 1, position - 1));
    return (
      pending?.position !== position || readOne(await readingOf(context, importId, job, context.scratchName()), pending)
    );
  },
);

async function tryElsewhere(
  context: Context,
  importId: number,
  position: number,
  signal: AbortSignal,
): Promise<boolean> {
  using _ = addAbortListener(signal, () =>
    context.writeQuietly((store) =>
      store.jobs.underWay('trial').forEach(({ id, target }) => target === importId && context.jobs.stop(store, id)),
    ),
  );
  return await tryFile(context, { importId, position }).catch((error: unknown) => {
    if (codeOf(error) !== PROCESS_ENDED) throw error;
    return false;
  });
}

async function work(
  context: Context,
  { importId, watched, samePerson = false }: InputOf<typeof REQUEST>,
  running: RunningJob,
  scratch: string,
): Promise<string | null> {
  const run = await readingOf(context, importId, running, scratch);
  const { gallery } = run;
  run.report(0, 0);
  {
    await using _ = feedSearches(context, importId, watched);
    await readFiles(run, running);
  }
  if (gallery.role === 'id') await settleRoster(context, gallery.caseId, importId, samePerson);
  const problem = await updateSearches(context, importId, watched);
  if (gallery.role === 'id' || !context.read((store) => store.people.groupingOf(gallery.caseId))) return problem;
  // A copy of a file can put its faces in another exhibit.
  context.write(
    (store) =>
      store.imports.counts(importId).some(({ status }) => status === 'duplicate') &&
      store.people.markStale(gallery.caseId),
  );
  return extendPeople(context, gallery.caseId, running).then(
    () => problem,
    (error: unknown) => sentences(problem, `Its faces were not added to the case’s people. ${messageOf(error)}`),
  );
}

/** Goes on with an import, and answers when every file has its receipt. */
export const runImport = defineJob<typeof REQUEST, void>(
  RULES,
  'investigate',
  REQUEST,
  async (context, request, job) => {
    const { importId } = request;
    const setProblem = (problem: string | null): void =>
      context.write((store) => store.imports.setProblem(importId, problem));
    const scratch = context.scratchName();
    try {
      setProblem(await work(context, request, job, scratch));
    } catch (error) {
      if (codeOf(error) === CANCELLED) throw error;
      const problem = isDiskFull(error) ? DISK_FULL : messageOf(error);
      // On a full disk, even this may fail.
      await Promise.try(setProblem, problem).catch(() => {});
      throw new Error(problem, { cause: error });
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
    if (context.read((store) => store.imports.pending(importId, 1)).length > 0) job.signal.throwIfAborted();
  },
);

/** It stops at its next file or frame, in whichever process it runs. What is done stays, and the rest can be resumed. */
export const cancelImport = defineCall('investigate', { importId: ID }, (context, { importId }) => {
  context.writeQuietly((store) => {
    const job = store.jobs.underWayOn('import', found(store.imports.get(importId), 'import').id);
    if (job) context.jobs.stop(store, job.id);
  });
});
