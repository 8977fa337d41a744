// prettier-ignore
export type Action =
  | 'sign-in' | 'sign-in-failed' | 'sign-out' | 'account' | 'password' | 'recovery' | 'policy' | 'sharing'
  | 'case' | 'case-details' | 'membership' | 'legal-hold' | 'subject' | 'import' | 'import-details' | 'import-undone' | 'retry' | 'verify' | 'search' | 'search-extended' | 'compare'
  | 'view-list' | 'view-candidate' | 'review' | 'judgement' | 'adjustment' | 'correction' | 'split' | 'offer'
  | 'report' | 'export-list' | 'export-case' | 'export-package' | 'export-review' | 'export-log'
  | 'import-case' | 'import-package' | 'import-review' | 'replay' | 'backup' | 'restore'
  | 'pairs' | 'retraining' | 'promotion' | 'rollback' | 'erasure';

/** Numbers and flags only, so that no name can get into a log that erasure must not touch. */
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

export interface Verification {
  entries: number;
  /** The last entry's number and hash, as reports print them. */
  head: string | null;
  /** The first entry that is wrong or missing, and how. */
  fault: { number: number; problem: string } | null;
}
