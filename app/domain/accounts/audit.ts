import { count } from '../shared/wording.ts';

export const ACTIONS = [
  'sign-in',
  'sign-in-failed',
  'sign-out',
  'account',
  'password',
  'recovery',
  'policy',
  'sharing',
  'case',
  'case-details',
  'membership',
  'legal-hold',
  'subject',
  'subjects-joined',
  'import',
  'import-details',
  'import-undone',
  'retry',
  'verify',
  'search',
  'search-extended',
  'compare',
  'view-list',
  'view-candidate',
  'view-video',
  'frame-taken',
  'span-searched',
  'people',
  'people-extended',
  'view-people',
  'people-split',
  'people-joined',
  'batch',
  'typed-time',
  'roster',
  'roster-access',
  'roster-version',
  'usage',
  'review',
  'judgement',
  'adjustment',
  'correction',
  'correction-undone',
  'split',
  'offer',
  'report',
  'export-list',
  'export-case',
  'export-package',
  'export-review',
  'export-log',
  'import-case',
  'import-package',
  'import-review',
  'replay',
  'backup',
  'restore-begun',
  'restore',
  'pairs',
  'retraining',
  'retraining-resumed',
  'retraining-paused',
  'retraining-cancelled',
  'retraining-finished',
  'retraining-failed',
  'promotion',
  'rollback',
  'validation',
  'export-validation',
  'erasure',
] as const;
export type Action = (typeof ACTIONS)[number];

/** Numbers and flags only, so that no name can get into a log that erasure must not touch. A seat's label is stored with them. */
export type Ids = Record<string, number | boolean | null | undefined | number[]>;

export interface AuditEntry {
  number: number;
  at: string;
  actor: string;
  action: Action;
  /** As JSON. */
  ids: string;
  hash: string;
}

export type NamedEntry = AuditEntry & { name: string | null };

/** An entry as it reads today. */
export interface ReadEntry extends Pick<AuditEntry, 'number' | 'at' | 'action'> {
  sentence: string;
  /** Where it was done, if from a seat. */
  seat: string | null;
}

export interface AuditFilter {
  caseId?: number;
  /** An account's name. */
  person?: string;
  action?: Action;
  /** Days in UTC, both included. */
  from?: string;
  to?: string;
}

export interface LogSummary {
  entries: number;
  /** The last entry's number and hash, as reports print them. */
  head: string | null;
}

export interface Verification extends LogSummary {
  /** The first entry that is wrong or missing, and how. With `log`, it is in that one of the others, counted from 1. */
  fault: { number: number; problem: string; log?: number } | null;
  /** The logs that restores have put beside the workspace's own. */
  others: LogSummary[];
}

function faultText({ number, problem, log }: NonNullable<Verification['fault']>): string {
  return `${log ? `The log of restored backup ${log}` : 'The audit log'} is not whole: entry ${number} ${problem}.`;
}

export function verificationText({ entries, head, fault, others }: Verification): string {
  if (fault) return faultText(fault);
  const beside =
    others.length > 0
      ? ` So ${others.length > 1 ? 'are the logs' : 'is the log'} of ${count(others.length, 'restored backup')}.`
      : '';
  return `The audit log is whole, with ${count(entries, 'entry', 'entries')}.${beside}${head ? ` Its head is ${head}` : ''}`;
}
