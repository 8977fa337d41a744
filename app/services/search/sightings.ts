// A search with a spot, or with a person's best spots, among the case's other footage.
import { qualityGroupOf } from '../../domain/faces/condition.ts';
import { onFootage } from '../../domain/models/models.ts';
import { found } from '../../domain/shared/errors.ts';
import type { Store } from '../../store/workspace.ts';
import { requireDetails } from '../cases/cases.ts';
import { ownFace } from '../cases/faces.ts';
import type { Context } from '../context.ts';
import type { InputOf } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';
import { VERSION } from '../shared/settings.ts';

const MOST_PROBES = 5;

/**
 * The best that can be compared, from as many files as there are.
 * @param faceIds the best first
 */
function probesAmong(store: Store, faceIds: number[]): number[] {
  const faces = faceIds.slice(0, 20 * MOST_PROBES).map((id) => store.faces.get(id)!);
  // Several photos are rated as the poorest of them, so only those as good as the best are added to it.
  const alike = faces.filter(
    ({ condition }) => condition && qualityGroupOf(condition) === qualityGroupOf(faces[0]!.condition!),
  );
  const ofEachFile = Array.from(Map.groupBy(alike, ({ sha256 }) => sha256).values(), ([best]) => best!.id);
  return ofEachFile.length > 0 ? ofEachFile.slice(0, MOST_PROBES) : faceIds.slice(0, 1);
}

export const SOUGHT = { galleryId: ID, faceId: ID.optional(), personId: ID.optional() };

/** Stores such a search with no scores yet. */
export async function addFootageSearch(
  context: Context,
  { galleryId, faceId, personId }: InputOf<typeof SOUGHT>,
): Promise<number> {
  if (!faceId === !personId) throw new Error('Name either a sighting or a person to search with.');
  const model = onFootage(await context.models.model());
  return context.write((store, stamp, log) => {
    const { caseId, role } = found(store.galleries.get(galleryId), 'gallery');
    if (role !== 'spot') throw new Error('Footage is searched in a gallery of stills.');
    requireDetails(store, caseId);
    const known = personId
      ? store.people.facesOf(found(store.people.get(caseId, personId), 'person in this case').id)
      : [ownFace(store, caseId, faceId!).id];
    const faces = probesAmong(store, known);
    if (model.defaultOf) store.promotions.keep(model.defaultOf);
    const id = store.searches.add({ galleryId, importId: null, onFootage: true }, faces, model, VERSION, stamp);
    store.searches.exclude(id, known);
    store.searches.excludeBesideProbes(id);
    log('search', { case: caseId, search: id, gallery: galleryId, faces, onFootage: true, person: personId });
    return id;
  });
}
