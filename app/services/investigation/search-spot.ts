// A whole search with a spot in one call, from its still or its card to the ranked list: in the footage, or in a standing roster.
import { caseNamed, openOrCreateCase } from '../cases/cases.ts';
import { galleryFor, galleryNamed } from '../cases/galleries.ts';
import { bringProbe, listed, ranked, REQUEST, type FileSearch } from '../imports/search-files.ts';
import { getPerson } from '../people/cards.ts';
import { addFootageSearch } from '../search/sightings.ts';
import { defineCall } from '../shared/call.ts';
import { ID, NAME } from '../shared/fields.ts';
import { rosterNamed } from '../standing/rosters.ts';
import { NARROWING, searchRoster, useRoster } from '../standing/search.ts';

const { subject: _, samePerson: __, photo, ...COMMON } = REQUEST;

const SEARCH = {
  ...COMMON,
  // Exactly one of the next three says whom to search for.
  photo: photo.optional(),
  sighting: ID.optional(),
  person: ID.optional(),
  gallery: NAME.optional(),
  roster: NAME.optional(),
  narrowing: NARROWING.optional(),
};

export const searchForSpot = defineCall('investigate', SEARCH, async (context, request): Promise<FileSearch> => {
  const { photo: still, sighting, person: personId, narrowing, top } = request;
  if ([still, sighting, personId].filter(Boolean).length !== 1)
    throw new Error('Name one still, sighting or person to search with.');
  const rosterId = request.roster === undefined ? undefined : rosterNamed(context, { name: request.roster }).id;
  // What is wrong with the roster is said before anything is imported.
  if (rosterId) context.read((store) => useRoster(store, context.actor, rosterId, narrowing));
  const { id: caseId } =
    rosterId && still ? openOrCreateCase(context, request.caseName) : caseNamed(context, { name: request.caseName });
  const brought = still ? await bringProbe(context, caseId, 'spot', { ...request, photo: still }) : undefined;
  const faceId = brought?.probe.id ?? sighting;

  const { id: galleryId } = request.gallery
    ? galleryNamed(context, caseId, request.gallery)
    : galleryFor(context, caseId, 'spot');
  const searchId = rosterId
    ? await searchRoster(context, {
        caseId,
        rosterId,
        narrowing,
        top,
        faceId: faceId ?? (await getPerson(context, { caseId, personId: personId! })).faces[0]!.id,
      })
    : await addFootageSearch(context, { galleryId, faceId, personId });
  const { search, candidates } = await ranked(context, searchId, request);
  return {
    search,
    probe: brought?.probe ?? { ...search.probe, undecided: false, faces: [] },
    apart: false,
    receipts: brought?.receipts ?? [],
    candidates: candidates.map((each) => listed(each)),
  };
});
