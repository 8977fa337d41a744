// A face as its case has it.
import type { Actor } from '../../domain/accounts/access.ts';
import type { CaseFace, Face } from '../../domain/cases/records.ts';
import { found } from '../../domain/shared/errors.ts';
import type { Store } from '../../store/workspace.ts';
import { waitingIn } from '../accounts/blind-review.ts';
import { defineCall } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';

/** Fails for a face whose original the case does not hold. */
export function caseFace(store: Store, caseId: number, faceId: number): CaseFace {
  const face = found(store.faces.get(faceId), 'face');
  // An earlier search may have been made with a face that has since been replaced, and has handed its name on.
  const subject = store.subjects.of(caseId, store.markings.standingFor(caseId, faceId) ?? faceId);
  const typed = face.takenAt === null ? store.typedTimes.ofFace(caseId, faceId) : undefined;
  return Object.assign(face, {
    takenAt: typed?.takenAt ?? face.takenAt,
    timeTyped: typed ? { createdAt: typed.createdAt, createdBy: typed.createdBy } : null,
    file: found(store.cases.fileName(caseId, face.sha256), 'face in this case'),
    origins: store.origins.list(caseId, face.sha256),
    subject: subject?.name ?? null,
    subjectId: subject?.id ?? null,
    zone: store.cases.zoneOf(caseId),
    marking: store.markings.of(faceId),
  });
}

/** A correction would show a blind reviewer which face was taken for the lead, so they are shown none. */
export function shownTo(store: Store, actor: Actor, caseId: number, faceIds: number[]): CaseFace[] {
  const hidden = waitingIn(store, actor, caseId).length > 0 && { marking: null };
  return faceIds.map((faceId) => ({ ...caseFace(store, caseId, faceId), ...hidden }));
}

/** The face that stands for this one in its case, after whatever was corrected by hand. */
export function standingFace(store: Store, caseId: number, faceId: number): CaseFace {
  return caseFace(
    store,
    caseId,
    found(store.markings.standingFor(caseId, faceId), 'face any more: its mark was taken back'),
  );
}

/** The same, for a face to search with or to name. A roster's photo serves only the search that lists it, or it would outlast its removal. */
export function ownFace(store: Store, caseId: number, faceId: number): CaseFace {
  const face = standingFace(store, caseId, faceId);
  if (store.listedEntries.isLent(caseId, face.sha256))
    throw new Error('This photo is a standing roster’s. Search with it through that roster.');
  return face;
}

/** Some of a detection's faces as they stand in a case: without those that were replaced, and with those set by hand. */
export function asMarked(store: Store, caseId: number, detectionId: number, faces: Face[]): Face[] {
  const markings = store.markings.inDetection(caseId, detectionId);
  return [...faces, ...markings.map(({ faceId }) => store.faces.get(faceId)!)].filter(
    ({ id }) => !markings.some(({ replaces }) => replaces === id),
  );
}

/** Every face in the same image as this one. */
export const listFacesBeside = defineCall('look', { faceId: ID }, (context, { faceId }): Face[] =>
  context.read((store) => {
    const { detectionId, picture } = found(store.faces.get(faceId), 'face');
    return store.faces.ofDetection(detectionId).filter((face) => face.picture === picture);
  }),
);

/** Says which face an ID photo is of, in place of the one that stood for it. */
export const chooseFace = defineCall(
  'investigate',
  { caseId: ID, insteadOf: ID, faceId: ID },
  (context, { caseId, insteadOf, faceId }) => {
    context.write((store) => {
      const before = standingFace(store, caseId, insteadOf);
      const after = standingFace(store, caseId, faceId);
      if (before.picture !== after.picture) throw new Error('That face is not in the same ID photo.');
      const galleries = store.galleries.holding(caseId, before.id).filter(({ role }) => role === 'id');
      const undecided = galleries.some(({ id }) => store.galleries.isUndecided(id, before.id));
      for (const { id } of galleries) store.galleries.replaceMember(id, before.id, after.id);
      if (before.id === after.id) return;
      // A name that was given before anybody picked is the photo's, not the face's.
      if (undecided) store.subjects.assign(caseId, after.id, store.subjects.of(caseId, before.id)?.id ?? null);
      store.subjects.assign(caseId, before.id, null);
    });
  },
);

/** It came to the case as a still. Among a subject's ID photos, one wrong lead would confirm itself. */
export function isSighting(store: Store, caseId: number, faceId: number): boolean {
  return store.origins.cameAsStill(caseId, store.faces.get(faceId)!.sha256);
}
