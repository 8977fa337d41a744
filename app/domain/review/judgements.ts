// Judgements, and what several of them make of a candidate.
import { best, type Role } from '../faces/faces.ts';
import { sameName } from '../shared/names.ts';
import type { Stamp } from '../shared/records.ts';
import { scoreText } from '../statistics/wording.ts';

export const OUTCOMES = ['potential', 'none', 'inconclusive', 'unsuitable'] as const;
export type ReviewOutcome = (typeof OUTCOMES)[number];

export const OUTCOME_TEXTS: Record<ReviewOutcome, string> = {
  potential: 'Potential candidate',
  none: 'No candidate',
  inconclusive: 'Inconclusive',
  unsuitable: 'Unsuitable image',
};

/** The components in FISWG's Facial Image Comparison Feature List for Morphological Analysis, version 2.0. */
// prettier-ignore
export const FEATURES = ['skin', 'face outline', 'face composition', 'hair', 'forehead', 'eyebrows', 'eyes', 'cheeks', 'nose', 'ears',
  'mouth', 'chin/jawline', 'neck', 'facial hair', 'facial lines', 'scars', 'facial marks', 'alterations', 'other'] as const;

/** Judgements up to schema 6 mark the chin and the jawline apart, and keep those marks. */
export const STORED_FEATURES = [...FEATURES, 'chin', 'jawline'] as const;
export type Feature = (typeof STORED_FEATURES)[number];

export const FINDINGS = ['similar', 'different', 'not visible'] as const;
export type Finding = (typeof FINDINGS)[number];

export interface Opinion {
  outcome: ReviewOutcome;
  /** One that is absent was not examined. */
  features: Partial<Record<Feature, Finding>>;
  notes: string;
}

export interface Judgement extends Opinion, Stamp {
  id: number;
  faceId: number;
  sawList: boolean;
  /** The face's first, or made with no way of knowing its score or anybody else's. */
  independent: boolean;
  superseded: boolean;
}

export interface Standing {
  outcome: ReviewOutcome;
  peerReviewed: boolean;
  disagreement: boolean;
  awaits: 'second' | 'third' | null;
}

/** @param judgements all those of one candidate, oldest first */
export function standingOf(judgements: readonly Judgement[]): Standing | null {
  const current = judgements.filter(({ superseded }) => !superseded);
  if (current.length === 0) return null;
  // Somebody who changes their mind after hearing the others no longer counts as a second opinion.
  const votes = current.filter(
    ({ createdBy, outcome }) =>
      judgements.findLast((each) => each.independent && sameName(each.createdBy, createdBy))?.outcome === outcome,
  );
  const largest = best([...Map.groupBy(votes, ({ outcome }) => outcome).values()], ({ length }) => length) ?? [];
  const majority = largest.length >= 2 && 2 * largest.length > votes.length;
  const peerReviewed = majority || votes.length >= 3;
  const lead = current.some(({ outcome }) => outcome === 'potential');
  return {
    peerReviewed,
    outcome: majority
      ? largest[0]!.outcome
      : peerReviewed
        ? 'inconclusive'
        : lead
          ? 'potential'
          : current.at(-1)!.outcome,
    disagreement: new Set(current.map(({ outcome }) => outcome)).size > 1,
    awaits: peerReviewed || !lead ? null : votes.length < 2 ? 'second' : 'third',
  };
}

export function standingText(standing: Standing | null): string {
  if (!standing) return 'Not judged, not peer reviewed';
  const { outcome, peerReviewed, disagreement } = standing;
  return `${OUTCOME_TEXTS[outcome]}, ${peerReviewed ? '' : 'not '}peer reviewed${disagreement ? ', with a disagreement' : ''}`;
}

export function findingsText({ features }: Opinion): string {
  return FINDINGS.flatMap((finding) => {
    const named = STORED_FEATURES.filter((feature) => features[feature] === finding);
    return named.length > 0 ? `${finding[0]!.toUpperCase()}${finding.slice(1)}: ${named.join(', ')}.` : [];
  }).join(' ');
}

export function judgementText({ outcome, createdBy, sawList, superseded }: Judgement): string {
  const visibility = sawList ? 'had seen the ranked list' : 'had not seen the ranked list';
  return `${OUTCOME_TEXTS[outcome]}, by ${createdBy}, who ${visibility}${superseded ? ' (superseded)' : ''}`;
}

/** How one side of a comparison is shown. The original is never changed. */
export interface Adjustment {
  brightness: number;
  contrast: number;
  /** In degrees, from the level eye line. */
  rotation: number;
  mirrored: boolean;
}

export const UNADJUSTED: Adjustment = { brightness: 1, contrast: 1, rotation: 0, mirrored: false };

export interface LoggedAdjustment extends Stamp {
  faceId: number;
  role: Role;
  settings: Adjustment;
}

/** What landmarks set by hand, on the side that the role names, did to a candidate. */
export interface Change {
  role: Role;
  /** Null for a face that the detector had missed. */
  rankBefore: number | null;
  rankAfter: number;
  /** Not recorded up to schema 6. */
  scoreBefore: number | null;
  scoreAfter: number | null;
  takesBack: boolean;
}

export interface Correction extends Change, Stamp {
  faceId: number;
}

export function changeText({ rankBefore, rankAfter, scoreBefore, scoreAfter }: Change): string {
  const figures = (score: number | null, rank: number): string =>
    `${score === null ? '' : `score ${scoreText(score)}, `}rank ${rank}`;
  const before = rankBefore === null ? 'not found' : figures(scoreBefore, rankBefore);
  return `Before: ${before}. After: ${figures(scoreAfter, rankAfter)}.`;
}
