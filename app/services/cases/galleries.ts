import type { CaseFace, Face, Gallery, GalleryFace } from '../../domain/cases/records.ts';
import type { Role } from '../../domain/faces/faces.ts';
import { found } from '../../domain/shared/errors.ts';
import { cleanName } from '../../domain/shared/names.ts';
import type { Page } from '../../domain/shared/records.ts';
import type { Member } from '../../store/cases/galleries.ts';
import type { Store } from '../../store/workspace.ts';
import { waitingIn } from '../accounts/blind-review.ts';
import type { Context } from '../workbench.ts';
import { pageByTime } from './time-order.ts';

/** Fails for a face whose original the case does not hold. */
export function caseFace(store: Store, caseId: number, faceId: number): CaseFace {
  const face = found(store.faces.get(faceId), 'face');
  // An earlier search may have been made with a face that has since been replaced, and has handed its name on.
  const subject = store.subjects.of(caseId, store.markings.standingFor(caseId, faceId) ?? faceId);
  return {
    ...face,
    file: found(store.cases.fileName(caseId, face.sha256), 'face in this case'),
    origins: store.origins.list(caseId, face.sha256),
    subject: subject?.name ?? null,
    subjectId: subject?.id ?? null,
    zone: store.cases.zoneOf(caseId),
    marking: store.markings.of(faceId),
  };
}

/** The face that stands for this one in its case, after whatever was corrected by hand. */
export function standingFace(store: Store, caseId: number, faceId: number): CaseFace {
  return caseFace(
    store,
    caseId,
    found(store.markings.standingFor(caseId, faceId), 'face any more: its mark was taken back'),
  );
}

/** Some of a detection's faces as they stand in a case: without those that were replaced, and with those set by hand. */
export function asMarked(store: Store, caseId: number, detectionId: number, faces: Face[]): Face[] {
  const markings = store.markings.inDetection(caseId, detectionId);
  return [...faces, ...markings.map(({ faceId }) => store.faces.get(faceId)!)].filter(
    ({ id }) => !markings.some(({ replaces }) => replaces === id),
  );
}

function freeName(store: Store, caseId: number, typed: string, ownId?: number): string {
  const name = cleanName(typed);
  const taken = store.galleries.list(caseId).some((gallery) => gallery.name === name && gallery.id !== ownId);
  if (taken) throw new Error(`This case already has a gallery named ${name}.`);
  return name;
}

export function listGalleries(context: Context, caseId: number): Gallery[] {
  context.permit('look', { caseId });
  return context.read((store) => store.galleries.list(caseId));
}

export function createGallery(context: Context, caseId: number, role: Role, name: string): Gallery {
  context.permit('investigate', { caseId });
  return context.write((store) => {
    found(store.cases.get(caseId), 'case');
    return store.galleries.get(store.galleries.add(caseId, role, freeName(store, caseId, name)))!;
  });
}

export function galleryNamed(context: Context, caseId: number, typed: string): Gallery {
  const name = cleanName(typed);
  return found(
    listGalleries(context, caseId).find((gallery) => gallery.name === name),
    `gallery as ${name} in this case`,
  );
}

/** The case's first gallery of a role, or the one of that name, which is created if need be. */
export function galleryFor(context: Context, caseId: number, role: Role, typed?: string): Gallery {
  const name = typed && cleanName(typed);
  const gallery = listGalleries(context, caseId).find((each) => each.role === role && (!name || each.name === name));
  return gallery ?? createGallery(context, caseId, role, name!);
}

export function renameGallery(context: Context, id: number, name: string): void {
  context.permit('investigate', { galleryId: id });
  context.write((store) =>
    store.galleries.rename(id, freeName(store, found(store.galleries.caseOf(id), 'gallery'), name, id)),
  );
}

function facesOf(store: Store, { actor }: Context, id: number, members: Member[]): GalleryFace[] {
  const caseId = found(store.galleries.caseOf(id), 'gallery');
  // A correction would show a blind reviewer which face was taken for the lead.
  const hidden = waitingIn(store, actor, caseId).length > 0 && { marking: null };
  return members.map(({ faceId, undecided }) => ({
    ...caseFace(store, caseId, faceId),
    ...hidden,
    undecided: undecided === 1,
  }));
}

export function listGalleryFaces(context: Context, id: number, page: Page): GalleryFace[] {
  context.permit('look', { galleryId: id });
  return context.read((store) => facesOf(store, context, id, store.galleries.members(id, page)));
}

export async function listFacesByTime(context: Context, id: number, page: Page): Promise<GalleryFace[]> {
  context.permit('look', { galleryId: id });
  const members = await pageByTime(context, id, page);
  return context.read((store) => facesOf(store, context, id, members));
}

/** Every face in the same image as this one. */
export function listFacesBeside(context: Context, faceId: number): Face[] {
  context.permit('look', { faceId });
  return context.read((store) => {
    const { detectionId, picture } = found(store.faces.get(faceId), 'face');
    return store.faces.ofDetection(detectionId).filter((face) => face.picture === picture);
  });
}

/** Says which face an ID photo is of, in place of the one that stood for it. */
export function chooseFace(context: Context, caseId: number, insteadOf: number, faceId: number): void {
  context.permit('investigate', { caseId });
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
}
