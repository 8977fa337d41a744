import { z } from 'zod';
import type { Face, Gallery, GalleryFace } from '../../domain/cases/records.ts';
import { facesText } from '../../domain/cases/wording.ts';
import { best, mainFace } from '../../domain/faces/faces.ts';
import { area, intersection, intersectionOverUnion } from '../../domain/faces/geometry.ts';
import { found } from '../../domain/shared/errors.ts';
import { asMarked, caseFace, chooseFace } from '../cases/faces.ts';
import type { Context } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';
import { inSamePlace } from './gallery-membership.ts';

/**
 * The face to search with in an import's first file: the main one that its gallery holds of it. For an ID photo that may
 * be one that a user picked. `among` says how many there are.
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
      const member = members[0] && mainFace(members, members[0].image);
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

/** A face's number from 1, or a point in it. */
export const FACE = z.union([ID, z.tuple([z.number(), z.number()])]);

/** By page or time, and then from left to right. */
function inReadingOrder(faces: Face[]): Face[] {
  const place = ({ page, track }: Face): number => page ?? track?.firstSeen ?? 0;
  return faces.toSorted((p, q) => place(p) - place(q) || p.box[0] - q.box[0]);
}

/**
 * The face that a user has named in a file or, with none named, its main one. A choice in an ID photo stands from then on.
 * @returns it, with all the file's faces in the order of their numbers
 */
export function chosenFace(
  context: Context,
  { caseId, role }: Gallery,
  main: GalleryFace,
  choice?: z.infer<typeof FACE>,
): GalleryFace & { faces: Face[] } {
  const detectionId = main.marking?.detectionId ?? main.detectionId;
  const faces = context.read((store) =>
    inReadingOrder(asMarked(store, caseId, detectionId, store.faces.ofDetection(detectionId))),
  );
  if (choice === undefined) return { ...main, faces };
  const [face, another] =
    typeof choice === 'number'
      ? faces.slice(choice - 1, choice)
      : faces.filter(({ box }) => area(intersection(box, [...choice, 1, 1])) > 0);
  if (!face || another)
    throw new Error(
      `${another ? 'Several faces are' : 'There is no face'} ${typeof choice === 'number' ? choice : `at ${choice.join(',')}`} in ${main.file}. It has ${facesText(faces)}.`,
    );
  if (role === 'id' && face.picture === main.picture)
    chooseFace(context, { caseId, insteadOf: main.id, faceId: face.id });
  return { ...context.read((store) => caseFace(store, caseId, face.id)), undecided: false, faces };
}
