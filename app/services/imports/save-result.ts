// The last step of a file's way. Its rows and its receipt are stored together.
import type { Face, Gallery } from '../../domain/cases/records.ts';
import type { Role } from '../../domain/faces/faces.ts';
import { repairsNote } from '../../domain/faces/repairs.ts';
import type { Model } from '../../domain/models/models.ts';
import { isSystemFile, SYSTEM_FILE } from '../../domain/shared/file-kinds.ts';
import { fullName, isWhole, positionText } from '../../domain/shared/origin.ts';
import { atRow, isRejection, receiptFor, type Findings, type Rejection } from '../../domain/shared/receipts.ts';
import { sentences } from '../../domain/shared/wording.ts';
import type { StoredDetection } from '../../store/cases/faces.ts';
import type { ImportRow, PendingFile } from '../../store/imports/imports.ts';
import type { Store } from '../../store/workspace.ts';
import { asMarked } from '../cases/faces.ts';
import type { Context } from '../context.ts';
import { nameFromRoster } from '../rosters/rosters.ts';
import type { ClassifiedFile, Picture, StoredVideo } from './classify-file.ts';
import { admit } from './gallery-membership.ts';
import type { Contents, Pages } from './image-analyser.ts';
import { searchVideo } from './search-video.ts';

/** One run of an import. */
export interface ImportRun {
  context: Context;
  job: ImportRow;
  gallery: Gallery;
  model: Model;
  signal: AbortSignal;
  /** @param detail how far a video has been searched */
  report: (done: number, added: number, detail?: string) => void;
}

/** All but a video, which is saved segment by segment. */
export type FileResult = Contents | Exclude<ClassifiedFile, Picture | StoredVideo>;

/** Stores a picture's faces and embeddings, unless the workspace has them. */
export function saveAnalysis(
  { originals }: Context,
  store: Store,
  { detector, towers }: Model,
  role: Role,
  { sha256, bytes, pages }: Contents,
): StoredDetection {
  originals.require(sha256);
  if (pages && !store.faces.detectionId(sha256, detector.key)) {
    const first = isRejection(pages[0]!)
      ? { width: 0, height: 0, takenAt: null }
      : { ...pages[0]!, ...pages[0]!.stored };
    const id = store.faces.addDetection({ ...first, sha256, bytes, caveat: caveatOf(pages) }, detector.key);
    for (const [i, page] of pages.entries()) {
      if (isRejection(page)) continue;
      const { faces, picture } = page;
      if (picture) originals.require(picture);
      const place = picture ? { ...page, picture, page: i + 1, boxes: faces.map(({ box }) => box) } : undefined;
      for (const face of faces) store.faces.addEmbedding(store.faces.add(id, face, place), towers[role].key, face);
    }
  }
  return store.faces.detection(sha256, detector.key)!;
}

function nameOf({ file, inside }: PendingFile): string {
  return fullName({ file, ...inside });
}

function settle(
  { job }: ImportRun,
  store: Store,
  pending: PendingFile,
  outcome: Findings | Rejection,
  detectionId?: number,
) {
  const receipt = atRow(receiptFor(pending.file, outcome), pending.row);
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
  // A receipt tells of the import, and so leaves out what the player has added since.
  const counted = faces.filter(({ id }) => !store.markings.isFromPlayer(id)).length;
  return { faces: counted, marked: Math.max(0, counted - detected.length) };
}

/** @returns by how many files the import has grown, if this one was a ZIP file */
export function saveResult(work: ImportRun, store: Store, pending: PendingFile, result: FileResult): number | void {
  const { context, job, gallery, model } = work;
  if (!store.imports.isPending(job.id, pending.position)) return;
  if (isRejection(result)) return settle(work, store, pending, isSystemFile(nameOf(pending)) ? SYSTEM_FILE : result);
  if ('files' in result) {
    store.imports.append(
      job.id,
      result.files.map((inside) => ({ file: pending.file, upload: pending.upload, inside })),
    );
    store.imports.remove(job.id, pending.position);
    return result.files.length;
  }
  const id =
    'detectionId' in result ? result.detectionId : saveAnalysis(context, store, model, gallery.role, result).id;
  const { sha256, caveat } = store.faces.originalOf(id)!;
  const duplicateOf = hold(store, gallery.caseId, sha256, pending);
  const faces = store.faces.ofDetection(id);
  const counted = admitAll(store, gallery, id, faces);
  const note = sentences(repairsNote(faces), nameFromRoster(store, gallery, sha256, job.id, pending));
  settle(work, store, pending, { ...counted, caveat, duplicateOf, note }, id);
}

export async function searchAndSaveVideo(
  work: ImportRun,
  pending: PendingFile,
  { video, sha256, bytes }: StoredVideo,
): Promise<void> {
  const { context, job, gallery, model, signal } = work;
  const detectionId = context.write((store) => {
    context.originals.require(sha256);
    const original = { sha256, bytes, width: 0, height: 0, caveat: null, takenAt: null };
    const id =
      store.faces.detectionId(sha256, model.detector.key) ?? store.faces.addDetection(original, model.detector.key);
    hold(store, gallery.caseId, sha256, pending);
    store.imports.setProgress(job.id, pending.position, id, null);
    return id;
  });
  const searched = await searchVideo({
    context,
    model,
    video,
    sha256,
    detectionId,
    goesOn: () => !signal.aborted,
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

const PAGES_NAMED = 3;

function caveatOf(pages: Pages): string | null {
  const losses = pages.flatMap((page, i) => {
    const loss = isRejection(page) ? page.reason : page.caveat;
    return loss ? `${pages.length > 1 ? `Page ${i + 1}: ` : ''}${loss}` : [];
  });
  const more = losses.length > PAGES_NAMED ? [`${losses.length - PAGES_NAMED} more pages were not read whole.`] : [];
  return [...losses.slice(0, PAGES_NAMED), ...more].join(' ') || null;
}
