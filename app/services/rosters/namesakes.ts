// Subjects who share a name or a reference. They become one only if their photos look alike, or the user says so.
import { z } from 'zod';
import type { Subject } from '../../domain/cases/records.ts';
import { QUALITY_GROUPS, qualityGroupOf, type QualityGroup } from '../../domain/faces/condition.ts';
import { meanOf, scoreOf } from '../../domain/faces/embeddings.ts';
import { best } from '../../domain/faces/faces.ts';
import type { Model } from '../../domain/models/models.ts';
import { looksAlike, mayBeOne, MOST_NAMESAKES, type Looks } from '../../domain/rosters/subjects.ts';
import { found } from '../../domain/shared/errors.ts';
import { baseName } from '../../domain/shared/origin.ts';
import type { Store } from '../../store/workspace.ts';
import { caseFace, isSighting } from '../cases/faces.ts';
import type { Context, Log } from '../context.ts';
import { embeddingsOf } from '../models/embeddings.ts';
import { defineCall } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';

const MOST_GROUPS_LISTED = 50;

/** @param limit without one, all */
export function namesakesOf(store: Store, caseId: number, subject: Subject, limit?: number): Subject[] {
  return store.subjects
    .sharing(caseId, subject, limit)
    .filter((other) => other.id !== subject.id && mayBeOne(subject, other));
}

export function requireIdPhotos(store: Store, caseId: number, faceIds: number[]): void {
  const sighting = faceIds.find((id) => isSighting(store, caseId, id));
  if (sighting)
    throw new Error(
      `${baseName(caseFace(store, caseId, sighting).file)} came to this case as a still. A sighting never joins a subject’s ID photos, since a wrong lead would then confirm itself.`,
    );
}

/** The earliest keeps their name. @returns the subject that they now are */
function join(store: Store, log: Log, caseId: number, ids: number[], byLooks: boolean): number {
  const [first = 0, ...others] = ids.toSorted((p, q) => p - q);
  if (others.length > 0)
    requireIdPhotos(
      store,
      caseId,
      ids.flatMap((id) => store.subjects.get(caseId, id)!.faceIds),
    );
  for (const id of others) store.subjects.merge(id, first);
  if (others.length > 0) log('subjects-joined', { case: caseId, subjects: [first, ...others], byLooks });
  return first;
}

/** A subject as a search would see them: the mean of their photos, in the condition of the poorest. */
async function looksOf(context: Context, { towers }: Model, { faceIds }: Subject): Promise<Looks> {
  const embedding = meanOf(await embeddingsOf(context, faceIds, towers.id));
  const groups = context.read((store) =>
    faceIds.map((id): QualityGroup => qualityGroupOf(store.faces.get(id)!.condition!)),
  );
  return { embedding, group: QUALITY_GROUPS.findLast((group) => groups.includes(group))! };
}

/** With no calibration, nobody can be told to look alike. */
async function lookAlikeAmong(context: Context, subject: Subject, others: Subject[]): Promise<Subject | undefined> {
  const model = await context.models.model();
  if (!model.calibration) return undefined;
  const own = await looksOf(context, model, subject);
  const alike = [];
  for (const other of others) {
    const theirs = await looksOf(context, model, other);
    if (looksAlike(model.calibration, own, theirs))
      alike.push({ other, score: scoreOf(own.embedding, theirs.embedding) });
  }
  return best(alike, ({ score }) => score)?.other;
}

/**
 * Joins a subject to the namesake who looks like them or, on the user's word, to all.
 * @returns who they now are, and whether a namesake stays apart
 */
export async function settleNamesakes(
  context: Context,
  caseId: number,
  id: number,
  samePerson: boolean,
): Promise<{ id: number; apart: boolean }> {
  const { subject, others } = context.read((store) => {
    const own = store.subjects.get(caseId, id);
    return {
      subject: own,
      others: own ? namesakesOf(store, caseId, own, samePerson ? undefined : MOST_NAMESAKES + 2) : [],
    };
  });
  if (!subject || others.length === 0) return { id, apart: false };
  const mayJoin = ({ faceIds }: Subject): boolean =>
    context.read((store) => !faceIds.some((faceId) => isSighting(store, caseId, faceId)));
  const alike =
    samePerson || others.length > MOST_NAMESAKES || !mayJoin(subject)
      ? undefined
      : await lookAlikeAmong(context, subject, others.filter(mayJoin));
  const joining = samePerson ? others : alike ? [alike] : [];
  if (joining.length === 0) return { id, apart: true };
  return context.write((store, _, log) => {
    const ids = [subject, ...joining].flatMap((each) => store.subjects.get(caseId, each.id)?.id ?? []);
    return { id: join(store, log, caseId, ids, !samePerson), apart: joining.length < others.length };
  });
}

/** The groups of subjects who might be one, the newest first. */
export const listNamesakes = defineCall('look', { caseId: ID }, (context, { caseId }): Subject[][] =>
  context.read((store) =>
    Iterator.from(store.subjects.shared(caseId))
      .map((shared) =>
        store.subjects.sharing(caseId, shared, MOST_NAMESAKES + 1).filter((each) => mayBeOne(shared, each)),
      )
      .filter(({ length }) => length > 1 && length <= MOST_NAMESAKES)
      .take(MOST_GROUPS_LISTED)
      .toArray(),
  ),
);

/** The user says that these are one person. */
export const joinSubjects = defineCall(
  'investigate',
  { caseId: ID, subjectIds: z.array(ID).min(2) },
  (context, { caseId, subjectIds: ids }) => {
    context.write((store, _, log) => {
      for (const id of ids) found(store.subjects.get(caseId, id), 'subject in this case');
      join(store, log, caseId, [...new Set(ids)], false);
    });
  },
);
