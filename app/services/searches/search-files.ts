import type { Meaning } from '../../domain/error-rates.ts';
import type { Role } from '../../domain/faces.ts';
import type { Box } from '../../domain/geometry.ts';
import type { Receipt } from '../../domain/receipts.ts';
import type { GalleryFace, Search } from '../../domain/records.ts';
import { openOrCreateCase } from '../cases.ts';
import { listGalleries } from '../galleries.ts';
import { createImport, firstFaceOf, runImport } from '../imports/jobs.ts';
import type { Context, Progress } from '../workbench.ts';
import { getSearch, listCandidates } from './results.ts';
import { createSearch, extendSearch } from './scoring.ts';

const ALL = { offset: 0, limit: -1 };

export interface FileSearch {
  search: Search;
  idFace: GalleryFace;
  candidates: (Meaning & { rank: number; file: string; box: Box; score: number })[];
  /** The ID photo's, then the stills'. */
  receipts: Receipt[];
}

/** The whole job in one call: imports an ID photo and stills into a case's first galleries, and ranks those stills' faces. */
export async function searchFiles(
  context: Context,
  request: { idPhoto: string; stills: string[]; caseName: string; top: number },
  onProgress?: Progress,
): Promise<FileSearch> {
  await context.models.model();
  const galleries = listGalleries(context, openOrCreateCase(context, request.caseName).id);

  async function bring(role: Role, paths: string[], progress?: Progress) {
    const galleryId = galleries.find((gallery) => gallery.role === role)!.id;
    const importId = await createImport(context, galleryId, { paths });
    await runImport(context, importId, progress);
    const rows = context.read((store) => store.imports.receipts(importId, ALL));
    const receipts = rows.map(({ file, status, faces, reason }): Receipt => {
      if (status === null) throw new Error('The import was cancelled.');
      return { file, status, faces, reason };
    });
    return { galleryId, importId, receipts, byDetection: Map.groupBy(rows, ({ detectionId }) => detectionId) };
  }

  const id = await bring('id', [request.idPhoto]);
  const idFace = firstFaceOf(context, id.importId);
  if (!idFace) throw new Error(`The ID photo ${id.receipts[0]?.file} cannot be used. ${id.receipts[0]?.reason}`);

  const { galleryId, importId, receipts, byDetection } = await bring('spot', request.stills, onProgress);
  const searchId = await createSearch(context, { galleryId, importId, probeFaceId: idFace.id });
  for (let left = 1; left > 0;) left = await extendSearch(context, searchId);

  // Copies of one file count once towards the error rates, but each is listed under its own path.
  const candidates = listCandidates(context, searchId, { offset: 0, limit: request.top })
    .flatMap(({ face, rank: _, ...rest }) =>
      byDetection.get(face.detectionId)!.map(({ file }) => ({ file, box: face.box, ...rest })),
    )
    .slice(0, request.top)
    .map((candidate, i) => ({ rank: i + 1, ...candidate }));
  return { search: getSearch(context, searchId), idFace, candidates, receipts: [...id.receipts, ...receipts] };
}
