// How a roster's rows become subjects.
import type { Gallery, Subject } from '../../domain/cases/records.ts';
import type { RosterRow } from '../../domain/imports/imports.ts';
import { isSurely, labelOf } from '../../domain/rosters/subjects.ts';
import { sameName } from '../../domain/shared/names.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context } from '../context.ts';
import { settleNamesakes } from './namesakes.ts';

const KEPT_APART =
  'Another subject has this name or reference, and the photos were not shown to be of one person, so they were kept apart.';

function subjectFor(store: Store, caseId: number, importId: number, name: string, reference: string | null): number {
  const row = { name, reference };
  const known = (reference === null ? [] : store.subjects.sharing(caseId, row)).find((other) =>
    isSurely(row, other, store.subjects.hasRowIn(other.id, importId)),
  );
  return known?.id ?? store.subjects.add(caseId, name, reference);
}

/**
 * Gives a row's name to the face that stands for its photo.
 * @returns why it was not given, if so
 */
export function nameFromRoster(
  store: Store,
  { id: galleryId, caseId }: Gallery,
  sha256: string,
  importId: number,
  { subject: name, reference = null }: RosterRow,
): string | undefined {
  const faceIds = store.galleries.membersFrom(galleryId, sha256).map(({ faceId }) => faceId);
  if (!name || faceIds.length === 0) return undefined;
  // A subject who has only the row's name gains its reference, which parts namesakes who were joined without one.
  const gainsReference = (own: Subject): boolean => reference !== null && labelOf(own.name, reference) === name;
  const [own] = faceIds.flatMap((id) => store.subjects.of(caseId, id) ?? []).filter((each) => !gainsReference(each));
  if (own && (sameName(own.name, name) || isSurely({ name, reference }, own, own.reference === reference)))
    return undefined;
  if (own) return `The case has this very photo as that of ${own.name}, and it keeps that name. Check whose it is.`;
  if (faceIds.length > 1) return `It has faces on several pages, so none was named ${name}. Name the right one.`;
  store.subjects.assign(caseId, faceIds[0]!, subjectFor(store, caseId, importId, name, reference));
  return undefined;
}

/** Once its photos are in, joins a roster's namesakes who are one person, and says in the receipts who stays apart. */
export async function settleRoster(
  context: Context,
  caseId: number,
  importId: number,
  samePerson: boolean,
): Promise<void> {
  const apart: number[] = [];
  for (const named of context.read((store) => store.subjects.namedBy(importId))) {
    const settled = await settleNamesakes(context, caseId, named, samePerson);
    if (settled.apart) apart.push(settled.id);
  }
  if (apart.length > 0)
    context.write((store) => apart.forEach((id) => store.imports.noteForSubject(importId, id, KEPT_APART)));
}
