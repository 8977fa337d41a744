// The calls for reviewing candidates and handing results over.
import { z } from 'zod';
import type { Subject } from '../domain/cases/records.ts';
import { FEATURES, FINDINGS, OUTCOMES, type Judgement } from '../domain/review/judgements.ts';
import type { QueueEntry, Review } from '../domain/search/reviews.ts';
import type { Candidate } from '../domain/search/searches.ts';
import { id, name, nothing, secret, selection } from './fields.ts';

const search = z.strictObject({ searchId: id });
const candidate = search.extend({ faceId: id });
const landmarks = z.array(z.tuple([z.number(), z.number()]).readonly()).length(5);
const sealed = { selection, passphrase: secret };
const factor = z.number().min(0).max(10);

export const REVIEW_INPUTS = {
  listSubjects: z.strictObject({ caseId: id }),
  nameSubject: z.strictObject({ caseId: id, faceId: id, name, photos: z.array(id).optional() }),
  listNamesakes: z.strictObject({ caseId: id }),
  joinSubjects: z.strictObject({ caseId: id, subjectIds: z.array(id).min(2) }),
  revealList: search,
  markSeen: search,
  listGroup: candidate,
  splitGroup: candidate,
  rejoinGroup: candidate,

  listQueue: nothing,
  openReview: search,
  getReview: search,
  viewCandidate: candidate,
  adjust: candidate.extend({
    role: z.enum(['id', 'spot']),
    settings: z.strictObject({
      brightness: factor,
      contrast: factor,
      rotation: z.number().min(-180).max(180),
      mirrored: z.boolean(),
    }),
  }),
  judge: candidate.extend({
    outcome: z.enum(OUTCOMES),
    features: z.partialRecord(z.enum(FEATURES), z.enum(FINDINGS)),
    notes: z.string().max(20_000),
  }),
  listJudgements: candidate,
  offerPair: candidate,
  markInGallery: z.strictObject({ galleryId: id, detectionId: id, landmarks }),
  correctCandidate: search.extend({ faceId: id.nullable(), detectionId: id, beside: id.optional(), landmarks }),
  correctProbe: candidate.extend({ landmarks }),
  takeBackMarking: z.strictObject({ caseId: id, faceId: id }),

  writeReport: z.strictObject({ caseId: id, selection, showAllFaces: z.boolean() }),
  exportList: search.extend({ selection }),
  exportCase: z.strictObject({ caseId: id, ...sealed }),
  exportPackage: search.extend(sealed),
  exportReview: search.extend(sealed),
  openArchive: z.strictObject({ ...sealed, withErased: z.boolean().optional() }),
} satisfies Record<keyof ReviewResults, z.ZodType>;

export interface ReviewResults {
  listSubjects: Subject[];
  nameSubject: Subject & { apart: boolean };
  listNamesakes: Subject[][];
  joinSubjects: void;
  revealList: void;
  markSeen: void;
  listGroup: Candidate[];
  splitGroup: void;
  rejoinGroup: void;

  listQueue: QueueEntry[];
  /** The search to review. */
  openReview: number;
  getReview: Review;
  viewCandidate: void;
  adjust: void;
  judge: void;
  listJudgements: Judgement[];
  offerPair: void;
  markInGallery: void;
  /** The new face. */
  correctCandidate: number;
  /** The new search. */
  correctProbe: number;
  takeBackMarking: void;

  /** Whether some characters had no font. */
  writeReport: boolean;
  exportList: void;
  exportCase: void;
  exportPackage: void;
  exportReview: void;
  /** What came of it. */
  openArchive: string;
}
