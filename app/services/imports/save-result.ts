// Writes what became of a file. Its rows and its receipt are stored together.
import type { Face, Gallery } from '../../domain/cases/records.ts';
import { repairsNote } from '../../domain/faces/repairs.ts';
import { fullName, isWhole, positionText } from '../../domain/shared/origin.ts';
import { isRejection, receiptFor, type Findings, type Rejection } from '../../domain/shared/receipts.ts';
import { sentences } from '../../domain/shared/wording.ts';
import type { ImportRow, PendingFile } from '../../store/imports/imports.ts';
import type { Store } from '../../store/workspace.ts';
import { asMarked } from '../cases/galleries.ts';
import { nameFromRoster } from '../rosters/rosters.ts';
import type { ClassifiedFile, ClassifyContext, StoredVideo } from './classify-file.ts';
import { admit } from './gallery-membership.ts';
import { searchVideo } from './search-video.ts';

/** One run of an import. */
export interface Work extends ClassifyContext {
  job: ImportRow;
  gallery: Gallery;
  goesOn: () => boolean;
  report: (done: number, added: number, detail?: string) => void;
}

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

/**
 * Makes an original the case's. If only undone imports have brought it, it takes this one's name for it.
 * @returns the name under which the case had it already
 */
function hold(store: Store, caseId: number, sha256: string, pending: PendingFile): string | undefined {
  const name = store.cases.fileName(caseId, sha256);
  if (name === undefined) store.cases.addFile(caseId, sha256, nameOf(pending));
  else if (store.origins.hasBrought(caseId, sha256)) return name;
  else store.cases.renameFile(caseId, sha256, nameOf(pending));
  return undefined;
}

/** Admits a file's faces, with what was set by hand in this case, and counts them. */
function admitAll(store: Store, gallery: Gallery, detectionId: number, detected: Face[]) {
  const faces = asMarked(store, gallery.caseId, detectionId, detected);
  admit(store, gallery, detectionId, faces);
  return { faces: faces.length, marked: Math.max(0, faces.length - detected.length) };
}

/** @returns by how many files the import has grown, if this one was a ZIP file */
export function record(
  work: Work,
  store: Store,
  pending: PendingFile,
  classified: Exclude<ClassifiedFile, StoredVideo>,
): number | void {
  const { job, gallery, analyser } = work;
  if (!store.imports.isPending(job.id, pending.position)) return;
  if (isRejection(classified)) return settle(work, store, pending, classified);
  if ('files' in classified) {
    store.imports.append(
      job.id,
      classified.files.map((inside) => ({ file: pending.file, inside })),
    );
    store.imports.remove(job.id, pending.position);
    return classified.files.length;
  }
  const id = 'detectionId' in classified ? classified.detectionId : analyser.record(store, classified).id;
  const { sha256, caveat } = store.faces.originalOf(id)!;
  const duplicateOf = hold(store, gallery.caseId, sha256, pending);
  const faces = store.faces.ofDetection(id);
  const counted = admitAll(store, gallery, id, faces);
  const note = sentences(repairsNote(faces), nameFromRoster(store, gallery, sha256, job.id, pending));
  settle(work, store, pending, { ...counted, caveat, duplicateOf, note }, id);
}

export async function recordVideo(
  work: Work,
  pending: PendingFile,
  { video, sha256, bytes }: StoredVideo,
): Promise<void> {
  const { context, job, gallery, goesOn } = work;
  const model = await work.context.models.model();
  const detectionId = context.write((store) => {
    context.originals.require(sha256);
    const original = { sha256, bytes, width: 0, height: 0, caveat: null, takenAt: null };
    const id =
      store.faces.detectionId(sha256, model.detector.key) ?? store.faces.addDetection(original, model.detector.key);
    hold(store, gallery.caseId, sha256, pending);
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
    onSegment(store, faces, stream, reached) {
      const { length } = video.streams[stream - 1]!;
      const which = video.streams.length > 1 ? `stream ${stream} of ${video.streams.length} in a video` : 'a video';
      const progress = `Searched ${which} to ${positionText(reached)}${length ? ` of ${positionText(length)}` : ''}.`;
      admit(store, gallery, detectionId, faces);
      store.imports.setProgress(job.id, pending.position, detectionId, progress);
      work.report(0, 0, progress);
    },
  });
  if (!searched) return;
  context.write((store) => {
    if (!store.imports.isPending(job.id, pending.position)) return;
    if (isRejection(searched)) return settle(work, store, pending, searched, detectionId);
    const had = store.origins.hasCovered(gallery.caseId, sha256, job);
    const duplicateOf = had ? store.cases.fileName(gallery.caseId, sha256) : undefined;
    const counted = admitAll(store, gallery, detectionId, searched.faces);
    const note = sentences(repairsNote(searched.faces), searched.note);
    settle(work, store, pending, { ...searched, ...counted, note, duplicateOf, inPart: !isWhole(job) }, detectionId);
  });
  work.report(1, 0);
}
