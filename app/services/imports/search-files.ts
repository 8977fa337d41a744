// A whole search in one call, from the files to the ranked list.
import type { Face, Gallery, GalleryFace } from '../../domain/cases/records.ts';
import { whereabouts } from '../../domain/cases/wording.ts';
import { reported } from '../../domain/faces/condition.ts';
import { OTHER_ROLE, type Role } from '../../domain/faces/faces.ts';
import { isOfRoster, nextDepth, type Candidate, type OpenSearch } from '../../domain/search/searches.ts';
import { spanIn, type Origin, type TypedDetails } from '../../domain/shared/origin.ts';
import { provenanceIn } from '../../domain/shared/provenance.ts';
import type { Receipt } from '../../domain/shared/receipts.ts';
import { caseNamed, openOrCreateCase, requireDetails } from '../cases/cases.ts';
import { galleryFor, galleryNamed } from '../cases/galleries.ts';
import type { Context } from '../context.ts';
import { nameSubject } from '../rosters/naming.ts';
import { getSearch, listCandidates } from '../search/results.ts';
import { extendSearch, listMore } from '../search/scoring.ts';
import { addSearch } from '../search/start.ts';
import { defineCall, type InputOf } from '../shared/call.ts';
import { DETAILS, FILTER, FLAG, ID, NAME } from '../shared/fields.ts';
import { FILE_OR_FOLDER, FILES } from '../shared/file-fields.ts';
import type { Selection } from '../shared/grants.ts';
import { importFiles, soleProbeOf } from './bring.ts';
import { chosenFace, FACE } from './probe.ts';
import { listAllReceipts } from './receipts.ts';

export type Listed = ReturnType<typeof listed>;

export interface FileSearch {
  search: OpenSearch;
  /** With all the faces in its file, in the order of their numbers. */
  probe: GalleryFace & { faces: Face[] };
  /** Whether somebody else has the subject's name, and was kept apart. */
  apart: boolean;
  candidates: Listed[];
  /** The photo's, then the stills'. */
  receipts: Receipt[];
}

export const REQUEST = {
  /** Which of the photo's faces: its number from the left, or a point in it. */
  face: FACE.optional(),
  photo: FILE_OR_FOLDER,
  caseName: NAME,
  top: ID,
  filter: FILTER.optional(),
  subject: NAME.optional(),
  samePerson: FLAG,
};
type Request = InputOf<typeof REQUEST>;

export function listed(
  { face, position, standing, fresh, others, times, change, rank, entry, ...rates }: Candidate,
  origin?: Origin,
) {
  const { box, condition, subject, marking, repairs } = face;
  return {
    rank,
    ...whereabouts(face, origin),
    box,
    ...rates,
    condition: condition && reported(condition),
    subject: subject ?? undefined,
    reference: entry?.reference ?? undefined,
    fields: entry?.fields,
    byHand: marking?.kind,
    corrections: repairs,
  };
}

export async function bring(context: Context, { id: galleryId }: Gallery, files: Selection, details?: TypedDetails) {
  const importId = await importFiles(context, { galleryId, files, details });
  const rows = listAllReceipts(context, { importId });
  const receipts = rows.map(({ status, detectionId, image, ...rest }): Receipt => {
    if (status === null) throw new Error('The import was cancelled.');
    return { ...rest, status };
  });
  return { importId, receipts, byDetection: Map.groupBy(rows, ({ detectionId }) => detectionId) };
}

export async function bringProbe(
  context: Context,
  caseId: number,
  role: Role,
  { photo, subject, samePerson, face }: Request,
) {
  await context.models.model();
  const gallery = galleryFor(context, caseId, role);
  context.read((store) => requireDetails(store, caseId));
  const { importId, receipts } = await bring(context, gallery, { paths: [photo] });
  const main = soleProbeOf(context, importId, role);
  if (!main) throw new Error(`${photo} holds several files. Give one photo to search with.`);
  const probe = chosenFace(context, gallery, main, face);
  const named = subject
    ? await nameSubject(context, { caseId, faceId: probe.id, name: subject, samePerson })
    : undefined;
  return { probe, receipts, apart: named?.apart ?? false };
}

export async function ranked(context: Context, searchId: number, { top, filter }: Pick<Request, 'top' | 'filter'>) {
  await extendSearch(context, { searchId });
  for (;;) {
    const candidates = await listCandidates(context, { searchId, offset: 0, limit: top, filter });
    const search = getSearch(context, { searchId });
    if (candidates.length === top || search.unlisted === 0 || isOfRoster(search) || filter?.standingOut)
      return { candidates, search };
    await listMore(context, { searchId, rows: nextDepth(search) });
  }
}

/** Imports an ID photo and stills into a case's first galleries, and ranks those stills' faces. */
export const searchFiles = defineCall(
  'investigate',
  { ...REQUEST, stills: FILES, details: DETAILS.optional() },
  async (context, request): Promise<FileSearch> => {
    const { stills, details = {} } = request;
    const provenance = { ...provenanceIn(details), ...spanIn(details) };
    await context.models.model();
    const { id: caseId } = openOrCreateCase(context, request.caseName);
    const { probe, receipts, apart } = await bringProbe(context, caseId, 'id', request);
    const gallery = galleryFor(context, caseId, 'spot');
    const { importId, byDetection, ...brought } = await bring(context, gallery, stills, details);
    const { search, candidates } = await ranked(
      context,
      await addSearch(context, { galleryId: gallery.id, importId, probeFaceId: probe.id }),
      request,
    );

    // Copies of one file count once towards the error rates, but each is listed under its own path.
    let copies = 0;
    const withCopies = candidates.flatMap((candidate) =>
      byDetection
        .get(candidate.face.marking?.detectionId ?? candidate.face.detectionId)!
        .map(({ file, entry = null }, i) => {
          const rank = candidate.rank + (i > 0 ? ++copies : copies);
          return listed({ ...candidate, rank }, { ...provenance, file, entry });
        }),
    );
    return {
      search,
      probe,
      apart,
      candidates: withCopies.slice(0, request.top),
      receipts: [...receipts, ...brought.receipts],
    };
  },
);

/** Ranks all that a gallery holds against a photo: its spots against an ID photo, or its ID photos against a still. */
export const searchGallery = defineCall(
  'investigate',
  { ...REQUEST, gallery: NAME.optional() },
  async (context, request): Promise<FileSearch> => {
    const { id: caseId } = caseNamed(context, { name: request.caseName });
    const gallery = request.gallery
      ? galleryNamed(context, caseId, request.gallery)
      : galleryFor(context, caseId, 'spot');
    const { probe, receipts, apart } = await bringProbe(context, caseId, OTHER_ROLE[gallery.role], request);
    const { search, candidates } = await ranked(
      context,
      await addSearch(context, { galleryId: gallery.id, importId: null, probeFaceId: probe.id }),
      request,
    );
    return { search, probe, apart, receipts, candidates: candidates.map((each) => listed(each)) };
  },
);
