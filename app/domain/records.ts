// What a workspace holds, as the services and the window see it.
import type { Condition, Kind } from './condition.ts';
import type { Meaning, Rule } from './error-rates.ts';
import type { Detection, Role } from './faces.ts';
import type { Size } from './geometry.ts';
import type { Contributions, WeightMap } from './models.ts';
import type { Origin, Provenance, Span } from './origin.ts';
import type { Receipt, ReceiptStatus } from './receipts.ts';
import type { Change, Standing } from './review.ts';
import type { ValidationSummary } from './validation.ts';

export interface Stamp {
  createdAt: string;
  createdBy: string;
}

export interface CaseDetails {
  reference: string;
  /** Or legal basis. */
  purpose: string;
  /** As in 2030-01-31. */
  retainUntil: string | null;
  /** In which its times are shown and compared. Null until somebody sets it, or a still states one. */
  zone: string | null;
}

export interface Case extends Stamp, CaseDetails {
  id: number;
  name: string;
  /** Nothing in it can be erased. */
  legalHold: boolean;
}

export function isOverdue({ retainUntil }: CaseDetails): boolean {
  return retainUntil !== null && new Date(`${retainUntil}T23:59:59`) < new Date();
}

/** A person sought, with their ID photos. */
export interface Subject {
  id: number;
  name: string;
  /** From a roster. It is also the end of the name. */
  reference: string | null;
  faceIds: number[];
}

export interface OriginalsCheck {
  files: number;
  faults: { sha256: string; state: 'changed' | 'missing'; heldAs: Record<'case' | 'file', string>[] }[];
}

export interface Gallery {
  id: number;
  caseId: number;
  role: Role;
  name: string;
  faces: number;
}

/** A face followed through a video. Times are seconds from the video's start. */
export interface InVideo {
  /** From 1. */
  stream: number;
  /** The track's best frame, from 0. */
  frame: number;
  seconds: number;
  firstSeen: number;
  lastSeen: number;
  firstFrame: number;
  lastFrame: number;
  sightings: number;
  /** Of the video, if it says. */
  length: number | null;
}

/** Another frame of a track: one that counts towards its score, or the scene near its best frame. */
export interface TrackFrame {
  position: number;
  combined: boolean;
  seconds: number;
}

export interface Face extends Detection {
  id: number;
  detectionId: number;
  sha256: string;
  /** The SHA-256 of the stored image that it is in: the original, or one of its pages or frames. */
  picture: string;
  /** The size of that image, upright. */
  image: Size;
  /** From 1, in a PDF or a file with several. */
  page: number | null;
  track: InVideo | null;
  /** An ID document's smaller copy of its portrait. */
  ghost: boolean;
  /** As the file states it. */
  takenAt: string | null;
  /** Known once the face has been embedded. */
  condition: Condition | null;
}

/** Of a face whose landmarks were set by hand. */
export interface Marking {
  /** A corrected face takes the place of another. A marked one had been missed. */
  kind: 'corrected' | 'marked' | 'taken back';
  /** The detector's run over its image. It and the author are not known of a face from schema 6. */
  detectionId: number | null;
  createdBy: string | null;
}

/** A face with the name under which its case knows the original. */
export interface CaseFace extends Face {
  file: string;
  /** Every way by which the case got it. The one that says most is first. */
  origins: Origin[];
  subject: string | null;
  subjectId: number | null;
  /** The case's. */
  zone: string;
  marking: Marking | null;
}

export interface GalleryFace extends CaseFace {
  /** Its ID photo shows several faces, and nobody has yet picked one. */
  undecided: boolean;
}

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

export interface Search extends Stamp {
  id: number;
  galleryId: number;
  importId: number | null;
  /** The role of the gallery's faces. The probe has the other. */
  role: Role;
  probe: CaseFace;
  /** That one, then the subject's other ID photos. */
  probes: CaseFace[];
  subject: string | null;
  appVersion: string | null;
  /** Set if it came from elsewhere to be reviewed. It then has no scores. */
  package: string | null;
  /** How many faces that stand out joined since the list was last marked as seen. */
  fresh: number;
  model: string;
  /** The rarest rate that the model's calibration can state, or null if it has none. */
  rarestRate: number | null;
  faces: number;
  /** How many of them rank too low to have a row yet. Nobody who stands out is among them. */
  unlisted: number;
  standingOut: number;
  /** How many of the faces are too poor to compare. */
  unsuitable: number;
  rule: Rule;
  /**
   * For each kind of face searched, how often the right person would not stand out here: of the populations measured, in the
   * one that the model knows best and the one that it knows least well. The second is null if only one was measured.
   */
  missRanges: Partial<Record<Kind, [least: number, most: number | null]>>;
  /** The highest of each range. */
  missRates: Partial<Record<Kind, number>>;
  /** The latest of its model on the unit's own data, when it was made. */
  validation: ValidationSummary | null;
  /** Why nobody can stand out whatever their score, if so. */
  barred: 'probe' | 'size' | null;
}

/** How many rows to list when those listed are not enough. */
export function nextDepth({ faces, unlisted }: Search): number {
  return Math.min(faces, 4 * (faces - unlisted + 1));
}

/** A list is withheld from somebody who has a blind review to give. */
export type Sight = 'seen' | 'unseen' | 'withheld';

export interface OpenSearch extends Search {
  /** How many of its gallery's faces it has not scored. */
  unscored: number;
  leftOut: LeftOut;
  sight: Sight;
}

export interface Candidate extends Meaning {
  rank: number;
  /** Its place, from 0, among those that the filter lets through. */
  position: number;
  score: number;
  /** Too poor to compare, so it never stands out. */
  unsuitable: boolean;
  face: GalleryFace;
  standing: Standing | null;
  fresh: boolean;
  /** How many more faces are listed under it, as very likely the same person. */
  others: number;
  /** When the first and the last of them all were taken, as their files state it. They share one clock. */
  times: [string, string] | null;
  /** What the last change of landmarks did to it. */
  change: Change | null;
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
