// The calls that the window may make. The engine process checks each message against these before acting on it.
import { z } from 'zod';
import { COVERINGS } from '../domain/condition.ts';
import { USES } from '../domain/models.ts';
import { LABELS, type PairsAdded, type PairsSummary, type PairToLabel } from '../domain/pairs.ts';
import { RECEIPT_STATUSES } from '../domain/receipts.ts';
import type {
  Candidate,
  Case,
  Explanation,
  Face,
  Gallery,
  GalleryFace,
  Import,
  ReceiptRow,
  Search,
} from '../domain/records.ts';
import { PRESET_NAMES, type Preset, type Promotion, type Reembedding, type Retraining } from '../domain/retraining.ts';
import type { Diagnosis, Installation, ModelsStatus } from '../domain/system.ts';

const id = z.int().positive();
const name = z.string().max(1000);
const page = { offset: z.int().nonnegative(), limit: z.int().positive().max(500) };
/** Stands for files that the user dropped, pasted or picked. The page never names a path. */
const selection = z.uuid();
const nothing = z.strictObject({});
const only = z.boolean();
const filter = z
  .strictObject({
    covering: z.enum(COVERINGS),
    minEyeDistance: id,
    sharp: only,
    frontal: only,
    suitable: only,
    standingOut: only,
  })
  .partial();
/** One that the workspace lists. The page never names a path. */
const model = z.string().regex(/^\w[\w.-]*$/);

export const INPUTS = {
  listCases: nothing,
  createCase: z.strictObject({ name }),

  listGalleries: z.strictObject({ caseId: id }),
  createGallery: z.strictObject({ caseId: id, role: z.enum(['id', 'spot']), name }),
  renameGallery: z.strictObject({ galleryId: id, name }),
  listGalleryFaces: z.strictObject({ galleryId: id, ...page }),
  listFacesBeside: z.strictObject({ faceId: id }),
  chooseFace: z.strictObject({ caseId: id, insteadOf: id, faceId: id }),

  createImport: z.strictObject({ galleryId: id, selection }),
  runImport: z.strictObject({ importId: id }),
  cancelImport: z.strictObject({ importId: id }),
  listImports: z.strictObject({ caseId: id }),
  listReceipts: z.strictObject({ importId: id, status: z.enum(RECEIPT_STATUSES).optional(), ...page }),
  firstFaceOf: z.strictObject({ importId: id }),

  createSearch: z.strictObject({ galleryId: id, probeFaceId: id }),
  extendSearch: z.strictObject({ searchId: id }),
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

  addPairs: z.strictObject({ selection }),
  pairsProgress: nothing,
  summarisePairs: nothing,
  pairsToLabel: z.strictObject({ queue: z.enum(['doubtful', 'candidates']) }),
  labelPair: z.strictObject({ idFace: id, spotFace: id, label: z.enum(LABELS).nullable() }),

  expectedTimes: nothing,
  createRetraining: z.strictObject({ preset: z.enum(PRESET_NAMES) }),
  runRetraining: z.strictObject({ retrainingId: id }),
  stopRetraining: z.strictObject({ retrainingId: id, request: z.enum(['pause', 'cancel']) }),
  listRetrainings: nothing,

  objectionTo: z.strictObject({ name: model }),
  promote: z.strictObject({ name: model, force: z.boolean() }),
  rollBack: nothing,
  listPromotions: nothing,
  reembed: z.strictObject({ after: z.int().nonnegative() }),
} satisfies Record<Method, z.ZodType>;

export interface Results {
  listCases: Case[];
  createCase: Case;

  listGalleries: Gallery[];
  createGallery: Gallery;
  renameGallery: void;
  listGalleryFaces: GalleryFace[];
  listFacesBeside: Face[];
  chooseFace: void;

  createImport: number;
  /** Answers when the import ends or stops. */
  runImport: void;
  cancelImport: void;
  listImports: Import[];
  listReceipts: ReceiptRow[];
  firstFaceOf: GalleryFace | null;

  createSearch: number;
  extendSearch: number;
  listSearches: Search[];
  getSearch: Search & { unscored: number; filesLeftOut: number };
  countCandidates: number;
  listCandidates: Candidate[];
  getCandidate: Candidate;
  explainCandidate: Explanation;

  modelsStatus: ModelsStatus;
  installModels: string[];
  installation: Installation;
  cancelInstallation: void;
  diagnose: Diagnosis;

  addPairs: PairsAdded;
  /** The share of its files that the last `addPairs` has read. */
  pairsProgress: number;
  summarisePairs: PairsSummary;
  pairsToLabel: PairToLabel[];
  labelPair: void;

  expectedTimes: Record<Preset, number>;
  createRetraining: number;
  /** Answers when the retraining ends or stops. */
  runRetraining: Retraining;
  stopRetraining: void;
  listRetrainings: Retraining[];

  objectionTo: string | null;
  promote: void;
  rollBack: void;
  listPromotions: Promotion[];
  reembed: Reembedding;
}

export type Method = keyof Results;
export type Input<M extends Method> = z.infer<(typeof INPUTS)[M]>;

export type Handlers = { [M in Method]: (input: Input<M>) => Results[M] | Promise<Results[M]> };

/** What the preload sends for dropped or pasted files. */
export const SELECTION = z.strictObject({
  paths: z.array(z.string().min(1)),
  images: z.array(z.strictObject({ name, bytes: z.instanceof(Uint8Array) })),
});
