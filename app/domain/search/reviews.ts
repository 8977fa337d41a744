// What a reviewer is given of a search.
import type { CaseFace } from '../cases/records.ts';
import type { Judgement } from '../review/judgements.ts';
import type { Candidate } from './searches.ts';

export interface ReviewItem {
  face: CaseFace;
  /** The reviewer's own latest. */
  judgement: Judgement | null;
  /** Score, rank and standing, once the reviewer may know them. */
  revealed: Candidate | null;
}

export interface Review {
  /** It holds a candidate whom somebody else has judged, among others. */
  blind: boolean;
  items: ReviewItem[];
}

export interface QueueEntry {
  caseId: number;
  caseName: string;
  searchId: number;
}
