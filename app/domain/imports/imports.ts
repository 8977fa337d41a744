import type { Size } from '../faces/geometry.ts';
import type { Provenance, Span } from '../shared/origin.ts';
import type { Receipt, ReceiptStatus } from '../shared/receipts.ts';
import type { Stamp } from '../shared/records.ts';

/** The files that a search lacks: with no face, not read at all, read in part, and taken back. */
export type LeftOut = Record<'faceless' | 'unread' | 'partly' | 'undone', number>;

export interface Import extends Stamp, Provenance, Span {
  id: number;
  galleryId: number;
  state: 'running' | 'stopped' | 'done';
  problem: string | null;
  /** How far the video under way has been searched. */
  progress: string | null;
  files: number;
  /** The files that have their receipt. */
  done: number;
  counts: Partial<Record<ReceiptStatus, number>>;
  /** Of the refused, those that were only taken back by undoing it. */
  undone: number;
}

/** The status is null for a file that has not been looked at yet. */
export type ReceiptRow = Omit<Receipt, 'status'> & {
  status: ReceiptStatus | null;
  detectionId: number | null;
  image: Size | null;
};

/** What a roster says of a photo. */
export interface RosterRow {
  row?: number | null;
  subject?: string | null;
  reference?: string | null;
}

export interface Source extends RosterRow {
  file: string;
  /** Names a pasted image in the inbox. */
  inboxKey?: string | null;
  /** Names a seat's file in the inbox, until its receipt is written. */
  upload?: string | null;
  inside?: Inside;
}

/** A file inside a ZIP file. */
export interface Inside {
  /** Its name, with those of the ZIP files around it. */
  entry: string;
  /** Its number at each level. */
  chain: number[];
}
