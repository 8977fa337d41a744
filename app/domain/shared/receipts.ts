import { sentences } from './wording.ts';

export const RECEIPT_STATUSES = ['ok', 'duplicate', 'no-face', 'unreadable', 'refused'] as const;
export type ReceiptStatus = (typeof RECEIPT_STATUSES)[number];

/** What became of one file. */
export interface Receipt {
  file: string;
  /** Its name inside the file, if that is a ZIP file. */
  entry?: string;
  status: ReceiptStatus;
  faces: number;
  reason: string | null;
}

/** Why a file gave no pixels. */
export interface Rejection {
  status: 'unreadable' | 'refused';
  reason: string;
}

export const TAKEN_BACK = 'Its import was undone. A retry brings it in again.';

export function isRejection(value: object): value is Rejection {
  return 'status' in value;
}

export interface Findings {
  faces: number;
  /** Of those, how many were marked by hand. */
  marked?: number;
  /** What of the file was not, or may not have been, looked at. */
  caveat: string | null;
  /** Only a part of it was asked for. */
  inPart?: boolean;
  /** What else a user should know of it. */
  note?: string;
  /** The name under which the case already holds the same bytes. */
  duplicateOf?: string;
}

const NO_FACE = {
  whole: { status: 'no-face', finding: 'No face was found.' },
  // The face may have been in the part that could not be read.
  partial: { status: 'unreadable', finding: 'No face was found in what could be read.' },
} as const;

const MARKED = 'A face was marked by hand.';

export function receiptFor(file: string, outcome: Findings | Rejection): Receipt {
  if (isRejection(outcome)) return { file, status: outcome.status, faces: 0, reason: outcome.reason };
  const { faces, marked = 0, caveat, note, duplicateOf } = outcome;
  const { status, finding }: { status: ReceiptStatus; finding?: string } =
    faces === 0
      ? NO_FACE[caveat ? 'partial' : 'whole']
      : duplicateOf === undefined
        ? { status: 'ok' }
        : { status: 'duplicate', finding: `The case already holds this file as ${duplicateOf}.` };
  const remarks = [finding, ...Array.from({ length: marked }, () => MARKED), caveat, note];
  return { file, status, faces, reason: sentences(...remarks) || null };
}

/** A receipt once a face has been marked by hand in its file, or taken back. */
export function withMark(receipt: Receipt, change: 1 | -1, partial: boolean): Receipt {
  const none = NO_FACE[partial ? 'partial' : 'whole'];
  const faces = receipt.faces + change;
  const reason = receipt.reason ?? '';
  if (receipt.faces === 0) return { ...receipt, faces, status: 'ok', reason: reason.replace(none.finding, MARKED) };
  if (faces === 0) return { ...receipt, faces, status: none.status, reason: reason.replace(MARKED, none.finding) };
  if (change > 0) return { ...receipt, faces, reason: `${reason} ${MARKED}`.trim() };
  const last = reason.lastIndexOf(MARKED);
  const rest = last < 0 ? reason : reason.slice(0, last).trimEnd() + reason.slice(last + MARKED.length);
  return { ...receipt, faces, reason: rest.trim() || null };
}

/** An undone import's files count as refused for programs, but nothing was wrong with them. */
export function statusText({ status, reason }: { status: ReceiptStatus | null; reason: string | null }): string {
  return reason === TAKEN_BACK ? 'taken back' : (status ?? 'waiting');
}

/** The receipt of a sheet's row says which row it is. */
export function atRow(receipt: Receipt, row?: number | null): Receipt {
  const { reason } = receipt;
  return row && reason && !reason.startsWith(`Row ${row}: `)
    ? { ...receipt, reason: `Row ${row}: ${reason}` }
    : receipt;
}
