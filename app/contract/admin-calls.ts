// The calls for accounts, for governing cases, and for retraining and validating models.
import { z } from 'zod';
import { ACCOUNT_ROLES, type Account, type Policy, type Session } from '../domain/accounts/access.ts';
import type { NamedEntry, Verification } from '../domain/accounts/audit.ts';
import type { OriginalsCheck } from '../domain/cases/records.ts';
import type { Erased, ErasurePlan, Holding } from '../domain/erasure/erasure.ts';
import type { Restored, RestorePlan } from '../domain/handover/backups.ts';
import type { Validation } from '../domain/models/validation.ts';
import { LABELS, QUEUES, type PairsAdded, type PairsSummary, type PairToLabel } from '../domain/training/pairs.ts';
import {
  PRESET_NAMES,
  type Preset,
  type Promotion,
  type Reembedding,
  type Retraining,
} from '../domain/training/retraining.ts';
import { id, model, name, nothing, page, secret, selection } from './fields.ts';

const roles = z.array(z.enum(ACCOUNT_ROLES));
const detail = z.string().max(10_000);
const path = z.string().max(100_000);
const sha256 = z.hash('sha256');
const sealed = z.strictObject({ selection, passphrase: secret });
/** Of the logs beside the workspace's own, counted from 1. */
const log = id.optional();

const amount = z.int().nonnegative();
const lost = z.strictObject({
  cases: z.array(name),
  files: amount,
  searches: amount,
  judgements: amount,
  pairs: amount,
  retrainings: amount,
});

/** Each says what it is, so that nothing that is left out can come to mean the whole case. */
const target = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('case'), caseId: id }),
  z.strictObject({ kind: z.literal('subject'), caseId: id, subjectId: id }),
  z.strictObject({ kind: z.literal('file'), caseId: id, sha256 }),
  z.strictObject({ kind: z.literal('rows'), caseId: id, name }),
  z.strictObject({ kind: z.literal('path'), caseId: id, name: path }),
  z.strictObject({ kind: z.literal('training'), photos: z.union([z.literal('all'), z.array(sha256)]) }),
]);

export const ADMIN_INPUTS = {
  whoAmI: nothing,
  signIn: z.strictObject({ name, password: secret }),
  stayAwake: nothing,
  signOut: nothing,
  changePassword: z.strictObject({ old: secret, password: secret }),
  listAccounts: nothing,
  addAccount: z.strictObject({ name, roles, password: secret }),
  changeAccount: z.strictObject({
    name,
    roles: roles.optional(),
    disabled: z.boolean().optional(),
    password: secret.optional(),
  }),
  setPolicy: z.strictObject({ requireDetails: z.boolean(), idleMinutes: id }).partial(),

  setCaseDetails: z.strictObject({
    caseId: id,
    reference: detail,
    purpose: detail,
    retainUntil: name.nullable(),
    zone: name.optional(),
  }),
  listMembers: z.strictObject({ caseId: id }),
  setMember: z.strictObject({ caseId: id, name, member: z.boolean() }),
  setLegalHold: z.strictObject({ caseId: id, held: z.boolean() }),
  listHoldings: z.strictObject({
    wanted: z.union([
      z.strictObject({ of: z.enum(['subjects', 'files']), caseId: id }),
      z.strictObject({ of: z.literal('training') }),
    ]),
    text: path,
  }),
  planErasure: z.strictObject({ target }),
  erase: z.strictObject({ target }),

  countAudit: nothing,
  listAudit: z.strictObject({ ...page, log }),
  verifyAudit: z.strictObject({ head: name.optional() }),
  exportAudit: z.strictObject({ selection, log }),
  backUp: sealed,
  planRestore: sealed,
  restore: sealed.extend({ agreed: z.strictObject({ madeAt: name, lost }).optional() }),

  addPairs: z.strictObject({ selection }),
  pairsProgress: nothing,
  summarisePairs: nothing,
  pairsToLabel: z.strictObject({ queue: z.enum(QUEUES) }),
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

  validate: z.strictObject({ selection }),
  validationProgress: nothing,
  stopValidation: nothing,
  listValidations: nothing,
  exportValidation: z.strictObject({ validationId: id, selection }),
} satisfies Record<keyof AdminResults, z.ZodType>;

export interface AdminResults {
  whoAmI: Session;
  /** These two give a token, which the main process keeps from the page. */
  signIn: string | null;
  addAccount: string | null;
  stayAwake: void;
  signOut: void;
  changePassword: void;
  listAccounts: Account[];
  changeAccount: void;
  setPolicy: Policy;

  setCaseDetails: void;
  listMembers: Account[];
  setMember: void;
  setLegalHold: void;
  listHoldings: { first: Holding[]; all: number };
  planErasure: ErasurePlan;
  erase: Erased;

  countAudit: number[];
  listAudit: NamedEntry[];
  verifyAudit: Verification;
  exportAudit: void;
  /** The stored files that it lacks. */
  backUp: OriginalsCheck['faults'];
  /** Leaves the selection good for the restore itself. */
  planRestore: RestorePlan;
  restore: Restored;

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

  validate: { problems: string[] };
  /** The share of its photos that the validation under way has read, if there is one. */
  validationProgress: number | null;
  stopValidation: void;
  listValidations: (Validation & { id: number })[];
  exportValidation: { pdf: string; json: string; lackedFonts: boolean };
}
