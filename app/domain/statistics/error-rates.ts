// What a score means. A raw threshold holds only for the population and the kind of face that it was set on. So a
// search's faces are parted into quality groups by their condition, each quality group's scores are standardised by what is usual among
// them, and the rate is read from a calibration standardised in the same way.
import {
  poorestOf,
  QUALITY_GROUPS,
  qualityGroupOf,
  type Condition,
  type Kind,
  type QualityGroup,
} from '../faces/condition.ts';
import type { Role } from '../faces/faces.ts';
import { byKey } from '../shared/keyed.ts';
import { baselineOf, pooled, scoreAt, standardise, type Baseline, type Table } from './baselines.ts';
import {
  bestOfEachPerson,
  endOfTail,
  likenessAmong,
  showsStrangers,
  type Ranked,
  type TailScales,
} from './upper-tail.ts';

export interface Calibration {
  /** The towers that it was measured with. */
  towers: Record<Role, string>;
  data: { people: number; images: number; pairs: number };
  /** The median length of the base network's output for a clear face. One made by release 0.1.0 lacks it. */
  usualLength?: number;
  /** By the kind of the ID photo, then by that of the spot. */
  tables: Tables;
  /** The same for a spot against spots. A model with one tower needs none, and a calibration of an earlier release lacks them. */
  footage?: Tables;
}

export type Tables = Record<Kind, Record<Kind, Table>>;

/** What stands in for a calibration where a spot is searched with, if that has been measured. */
export function forFootage({ towers, tables, footage, ...rest }: Calibration): Calibration | null {
  const measured = towers.id === towers.spot ? tables : footage;
  return measured ? { ...rest, towers: { id: towers.spot, spot: towers.spot }, tables: measured } : null;
}

/**
 * The version of the rule by which a face stands out. A search keeps its own, so that no verdict changes with a release.
 * Rule 1 goes by the quality groups' medians and spreads. Rule 2 also asks that a face stand clear of the search's upper tail, and of
 * what a defect that pictures share could give.
 */
export type Rule = 1 | 2;
export const RULE: Rule = 2;

/** What the face that is searched with shows of itself. */
export interface ProbeState {
  group: QualityGroup;
  upsideDown?: number;
}

/** Several photos are rated as the poorest of them. */
export function stateOf(conditions: Condition[]): ProbeState {
  const scores = conditions.flatMap(({ upsideDown }) => upsideDown ?? []);
  const upsideDown = scores.length > 0 ? scores.reduce((sum, each) => sum + each) / scores.length : undefined;
  return { group: poorestOf(conditions.map(qualityGroupOf))!, upsideDown };
}

/** A calibration as it bears on one photo. */
export interface ProbeCalibration extends TailScales {
  rule: Rule;
  /** An unsuitable one makes nobody stand out. */
  probe: ProbeState;
}

export interface GroupRating {
  faces: number;
  /** Rates are stated by this one, which leans on look-alikes where faces are few. */
  stated: Baseline;
  /** The same, leaning on ordinary strangers. */
  hopeful: Baseline;
  /** The score above which a face stands out, or null if none can. */
  threshold: number | null;
  /** The share of the calibration's pairs of one person that stay under the threshold, if it has any. */
  missRate: number | null;
  /** The same for the population that the model knows least well, if one was measured. */
  hardestMissRate?: number | null;
}

export type Rating = Record<QualityGroup, GroupRating>;

export interface ErrorRates {
  /** The share of different people who score this high, or null with no calibration. */
  falseMatchRate: number | null;
  /** With few faces: from the rate among ordinary strangers up to the stated one. */
  falseMatchRange: [low: number, high: number] | null;
  /** How many strangers are expected to score this high among the faces searched. */
  chanceHits: number | null;
  standsOut: boolean;
}

export const STANDS_OUT_BELOW = 0.05;

/** Below this many faces, rates are noticeably on the cautious side. */
export const FEW_FACES = 100;

/**
 * In typical spreads, how far a lead must score above two signs of what pictures alone give: how alike the runners-up are, and
 * the ID photo's score against itself upside down. Both were chosen on defective copies of LFW's training half.
 */
const CLEAR_OF = { runnersUp: 3.1, upsideDown: 2.6 };

/** What is expected of a quality group this large has next to no weight. */
const AMPLE_GROUP = 10_000;

/** Past its last measured point, a tail goes on for this factor in rate, as steeply as it fell over the last hundredfold. */
const REACH: Record<Rule, number> = { 1: 100, 2: 1e8 };
const SLOPE_OVER = 100;

/** @param role that of the faces searched; the photo has the other */
export function probeCalibrationOf(
  { tables }: Calibration,
  probe: ProbeState,
  role: Role,
  rule = RULE,
): ProbeCalibration {
  const kindOf = (group: QualityGroup): Kind => (group === 'unsuitable' ? 'poor' : group);
  const own = kindOf(probe.group);
  return {
    rule,
    probe,
    onePerson: byKey(QUALITY_GROUPS, (group) => tables[kindOf(group)][kindOf(group)].ceiling),
    tables: byKey(QUALITY_GROUPS, (group) =>
      role === 'spot' ? tables[own][kindOf(group)] : tables[kindOf(group)][own],
    ),
  };
}

/** The rarest rate that the calibration has the pairs to show. */
export function rarestRate({ tables }: Calibration): number {
  return tables.clear.clear.tail.at(-1)![1];
}

function farEnd({ tail }: Table, rule: Rule): Table['tail'][number] {
  const [last, rarest] = tail.at(-1)!;
  const [earlier, rate] = tail.findLast(([, each]) => each >= SLOPE_OVER * rarest) ?? tail[0]!;
  return [last + ((last - earlier) * Math.log(REACH[rule])) / Math.log(rate / rarest), rarest / REACH[rule]];
}

function rateOf(standardised: number, table: Table, rule: Rule): number {
  const next = table.tail.findIndex(([point]) => point >= standardised);
  if (next === 0) return 1;
  const [low, lowRate] = table.tail.at(next < 0 ? -1 : next - 1)!;
  const [high, highRate] = table.tail[next] ?? farEnd(table, rule);
  return standardised >= high ? highRate : lowRate * (highRate / lowRate) ** ((standardised - low) / (high - low));
}

/** The standardised score that has a given rate, if the table reaches so far. */
function pointOf(rate: number, table: Table, rule: Rule): number | undefined {
  const tail = [...table.tail, farEnd(table, rule)];
  const next = tail.findIndex(([, each]) => each < rate);
  if (next < 0) return undefined;
  const [low, lowRate] = tail[next - 1]!;
  const [high, highRate] = tail[next]!;
  return low + ((high - low) * Math.log(rate / lowRate)) / Math.log(highRate / lowRate);
}

/** The score that strangers reach at this rate, by default in a set of look-alikes, if the table reaches so far. */
export function thresholdAt(rate: number, table: Table, baseline = table.cautious): number | undefined {
  const point = pointOf(rate, table, RULE);
  return point === undefined ? undefined : scoreAt(point, baseline);
}

function total(count: (group: QualityGroup) => number): number {
  return QUALITY_GROUPS.reduce((sum, group) => sum + count(group), 0);
}

/** What a quality group's bulk shows of chance. */
function baselinesOf(group: QualityGroup, scores: Record<QualityGroup, Float32Array>, { tables }: ProbeCalibration) {
  const table = tables[group];
  // The other quality groups show the population too, so a few masked faces among many clear ones are not left to guesswork.
  const leans = scores[group].length > 0 && scores[group].length < AMPLE_GROUP;
  const others = QUALITY_GROUPS.filter((other) => leans && other !== group && other !== 'unsuitable').map((other) =>
    scores[other].map((score) => scoreAt(standardise(score, tables[other].typical), table.typical)),
  );
  const around = baselineOf(pooled(others), table);
  const own = baselineOf(scores[group], table);
  return { stated: own(around(table.cautious)), hopeful: own(around(table.typical)) };
}

function shareMissed(genuine: number[] | undefined, threshold: number | null): number | null {
  return genuine?.length
    ? genuine.filter((score) => threshold === null || score <= threshold).length / genuine.length
    : null;
}

/** The best face of each of a search's best people, as far as its rule asks for them. */
export function tailOf(
  scores: Record<QualityGroup, Float32Array>,
  ranked: Iterable<Ranked>,
  probeCalibration: ProbeCalibration,
): Ranked[] {
  return probeCalibration.rule === 1
    ? []
    : bestOfEachPerson(ranked, probeCalibration, showsStrangers(scores, probeCalibration));
}

/**
 * @param scores one photo's, against each quality group
 * @param tail from `tailOf`
 * @param sizes of the quality groups, where the scores are a sample
 */
export function ratingOf(
  scores: Record<QualityGroup, Float32Array>,
  tail: Ranked[],
  probeCalibration: ProbeCalibration,
  sizes = byKey(QUALITY_GROUPS, (group) => scores[group].length),
): Rating {
  const { tables, probe, rule } = probeCalibration;
  const faces = total((group) => sizes[group]);
  const baselines = byKey(QUALITY_GROUPS, (group) => baselinesOf(group, scores, probeCalibration));
  const end = endOfTail(tail.map(({ score, group }) => standardise(score, baselines[group].stated)));
  // No score passes 1, so a margin takes at most half of the room that is left.
  const clearOf = (sign: number, spreads: number): number =>
    Math.min(sign + spreads * tables.clear.typical.spread, (1 + sign) / 2);
  const overPicture = clearOf(probe.upsideDown ?? -Infinity, CLEAR_OF.upsideDown);
  const overRunnersUp = clearOf(likenessAmong(tail), CLEAR_OF.runnersUp);
  return byKey(QUALITY_GROUPS, (group) => {
    const table = tables[group];
    const { stated: bulk, hopeful } = baselines[group];
    const point = pointOf(STANDS_OUT_BELOW / Math.max(1, faces), table, rule);
    // How alike the runners-up are speaks only for a photo of their own kind.
    const floor = Math.max(overPicture, group === probe.group ? overRunnersUp : -Infinity);
    // These widen the spread, and so raise the rates along with the threshold.
    const least = Math.max(end, standardise(floor, bulk));
    const stated = { ...bulk, spread: bulk.spread * Math.max(1, least / (point ?? Infinity) || 1) };
    const threshold =
      point !== undefined && ![probe.group, group].includes('unsuitable') ? scoreAt(point, stated) : null;
    return {
      faces: sizes[group],
      stated,
      hopeful,
      threshold,
      missRate: shareMissed(table.genuine, threshold),
      hardestMissRate: shareMissed(table.hardest, threshold),
    };
  });
}

/** Of a search of just these faces. */
export function ratingAmong(faces: readonly Ranked[], probeCalibration: ProbeCalibration): Rating {
  const scores = byQualityGroup(faces);
  const ranked = faces.toSorted((p, q) => q.score - p.score);
  return ratingOf(scores, tailOf(scores, ranked, probeCalibration), probeCalibration);
}

export function byQualityGroup(faces: readonly Ranked[]): Record<QualityGroup, Float32Array> {
  const scores = byKey(QUALITY_GROUPS, (): number[] => []);
  for (const { score, group } of faces) scores[group].push(score);
  return byKey(QUALITY_GROUPS, (group) => new Float32Array(scores[group]));
}

/** The miss rates that a list states for a quality group. The second is null if only one population was measured. */
export function missRangeOf({
  missRate,
  hardestMissRate = null,
}: GroupRating): [least: number, most: number | null] | null {
  if (missRate === null) return null;
  return [missRate, hardestMissRate === null ? null : Math.max(missRate, hardestMissRate)];
}

export function standsOut(score: number, { threshold }: GroupRating): boolean {
  return threshold !== null && score > threshold;
}

export const UNKNOWN: ErrorRates = { falseMatchRate: null, falseMatchRange: null, chanceHits: null, standsOut: false };

export function errorRatesOf(
  score: number,
  group: QualityGroup,
  rating: Rating,
  { tables, rule }: ProbeCalibration,
): ErrorRates {
  const { stated, hopeful } = rating[group];
  const faces = total((each) => rating[each].faces);
  const rateBy = (baseline: Baseline): number => rateOf(standardise(score, baseline), tables[group], rule);
  const falseMatchRate = rateBy(stated);
  return {
    falseMatchRate,
    falseMatchRange: faces < FEW_FACES ? [Math.min(rateBy(hopeful), falseMatchRate), falseMatchRate] : null,
    chanceHits: falseMatchRate * faces,
    standsOut: standsOut(score, rating[group]),
  };
}
