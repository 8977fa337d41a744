// An import is a stored job: its files are listed first, and each one's rows and receipt are stored together.

import { pMapIterable } from 'p-map';
import { found, messageOf } from '../../domain/errors.ts';
import { best } from '../../domain/faces.ts';
import { intersectionOverUnion } from '../../domain/geometry.ts';
import { isRejection, receiptFor, type ReceiptStatus } from '../../domain/receipts.ts';
import type { Face, GalleryFace, Import, Page, ReceiptRow } from '../../domain/records.ts';
import type { ImportRow, PendingFile, Source } from '../../store/imports.ts';

import type { Store } from '../../store/workspace.ts';
import { caseFace } from '../galleries.ts';
import { listGiven } from '../given-files.ts';
import { isAlive, newRunner } from '../runners.ts';
import { updateSearches } from '../searches/scoring.ts';
import type { Context, Progress } from '../workbench.ts';
import { admit } from './admission.ts';
import { Examiner, inBatches } from './examiner.ts';

export interface Selection {
  /** Files and folders. */
  paths: string[];
  /** Images that have no file, such as pasted ones. */
  images?: { name: string; bytes: Uint8Array }[];
}

function describe(store: Store, { runner, ...row }: ImportRow): Import {
  const tallies = store.imports.counts(row.id);
  const files = tallies.reduce((sum, tally) => sum + tally.files, 0);
  const pending = tallies.find(({ status }) => status === null)?.files ?? 0;
  const counts = Object.fromEntries(tallies.flatMap((tally) => (tally.status ? [[tally.status, tally.files]] : [])));
  const state = isAlive(runner) ? 'running' : pending === 0 ? 'done' : 'stopped';
  return { ...row, state, files, done: files - pending, counts };
}

export async function createImport(
  context: Context,
  galleryId: number,
  { paths, images = [] }: Selection,
): Promise<number> {
  context.permit('investigate', { galleryId });
  context.read((store) => found(store.galleries.caseOf(galleryId), 'gallery'));
  const sources: Source[] = (paths.length > 0 ? await listGiven(context, paths) : []).map((file) => ({
    file,
    inboxKey: null,
  }));
  for (const { name, bytes } of images) sources.push({ file: name, inboxKey: await context.inbox.add(bytes) });
  if (sources.length === 0) throw new Error('That holds no file. Save the picture first, and drop the saved file.');
  return context.write((store, stamp, log) => {
    const id = store.imports.add(galleryId, sources, stamp);
    log('import', { import: id, gallery: galleryId, files: sources.length });
    return id;
  });
}

/** Works through the files that have no receipt yet, in order, until they end or the import is cancelled. */
export async function runImport(context: Context, id: number, onProgress?: Progress): Promise<void> {
  context.permit('investigate', { importId: id });
  const { name: runner, end } = newRunner();
  const isMine = (store: Store): boolean => store.imports.get(id)?.runner === runner;
  const { job, gallery, pending } = context.write((store) => {
    const described = describe(store, found(store.imports.get(id), 'import'));
    if (described.state === 'running') throw new Error('This import is already running.');
    store.imports.setRunner(id, runner);
    return { job: described, gallery: store.galleries.get(described.galleryId)!, pending: store.imports.pending(id) };
  });

  let problem: string | null = null;
  let { done } = job;

  try {
    onProgress?.(done, job.files);
    const examiner = new Examiner(context, await context.models.model(), gallery.role);
    // A cancel starts no more files. Those under way are recorded, so that no stored original belongs to nothing.
    function* untilCancelled(): Generator<PendingFile> {
      for (const file of pending) {
        if (!context.read(isMine)) return;
        yield file;
      }
    }
    const examine = async (file: PendingFile) => ({
      ...file,
      contents: await examiner.examine(file.inboxKey ? context.inbox.path(file.inboxKey) : file.file),
    });
    const examined = pMapIterable(untilCancelled(), examine, { concurrency: context.engine.capacity });
    for await (const batch of inBatches(examined)) {
      context.write((store) => {
        for (const { file, position, contents } of batch.filter((each) => store.imports.isPending(id, each.position))) {
          if (isRejection(contents)) store.imports.settle(id, position, receiptFor(file, contents), null);
          else {
            const detection = examiner.record(store, contents);
            store.imports.settle(id, position, admit(store, gallery, { file, ...contents }, detection), detection.id);
          }
        }
      });
      for (const { inboxKey } of batch) if (inboxKey) await context.inbox.remove(inboxKey);
      onProgress?.((done += batch.length), job.files);
    }
    problem = await updateSearches(context, id);
  } catch (error) {
    problem = messageOf(error);
    throw error;
  } finally {
    end();
    context.write((store) => isMine(store) && store.imports.setRunner(id, null, problem));
  }
}

/** The runner, in whichever process, stops at its next file. What is done stays, and the rest can be resumed. */
export function cancelImport(context: Context, id: number): void {
  context.permit('investigate', { importId: id });
  context.write((store) => store.imports.setRunner(id, null));
}

export function listImports(context: Context, caseId: number): Import[] {
  context.permit('look', { caseId });
  return context.read((store) => store.imports.list(caseId).map((row) => describe(store, row)));
}

export function listReceipts(context: Context, id: number, page: Page, status?: ReceiptStatus): ReceiptRow[] {
  context.permit('look', { importId: id });
  return context.read((store) => store.imports.receipts(id, page, status));
}

/** The face to search with, if an import's first file is an ID photo: its main face, or the one that a user picked. */
export function firstFaceOf(context: Context, id: number): GalleryFace | null {
  context.permit('look', { importId: id });
  return context.read((store) => {
    const { galleryId } = found(store.imports.get(id), 'import');
    const detectionId = store.imports.receipts(id, { offset: 0, limit: 1 })[0]?.detectionId;
    const faces = detectionId ? store.faces.ofDetection(detectionId) : [];
    const [member] = faces[0] ? store.galleries.membersFrom(galleryId, faces[0].sha256) : [];
    if (!member) return null;
    // The gallery may hold it as another detector found it.
    const overlap = ({ box }: Face): number => intersectionOverUnion(box, store.faces.get(member.faceId)!.box);
    const face = best(faces, overlap)!;
    if (overlap(face) === 0)
      throw new Error('This detector does not find the face that stands for this ID photo in its case.');
    return { ...caseFace(store, store.galleries.caseOf(galleryId)!, face.id), undecided: member.undecided === 1 };
  });
}
