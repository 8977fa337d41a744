import type { Face, GalleryFace } from '../../domain/cases/records.ts';
import { best } from '../../domain/faces/faces.ts';
import { area, intersectionOverUnion } from '../../domain/faces/geometry.ts';
import { found } from '../../domain/shared/errors.ts';
import { asMarked, caseFace } from '../cases/faces.ts';
import { defineCall } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';
import { inSamePlace } from './gallery-membership.ts';

/**
 * The face to search with in an import's first file: the largest that its gallery holds of it. For an ID photo that is
 * a page's main face, or the one that a user picked. `among` says how many there are.
 */
export const firstFaceOf = defineCall(
  'look',
  { importId: ID },
  (context, { importId: id }): (GalleryFace & { among: number }) | null =>
    context.read((store) => {
      const { galleryId } = found(store.imports.get(id), 'import');
      const detectionId = store.imports.receipts(id, { offset: 0, limit: 1 })[0]?.detectionId;
      const caseId = store.galleries.caseOf(galleryId)!;
      const faces = detectionId ? asMarked(store, caseId, detectionId, store.faces.ofDetection(detectionId)) : [];
      const members = (faces[0] ? store.galleries.membersFrom(galleryId, faces[0].sha256) : []).map((member) => ({
        ...store.faces.get(member.faceId)!,
        undecided: member.undecided === 1,
      }));
      const member = best(members, ({ box }) => area(box));
      if (!member) return null;
      // The gallery may hold it as another detector found it.
      const overlap = (face: Face): number =>
        inSamePlace(face, member) ? intersectionOverUnion(face.box, member.box) : 0;
      const face = best(faces, overlap)!;
      if (overlap(face) === 0)
        throw new Error('This detector does not find the face that stands for this ID photo in its case.');
      const { undecided } = member;
      return { ...caseFace(store, caseId, face.id), undecided, among: members.length };
    }),
);
