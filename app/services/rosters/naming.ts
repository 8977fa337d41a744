import { z } from 'zod';
import type { Subject } from '../../domain/cases/records.ts';
import { requireAsSeen } from '../../domain/shared/edits.ts';
import { cleanName, sameName } from '../../domain/shared/names.ts';
import { ownFace } from '../cases/faces.ts';
import { defineCall } from '../shared/call.ts';
import { FLAG, ID, NAME, SEEN } from '../shared/fields.ts';
import { namesakesOf, requireIdPhotos, settleNamesakes } from './namesakes.ts';

export const listSubjects = defineCall('look', { caseId: ID }, (context, { caseId }): Subject[] =>
  context.read((store) => store.subjects.list(caseId)),
);

const NAMING = {
  caseId: ID,
  faceId: ID,
  name: NAME,

  /** All their other ID photos, as the user has picked them. Without it, a new name is for this photo alone. */
  photos: z.array(ID).optional(),
  /** The user says that the other subject of this name is the same person. */
  samePerson: FLAG,
  seen: SEEN,
};

/**
 * Says whose an ID photo is. A subject's photos are searched together.
 * @returns the subject, and whether somebody else of that name stays apart from them
 */
export const nameSubject = defineCall(
  'investigate',
  NAMING,
  async (
    context,
    { caseId, faceId, photos, samePerson = false, seen, ...typed },
  ): Promise<Subject & { apart: boolean }> => {
    const name = cleanName(typed.name);
    const named = context.write((store, _, log) => {
      const faces = [faceId, ...(photos ?? [])].map((id) => ownFace(store, caseId, id).id);
      if (new Set(faces).size > 1) requireIdPhotos(store, caseId, faces);
      const before = store.subjects.of(caseId, faces[0]!);
      requireAsSeen({ name: before?.name ?? null, photos: before?.faceIds ?? [] }, seen, {
        name: 'the subject’s name',
        photos: 'the list of their photos’ numbers',
      });
      const owner = faces
        .slice(1)
        .map((face) => store.subjects.of(caseId, face))
        .find((each) => each && each.id !== before?.id && !sameName(each.name, name));
      if (owner)
        throw new Error(
          `One of these photos is of ${owner.name}, and it keeps that name. Change it in their own search first.`,
        );
      const id = before && (photos || before.name === name) ? before.id : store.subjects.add(caseId, name);
      // Their roster's rows follow, so that erasing them still finds those that gave no photo.
      if (before?.id === id && namesakesOf(store, caseId, before, 2).length === 0)
        store.imports.renameSubject(caseId, before.name, name);
      store.subjects.rename(id, name);
      for (const face of faces) store.subjects.assign(caseId, face, id);
      for (const face of (photos && before?.faceIds) ?? [])
        if (!faces.includes(face)) store.subjects.assign(caseId, face, null);
      log('subject', { case: caseId, subject: id, faces });
      return id;
    });
    const namesakes = context.read((store) => namesakesOf(store, caseId, store.subjects.get(caseId, named)!, 3).length);
    const { id, apart } = await settleNamesakes(context, caseId, named, samePerson && namesakes === 1);
    const subject = context.read((store) => store.subjects.get(caseId, id)!);
    if (samePerson && apart && subject.faceIds.length === 1)
      throw new Error(
        `Several people in this case are called ${name}, and this photo looks like none of them. Give each a name of their own, or choose in the window.`,
      );
    return { ...subject, apart };
  },
);
