// What a workspace holds, as the services and the window see it.
import type { Condition, Kind } from './condition.ts';
import type { Meaning } from './error-rates.ts';
import type { Detection, Role } from './faces.ts';
import type { Size } from './geometry.ts';
import type { Contributions, WeightMap } from './models.ts';
import type { Receipt, ReceiptStatus } from './receipts.ts';

export interface Stamp {
  createdAt: string;
  createdBy: string;
}

export interface Case extends Stamp {
  id: number;
  name: string;
}

export interface Gallery {
  id: number;
  caseId: number;
  role: Role;
  name: string;
  faces: number;
}

export interface Face extends Detection {
  id: number;
  detectionId: number;
  sha256: string;
  /** The size of the upright original. */
  image: Size;
  /** Known once the face has been embedded. */
  condition: Condition | null;
}

/** A face with the name under which its case knows the original. */
export interface CaseFace extends Face {
  file: string;
}

export interface GalleryFace extends CaseFace {
  /** Its ID photo shows several faces, and nobody has yet picked one. */
  undecided: boolean;
}

export interface Import extends Stamp {
  id: number;
  galleryId: number;
  state: 'running' | 'stopped' | 'done';
  problem: string | null;
  files: number;
  /** The files that have their receipt. */
  done: number;
  counts: Partial<Record<ReceiptStatus, number>>;
}

/** The status is null for a file that has not been looked at yet. */
export type ReceiptRow = Omit<Receipt, 'status'> & { status: ReceiptStatus | null };

export interface Search extends Stamp {
  id: number;
  galleryId: number;
  importId: number | null;
  /** The role of the gallery's faces. The probe has the other. */
  role: Role;
  probe: CaseFace;
  model: string;
  /** The rarest rate that the model's calibration can state, or null if it has none. */
  rarestRate: number | null;
  faces: number;
  standingOut: number;
  /** How many of the faces are too poor to compare. */
  unsuitable: number;
  /** For each kind of face searched, how often the right person would not stand out here. */
  missRates: Partial<Record<Kind, number>>;
  /** Why nobody can stand out whatever their score, if so. */
  barred: 'probe' | 'size' | null;
}

export interface Candidate extends Meaning {
  rank: number;
  /** Its place, from 0, among those that the filter lets through. */
  position: number;
  score: number;
  /** Too poor to compare, so it never stands out. */
  unsuitable: boolean;
  face: GalleryFace;
}

export interface Explanation {
  weights: Record<Role, WeightMap>;
  contributions: Contributions;
}

export interface Page {
  offset: number;
  limit: number;
}

export const EVERYTHING: Page = { offset: 0, limit: -1 };
