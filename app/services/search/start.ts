// How a search begins.
import { setTimeout } from 'node:timers/promises';
import { flawOf } from '../../domain/faces/condition.ts';
import { found } from '../../domain/shared/errors.ts';
import type { NewSearch } from '../../store/search/searches.ts';
import type { Store } from '../../store/workspace.ts';
import { requireDetails } from '../cases/cases.ts';
import { isSighting, ownFace } from '../cases/faces.ts';
import type { Context } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';
import { VERSION } from '../shared/settings.ts';
import { extendSearch } from './scoring.ts';
import { addFootageSearch, SOUGHT } from './sightings.ts';

/** The face with its subject's other ID photos, less those too poor to compare. It comes first. */
export function withSubject(store: Store, caseId: number, faceId: number): number[] {
  const others = isSighting(store, caseId, faceId)
    ? []
    : (store.subjects.of(caseId, faceId)?.faceIds.filter((id) => !isSighting(store, caseId, id)) ?? []);
  // A photo counts once. Schema 6 kept a corrected face beside the detector's.
  const photos = Map.groupBy(
    [faceId, ...others.toReversed()].map((id) => store.faces.get(id)!),
    ({ picture }) => picture,
  );
  const suitable = [...photos.values()].flatMap(([face]) =>
    face!.condition && flawOf(face!.condition) ? [] : face!.id,
  );
  return suitable.length > 0 ? suitable : [faceId];
}

/** Stores a search with no scores yet. `extendSearch` fills it. */
export async function addSearch(context: Context, { probeFaceId, ...scope }: NewSearch): Promise<number> {
  context.permit('investigate', { galleryId: scope.galleryId });
  const model = await context.models.model();
  return context.write((store, stamp, log) => {
    const { caseId, role } = found(store.galleries.get(scope.galleryId), 'gallery');
    requireDetails(store, caseId);
    const probe = ownFace(store, caseId, probeFaceId).id;
    if (
      role === 'spot' &&
      store.galleries.holding(caseId, probe).every((each) => each.role === 'spot') &&
      isSighting(store, caseId, probe)
    )
      throw new Error(
        'This face is a sighting, whose error rates are not an ID photo’s. Search the footage for it instead.',
      );
    const faces = role === 'spot' ? withSubject(store, caseId, probe) : [probe];
    if (model.defaultOf) store.promotions.keep(model.defaultOf);
    const id = store.searches.add(scope, faces, model, VERSION, stamp);
    log('search', { case: caseId, search: id, gallery: scope.galleryId, faces });
    return id;
  });
}

/** Answers once the search is scored, or after a second if that takes longer. Its job goes on. */
async function scoredSoon(context: Context, searchId: number): Promise<number> {
  await Promise.race([extendSearch(context, { searchId }), setTimeout(1000, undefined, { ref: false })]);
  return searchId;
}

export const createSearch = defineCall('investigate', { galleryId: ID, probeFaceId: ID }, async (context, scope) =>
  scoredSoon(context, await addSearch(context, { ...scope, importId: null })),
);

/** Searches a gallery of stills for a sighting, or for a person of the case. */
export const searchFootage = defineCall('investigate', SOUGHT, async (context, sought) =>
  scoredSoon(context, await addFootageSearch(context, sought)),
);
