import type { Condition, Filter } from '../../domain/condition.ts';
import type { Meaning } from '../../domain/error-rates.ts';
import type { Role } from '../../domain/faces.ts';
import type { Box } from '../../domain/geometry.ts';
import type { Receipt } from '../../domain/receipts.ts';
import { EVERYTHING, type GalleryFace } from '../../domain/records.ts';
import { openOrCreateCase, requireDetails } from '../cases.ts';
import { listGalleries } from '../galleries.ts';
import { createImport, firstFaceOf, runImport } from '../imports/jobs.ts';
import { nameSubject } from '../subjects.ts';
import type { Context, Progress } from '../workbench.ts';
import { getSearch, listCandidates } from './results.ts';
import { createSearch, extendSearch } from './scoring.ts';

export interface FileSearch {
  search: ReturnType<typeof getSearch>;
  idFace: GalleryFace;
  candidates: (Meaning & {
    rank: number;
    file: string;
    box: Box;
    score: number;
    condition: Condition | null;
    unsuitable: boolean;
  })[];
  /** The ID photo's, then the stills'. */
  receipts: Receipt[];
}

/** The whole job in one call: imports an ID photo and stills into a case's first galleries, and ranks those stills' faces. */
export async function searchFiles(
  context: Context,
  request: { idPhoto: string; stills: string[]; caseName: string; top: number; filter?: Filter; subject?: string },
  onProgress?: Progress,
): Promise<FileSearch> {
  context.permit('investigate');
  await context.models.model();
  const { id: caseId } = openOrCreateCase(context, request.caseName);
  const galleries = listGalleries(context, caseId);
  context.read((store) => requireDetails(store, caseId));

  async function bring(role: Role, paths: string[], progress?: Progress) {
    const galleryId = galleries.find((gallery) => gallery.role === role)!.id;
    const importId = await createImport(context, galleryId, { paths });
    await runImport(context, importId, progress);
    const rows = context.read((store) => store.imports.receipts(importId, EVERYTHING));
    const receipts = rows.map(({ file, status, faces, reason }): Receipt => {
      if (status === null) throw new Error('The import was cancelled.');
      return { file, status, faces, reason };
    });
    return { galleryId, importId, receipts, byDetection: Map.groupBy(rows, ({ detectionId }) => detectionId) };
  }

  const id = await bring('id', [request.idPhoto]);
  const idFace = firstFaceOf(context, id.importId);
  if (!idFace) throw new Error(`The ID photo ${id.receipts[0]?.file} cannot be used. ${id.receipts[0]?.reason}`);

  if (request.subject) nameSubject(context, caseId, idFace.id, request.subject);

  const { galleryId, importId, receipts, byDetection } = await bring('spot', request.stills, onProgress);
  const searchId = await createSearch(context, { galleryId, importId, probeFaceId: idFace.id });
  for (let left = 1; left > 0;) left = await extendSearch(context, searchId);

  // Copies of one file count once towards the error rates, but each is listed under its own path.
  let copies = 0;
  const candidates = listCandidates(context, searchId, { offset: 0, limit: request.top }, request.filter)
    .flatMap(({ face: { detectionId, box, condition }, rank, position, standing, fresh, others, times, ...rest }) =>
      byDetection
        .get(detectionId)!
        .map(({ file }, i) => ({ rank: rank + (i > 0 ? ++copies : copies), file, box, ...rest, condition })),
    )
    .slice(0, request.top);
  return { search: getSearch(context, searchId), idFace, candidates, receipts: [...id.receipts, ...receipts] };
}
