// Works through an import's files in order. Each file's rows and its receipt are stored together.
import { rm } from 'node:fs/promises';
import { pMapIterable } from 'p-map';
import { found, messageOf } from '../../domain/errors.ts';
import { fullName, isWhole, positionText } from '../../domain/origin.ts';
import { isRejection, receiptFor, type Findings, type Rejection } from '../../domain/receipts.ts';
import type { Gallery } from '../../domain/records.ts';
import { isDiskFull } from '../../store/files.ts';
import type { ImportRow, PendingFile } from '../../store/imports.ts';
import type { Store } from '../../store/workspace.ts';
import { ZipFiles } from '../../store/zip.ts';
import { isAlive, newRunner } from '../runners.ts';
import { updateSearches } from '../searches/scoring.ts';
import type { Context } from '../workbench.ts';
import { admit, nameFromRoster } from './admission.ts';
import { Examiner, inBatches } from './examiner.ts';
import { searchVideo } from './footage.ts';
import { describeImport } from './jobs.ts';
import { receive, type Received, type Reception, type StoredVideo } from './reception.ts';

/** @param detail how far a video has been searched */
export type ImportProgress = (done: number, total: number, detail?: string) => void;

interface Work extends Reception {
  job: ImportRow;
  gallery: Gallery;
  goesOn: () => boolean;
  report: (done: number, added: number, detail?: string) => void;
}

const FILES_A_QUERY = 500;
const DISK_FULL = 'The workspace’s disk is full. What was finished is kept: make room, then resume the import.';

function nameOf({ file, inside }: PendingFile): string {
  return fullName({ file, ...inside });
}

function settle(
  { job }: Work,
  store: Store,
  pending: PendingFile,
  outcome: Findings | Rejection,
  detectionId?: number,
) {
  const receipt = receiptFor(pending.file, outcome);
  if (pending.row) receipt.reason &&= `Row ${pending.row}: ${receipt.reason}`;
  store.imports.settle(
    job.id,
    pending.position,
    receipt,
    detectionId,
    !isRejection(outcome) && (outcome.caveat !== null || outcome.inPart),
  );
}

/** @returns by how many files the import has grown, if this one was a ZIP file */
function record(
  work: Work,
  store: Store,
  pending: PendingFile,
  received: Exclude<Received, StoredVideo>,
): number | void {
  const { job, gallery, examiner } = work;
  if (!store.imports.isPending(job.id, pending.position)) return;
  if (isRejection(received)) return settle(work, store, pending, received);
  if ('files' in received) {
    store.imports.append(
      job.id,
      received.files.map((inside) => ({ file: pending.file, inside })),
    );
    store.imports.remove(job.id, pending.position);
    return received.files.length;
  }
  const [{ sha256 }, { id, caveat, faces }] = [received, examiner.record(store, received)];
  const duplicateOf = store.cases.fileName(gallery.caseId, sha256);
  store.cases.addFile(gallery.caseId, sha256, nameOf(pending));
  admit(store, gallery, faces);
  const unnamed = pending.subject ? nameFromRoster(store, gallery, sha256, pending.subject) : undefined;
  settle(work, store, pending, { faces: faces.length, caveat, duplicateOf, note: unnamed }, id);
}

async function recordVideo(work: Work, pending: PendingFile, { video, sha256, bytes }: StoredVideo): Promise<void> {
  const [{ context, job, gallery, goesOn }, model] = [work, await work.context.models.model()];
  const detectionId = context.write((store) => {
    context.originals.require(sha256);
    const original = { sha256, bytes, width: 0, height: 0, caveat: null, takenAt: null };
    const id =
      store.faces.detectionId(sha256, model.detector.key) ?? store.faces.addDetection(original, model.detector.key);
    store.cases.addFile(gallery.caseId, sha256, nameOf(pending));
    store.imports.setProgress(job.id, pending.position, id, 'Searching a video.');
    return id;
  });
  const searched = await searchVideo({
    context,
    model,
    video,
    sha256,
    detectionId,
    goesOn,
    span: job,
    onStretch(store, faces, stream, reached) {
      const { length } = video.streams[stream - 1]!;
      const which = video.streams.length > 1 ? `stream ${stream} of ${video.streams.length} in a video` : 'a video';
      const progress = `Searched ${which} to ${positionText(reached)}${length ? ` of ${positionText(length)}` : ''}.`;
      admit(store, gallery, faces);
      store.imports.setProgress(job.id, pending.position, detectionId, progress);
      work.report(0, 0, progress);
    },
  });
  if (!searched) return;
  context.write((store) => {
    if (!store.imports.isPending(job.id, pending.position)) return;
    if (isRejection(searched)) return settle(work, store, pending, searched, detectionId);
    const had = store.imports.hasCovered(gallery.caseId, sha256, job);
    const duplicateOf = had ? store.cases.fileName(gallery.caseId, sha256) : undefined;
    admit(store, gallery, searched.faces);
    settle(
      work,
      store,
      pending,
      { ...searched, faces: searched.faces.length, duplicateOf, inPart: !isWhole(job) },
      detectionId,
    );
  });
  work.report(1, 0);
}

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
  const arrivals = pMapIterable(waiting(), async (pending) => ({ pending, received: await receive(work, pending) }), {
    concurrency: context.engine.capacity,
  });
  for await (const batch of inBatches(arrivals)) {
    const grown = context.write((store) =>
      batch.flatMap(({ pending, received }) =>
        'video' in received ? [] : (record(work, store, pending, received) ?? 0),
      ),
    );
    const entries = grown.filter(Boolean);
    work.report(
      grown.length - entries.length,
      entries.reduce((sum, files) => sum + files - 1, 0),
    );
    for (const { pending, received } of batch) {
      if ('video' in received) await recordVideo(work, pending, received);
      if (pending.inboxKey) await context.inbox.remove(pending.inboxKey);
    }
  }
}

/**
 * Answers when every file has its receipt, or the import is cancelled.
 * @param watched the search that the user has open, to which these files are therefore no news
 */
export async function runImport(
  context: Context,
  id: number,
  onProgress?: ImportProgress,
  watched?: number,
): Promise<void> {
  context.permit('investigate', { importId: id });
  const [{ name: runner, end }, scratch] = [newRunner(), context.scratchName()];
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
      examiner: new Examiner(context, await context.models.model(), gallery.role),
      zips: new ZipFiles(scratch),
      goesOn: () => context.read(isMine),
      report: (done, added, detail) => onProgress?.((tally.done += done), (tally.files += added), detail),
    };
    work.report(0, 0);
    while (work.goesOn() && context.read((store) => store.imports.pending(id, 1)).length > 0) await pass(work);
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
