// The whole job in one call, for the command line.
import type { Gallery } from '../../domain/cases/records.ts';
import { reported, type Filter } from '../../domain/faces/condition.ts';
import { OTHER_ROLE, type Role } from '../../domain/faces/faces.ts';
import { nextDepth, type Candidate, type OpenSearch } from '../../domain/search/searches.ts';
import { provenanceIn, spanIn, type Origin, type TypedDetails } from '../../domain/shared/origin.ts';
import type { Receipt } from '../../domain/shared/receipts.ts';
import { EVERYTHING } from '../../domain/shared/records.ts';
import { timesOf } from '../../domain/shared/times.ts';
import { caseNamed, openOrCreateCase, requireDetails } from '../cases/cases.ts';
import { galleryFor, galleryNamed } from '../cases/galleries.ts';
import { nameSubject } from '../rosters/naming.ts';
import { getSearch, listCandidates } from '../search/results.ts';
import { createSearch, extendSearch, listMore } from '../search/scoring.ts';
import type { Context } from '../workbench.ts';
import { createImport, firstFaceOf } from './jobs.ts';
import { runImport, type ImportProgress } from './run.ts';

export type Listed = ReturnType<typeof listed>;

export interface FileSearch {
  search: OpenSearch;
  probe: NonNullable<ReturnType<typeof firstFaceOf>>;
  /** Whether somebody else has the subject's name, and was kept apart. */
  apart: boolean;
  candidates: Listed[];
  /** The photo's, then the stills'. */
  receipts: Receipt[];
}

interface Request {
  photo: string;
  caseName: string;
  top: number;
  filter?: Filter;
  subject?: string;
  samePerson?: boolean;
}

function listed({ face, position, standing, fresh, others, times, change, rank, ...rates }: Candidate, origin: Origin) {
  const { box, condition, page, track, subject, marking, repairs } = face;
  const known = <T>(value: T): NonNullable<T> | undefined => value || undefined;
  return {
    rank,
    file: origin.file,
    entry: known(origin.entry),
    page: known(page),
    box,
    ...rates,
    condition: condition && reported(condition),
    subject: known(subject),
    track: known(track),
    exhibit: known(origin.exhibit),
    camera: known(origin.camera),
    byHand: marking?.kind,
    corrections: repairs,
    ...timesOf(face),
  };
}

async function bring(
  context: Context,
  { id }: Gallery,
  paths: string[],
  details?: TypedDetails,
  progress?: ImportProgress,
) {
  const importId = await createImport(context, id, { paths }, details);
  await runImport(context, importId, progress);
  const rows = context.read((store) => store.imports.receipts(importId, EVERYTHING));
  const receipts = rows.map(({ status, detectionId, image, ...rest }): Receipt => {
    if (status === null) throw new Error('The import was cancelled.');
    return { ...rest, status };
  });
  return { importId, receipts, byDetection: Map.groupBy(rows, ({ detectionId }) => detectionId) };
}

async function bringProbe(context: Context, caseId: number, role: Role, { photo, subject, samePerson }: Request) {
  await context.models.model();
  const gallery = galleryFor(context, caseId, role);
  context.read((store) => requireDetails(store, caseId));
  const { importId, receipts } = await bring(context, gallery, [photo]);
  if (receipts.length > 1) throw new Error(`${photo} holds several files. Give one photo to search with.`);
  const probe = firstFaceOf(context, importId);
  const { file, reason } = receipts[0]!;
  if (!probe) throw new Error(`The ${role === 'id' ? 'ID photo' : 'still'} ${file} cannot be used. ${reason}`);
  const named = subject ? await nameSubject(context, caseId, probe.id, { name: subject, samePerson }) : undefined;
  return { probe, receipts, apart: named?.apart ?? false };
}

async function ranked(context: Context, scope: Parameters<typeof createSearch>[1], { top, filter }: Request) {
  const searchId = await createSearch(context, scope);
  while ((await extendSearch(context, searchId)) > 0);
  for (;;) {
    const candidates = listCandidates(context, searchId, { offset: 0, limit: top }, filter);
    const search = getSearch(context, searchId);
    if (candidates.length === top || search.unlisted === 0 || filter?.standingOut) return { candidates, search };
    await listMore(context, searchId, { rows: nextDepth(search) });
  }
}

/** Imports an ID photo and stills into a case's first galleries, and ranks those stills' faces. */
export async function searchFiles(
  context: Context,
  request: Request & { stills: string[]; details?: TypedDetails },
  onProgress?: ImportProgress,
): Promise<FileSearch> {
  context.permit('investigate');
  const { stills, details = {} } = request;
  const provenance = { ...provenanceIn(details), ...spanIn(details) };
  await context.models.model();
  const { id: caseId } = openOrCreateCase(context, request.caseName);
  const { probe, receipts, apart } = await bringProbe(context, caseId, 'id', request);
  const gallery = galleryFor(context, caseId, 'spot');
  const { importId, byDetection, ...brought } = await bring(context, gallery, stills, details, onProgress);
  const { search, candidates } = await ranked(
    context,
    { galleryId: gallery.id, importId, probeFaceId: probe.id },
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
}

/** Ranks all that a gallery holds against a photo: its spots against an ID photo, or its ID photos against a still. */
export async function searchGallery(context: Context, request: Request & { gallery?: string }): Promise<FileSearch> {
  context.permit('investigate');
  const { id: caseId } = caseNamed(context, request.caseName);
  const gallery = request.gallery
    ? galleryNamed(context, caseId, request.gallery)
    : galleryFor(context, caseId, 'spot');
  const { probe, receipts, apart } = await bringProbe(context, caseId, OTHER_ROLE[gallery.role], request);
  const { search, candidates } = await ranked(
    context,
    { galleryId: gallery.id, importId: null, probeFaceId: probe.id },
    request,
  );
  const unknown = { entry: null, exhibit: '', camera: '', clockOffset: null };
  return {
    search,
    probe,
    apart,
    receipts,
    candidates: candidates.map((each) => listed(each, each.face.origins[0] ?? { ...unknown, file: each.face.file })),
  };
}
