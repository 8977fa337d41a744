import type { Authorisation, CaseFace, GalleryFace } from '../cases/records.ts';
import type { Kind } from '../faces/condition.ts';
import type { Role } from '../faces/faces.ts';
import type { LeftOut } from '../imports/imports.ts';
import type { Contributions, WeightMap } from '../models/models.ts';
import type { ValidationSummary } from '../models/validation.ts';
import type { Change, Standing } from '../review/judgements.ts';
import type { Entry, RosterUsed } from '../rosters/standing.ts';
import type { Stamp } from '../shared/records.ts';
import type { ErrorRates, Rule } from '../statistics/error-rates.ts';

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
  /** It was made with a spot, among the other spots. */
  onFootage: boolean;
  /** The standing roster that it searched or, in a batch, that its subject is from. */
  roster: RosterUsed | null;
  batchId: number | null;
  /** The case's, when it was made. */
  authorisation: Authorisation | null;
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

/** Such a search has rows for its best entries only, and never grows. */
export function isOfRoster({ roster, role }: Pick<Search, 'roster' | 'role'>): boolean {
  return roster !== null && role === 'id';
}

/** How many rows to list when those listed are not enough. */
export function nextDepth({ faces, unlisted }: Search): number {
  return Math.min(faces, 4 * (faces - unlisted + 1));
}

/** A list is withheld from somebody who has a blind review to give. */
export type ListVisibility = 'seen' | 'unseen' | 'withheld';

export interface OpenSearch extends Search {
  /** How many of its gallery's faces it has not scored. */
  unscored: number;
  leftOut: LeftOut;
  visibility: ListVisibility;
}

export interface Candidate extends ErrorRates {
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
  /** In a search of a standing roster, its entry as it was then. */
  entry: Entry | null;
}

export interface Explanation {
  weights: Record<Role, WeightMap>;
  contributions: Contributions;
}
