// The calls that the window may make. The engine process checks each message against these before acting on it.
import { z } from 'zod';
import type { Case, Face, Gallery, GalleryFace, TrackFrame } from '../domain/cases/records.ts';
import type { Import, ReceiptRow } from '../domain/imports/imports.ts';
import { USES } from '../domain/models/models.ts';
import type { DeviceStatus, Diagnosis, Installation, ModelsStatus } from '../domain/models/system.ts';
import type { Candidate, Explanation, OpenSearch, Search } from '../domain/search/searches.ts';
import { RECEIPT_STATUSES } from '../domain/shared/receipts.ts';
import { ADMIN_INPUTS, type AdminResults } from './admin-calls.ts';
import { details, filter, id, name, nothing, page, provenance, selection } from './fields.ts';
import { REVIEW_INPUTS, type ReviewResults } from './review-calls.ts';

export const INPUTS = {
  listCases: nothing,
  createCase: z.strictObject({ name }),

  listGalleries: z.strictObject({ caseId: id }),
  createGallery: z.strictObject({ caseId: id, role: z.enum(['id', 'spot']), name }),
  renameGallery: z.strictObject({ galleryId: id, name }),
  listGalleryFaces: z.strictObject({ galleryId: id, byTime: z.boolean().optional(), ...page }),
  listFacesBeside: z.strictObject({ faceId: id }),
  listTrackFrames: z.strictObject({ faceId: id }),
  chooseFace: z.strictObject({ caseId: id, insteadOf: id, faceId: id }),

  createImport: z.strictObject({ galleryId: id, selection, details: details.optional() }),
  createRosterImport: z.strictObject({ galleryId: id, selection }),
  retryImport: z.strictObject({ importId: id }),
  undoImport: z.strictObject({ importId: id }),
  setProvenance: z.strictObject({ importId: id, provenance }),
  runImport: z.strictObject({ importId: id, watched: id.optional() }),
  cancelImport: z.strictObject({ importId: id }),
  listImports: z.strictObject({ caseId: id }),
  listReceipts: z.strictObject({ importId: id, status: z.enum(RECEIPT_STATUSES).optional(), ...page }),
  firstFaceOf: z.strictObject({ importId: id }),

  prepareSearch: z.strictObject({ galleryId: id }),
  createSearch: z.strictObject({ galleryId: id, probeFaceId: id }),
  extendSearch: z.strictObject({ searchId: id }),
  listMore: z.strictObject({ searchId: id, rows: id }),
  listSearches: z.strictObject({ caseId: id }),
  getSearch: z.strictObject({ searchId: id }),
  countCandidates: z.strictObject({ searchId: id, filter }),
  listCandidates: z.strictObject({ searchId: id, filter: filter.optional(), ...page }),
  getCandidate: z.strictObject({ searchId: id, faceId: id, filter: filter.optional() }),
  explainCandidate: z.strictObject({ searchId: id, faceId: id }),

  modelsStatus: nothing,
  installModels: z.strictObject({ use: z.enum(USES), names: z.array(name).min(1).max(50), from: selection.optional() }),
  installation: nothing,
  cancelInstallation: nothing,
  diagnose: nothing,
  deviceAtWork: nothing,

  ...REVIEW_INPUTS,
  ...ADMIN_INPUTS,
} satisfies Record<Method, z.ZodType>;

export interface Results extends ReviewResults, AdminResults {
  listCases: (Case & { open: boolean })[];
  createCase: Case;

  listGalleries: Gallery[];
  createGallery: Gallery;
  renameGallery: void;
  listGalleryFaces: GalleryFace[];
  listFacesBeside: Face[];
  listTrackFrames: TrackFrame[];
  chooseFace: void;

  createImport: number;
  createRosterImport: number;
  /** How many files the next run reads again. */
  retryImport: number;
  undoImport: void;
  setProvenance: void;
  /** Answers when the import ends or stops. */
  runImport: void;
  cancelImport: void;
  listImports: Import[];
  listReceipts: ReceiptRow[];
  firstFaceOf: (GalleryFace & { among: number }) | null;

  prepareSearch: void;
  createSearch: number;
  extendSearch: number;
  listMore: void;
  listSearches: Search[];
  getSearch: OpenSearch;
  countCandidates: number;
  listCandidates: Candidate[];
  getCandidate: Candidate;
  explainCandidate: Explanation;

  modelsStatus: ModelsStatus;
  installModels: string[];
  installation: Installation;
  cancelInstallation: void;
  diagnose: Diagnosis;
  deviceAtWork: DeviceStatus;
}

export type Method = keyof Results;
export type Input<M extends Method> = z.infer<(typeof INPUTS)[M]>;

export type Handlers = { [M in Method]: (input: Input<M>) => Results[M] | Promise<Results[M]> };

/** What the preload sends for dropped or pasted files. */
export const SELECTION = z.strictObject({
  paths: z.array(z.string().min(1)),
  images: z.array(z.strictObject({ name, bytes: z.instanceof(Uint8Array) })),
});
