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
  /** What of the file was not, or may not have been, looked at. */
  caveat: string | null;
  /** Only a part of it was asked for. */
  inPart?: boolean;
  /** What else a user should know of it. */
  note?: string;
  /** The name under which the case already holds the same bytes. */
  duplicateOf?: string;
}

export function receiptFor(file: string, outcome: Findings | Rejection): Receipt {
  if (isRejection(outcome)) return { file, status: outcome.status, faces: 0, reason: outcome.reason };
  const { faces, caveat, note, duplicateOf } = outcome;
  // The face may have been in the part that could not be read.
  const [status, finding]: [ReceiptStatus, string?] =
    faces === 0
      ? caveat
        ? ['unreadable', 'No face was found in what could be read.']
        : ['no-face', 'No face was found.']
      : duplicateOf === undefined
        ? ['ok']
        : ['duplicate', `The case already holds this file as ${duplicateOf}.`];
  return { file, status, faces, reason: [finding, caveat, note].filter(Boolean).join(' ') || null };
}
