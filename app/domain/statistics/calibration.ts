// Measures a calibration from the embeddings of labelled people.
import { KINDS, type Kind } from '../faces/condition.ts';
import { scoreOf } from '../faces/embeddings.ts';
import type { Role } from '../faces/faces.ts';
import { byKey } from '../shared/keyed.ts';
import { ownBaseline, pooled, quantile, scoreAt, standardise, type Baseline, type Table } from './baselines.ts';
import { forFootage, type Calibration, type Tables } from './error-rates.ts';

export interface Labelled {
  person: string;
  /** Two treatments of one photo are no pair. */
  photo: string;
  embedding: Float32Array;
  /** Of the tower's output, before it was brought to 1. */
  length?: number;
}

/** The same photos, treated as each kind of face, through each tower. */
export type CalibrationSet = Record<Role, Record<Kind, Labelled[]>>;

export const FEWEST_PEOPLE = 200;
/** No figure is stated on the evidence of fewer pairs than this. */
const FEWEST_PAIRS = { strangers: 10, genuine: 30 };
const POINTS_A_DECADE = 4;
const GENUINE_POINTS = 100;
const CEILING_RATE = 1e-5;
/** A person's look-alikes are this share of the others, and at least this many. */
const LOOK_ALIKES = { share: 0.04, people: 10 };
const MILDEST_SHARE = 0.05;

/** One photo's scores against everybody else's. */
export function strangerScores(
  photo: Omit<Labelled, 'photo'>,
  others: readonly Omit<Labelled, 'photo'>[],
): Float32Array {
  const strangers = others.filter(({ person }) => person !== photo.person);
  return Float32Array.from(strangers, ({ embedding }) => scoreOf(photo.embedding, embedding));
}

function round(value: number): number {
  return Number(value.toPrecision(4));
}

function rounded({ median, spread }: Baseline): Baseline {
  return { median: round(median), spread: round(spread) };
}

export function genuineOf(ids: readonly Labelled[], spots: readonly Labelled[]): number[] | undefined {
  const people = Map.groupBy(spots, ({ person }) => person);
  const scores = ids.flatMap((id) =>
    (people.get(id.person) ?? []).flatMap((spot) =>
      spot.photo === id.photo ? [] : scoreOf(id.embedding, spot.embedding),
    ),
  );
  if (scores.length < FEWEST_PAIRS.genuine) return undefined;
  const ascending = Float32Array.from(scores).toSorted();
  return Array.from({ length: GENUINE_POINTS }, (_, i) =>
    Number(quantile(ascending, (i + 0.5) / GENUINE_POINTS).toFixed(3)),
  );
}

/** For each person, the positions of the photos of those who look most like them, one photo each. */
function lookAlikes(photos: readonly Labelled[]): number[][] {
  const firsts = [...Map.groupBy(photos.keys(), (i) => photos[i]!.person).values()].map(([first]) => first!);
  return firsts.map((anchor) =>
    firsts
      .map((other) => ({ other, score: scoreOf(photos[anchor]!.embedding, photos[other]!.embedding) }))
      .toSorted((p, q) => q.score - p.score)
      .slice(1, 1 + Math.max(LOOK_ALIKES.people, LOOK_ALIKES.share * firsts.length))
      .map(({ other }) => other),
  );
}

function tableOf(ids: readonly Labelled[], spots: readonly Labelled[], groups: number[][]): Table {
  const scores = ids.map((id) => Float32Array.from(spots, ({ embedding }) => scoreOf(id.embedding, embedding)));
  const rows = scores.map((row, i) => row.filter((_, j) => spots[j]!.person !== ids[i]!.person));
  const baselines = rows.map(ownBaseline);
  const standardised = pooled(rows.map((row, i) => row.map((score) => standardise(score, baselines[i]!)))).toSorted();

  const among = (share: number): Baseline => {
    const of = (part: keyof Baseline): number =>
      quantile(Float32Array.from(baselines, (baseline) => baseline[part]).toSorted(), share);
    return rounded({ median: of('median'), spread: of('spread') });
  };
  const hardest = groups
    .map((group) => group.flatMap((i) => group.filter((j) => j !== i).map((j) => scores[i]![j]!)))
    .map((group) => ownBaseline(Float32Array.from(group)))
    .reduce((most, baseline) => (scoreAt(3, baseline) > scoreAt(3, most) ? baseline : most));
  const points = Math.floor(Math.log10(standardised.length / FEWEST_PAIRS.strangers) * POINTS_A_DECADE) + 1;
  const rates = Array.from({ length: points }, (_, i) => 10 ** (-i / POINTS_A_DECADE));
  return {
    ceiling: round(quantile(pooled(rows).toSorted(), 1 - CEILING_RATE)),
    typical: among(0.5),
    cautious: rounded(hardest),
    mildest: among(MILDEST_SHARE),
    tail: rates.map((rate) => [round(quantile(standardised, 1 - rate)), round(rate)]),
    genuine: genuineOf(ids, spots) ?? [],
  };
}

export function usualLengthOf(photos: readonly Labelled[]): number | undefined {
  const lengths = Float32Array.from(photos.flatMap(({ length }) => length ?? []));
  return lengths.length > 0 ? round(quantile(lengths.toSorted(), 0.5)) : undefined;
}

export function peopleIn({ id }: CalibrationSet): number {
  return new Set(id.clear.map(({ person }) => person)).size;
}

/** Each list of the set holds the same photos in the same order. */
export function calibrate(calibrationSet: CalibrationSet & { hasTwoTowers?: boolean }): Omit<Calibration, 'towers'> {
  const people = peopleIn(calibrationSet);
  const photos = calibrationSet.id.clear;
  if (people < FEWEST_PEOPLE) {
    throw new Error(
      `A calibration needs faces of at least ${FEWEST_PEOPLE} people in the training half that the model was not trained on; there are ${people}.`,
    );
  }
  const groups = lookAlikes(photos);
  const tablesFor = (role: Role): Tables =>
    byKey(KINDS, (probe) =>
      byKey(KINDS, (spot) => tableOf(calibrationSet[role][probe], calibrationSet.spot[spot], groups)),
    );
  const ownPairs = [...Map.groupBy(photos, ({ person }) => person).values()].map(({ length }) => length ** 2);
  return {
    data: { people, images: photos.length, pairs: ownPairs.reduce((left, own) => left - own, photos.length ** 2) },
    usualLength: usualLengthOf(photos),
    tables: tablesFor('id'),
    footage: calibrationSet.hasTwoTowers ? tablesFor('spot') : undefined,
  };
}

/**
 * A calibration carried over to a model that was trained further, for which too few people are at hand to measure tails.
 * Each table moves as the strangers' scores of the same photos moved between the two models.
 */
export function carriedOver(
  calibration: Calibration,
  before: CalibrationSet,
  after: CalibrationSet,
): Omit<Calibration, 'towers'> {
  const moved = (role: Role, tables: Tables, id: Kind, spot: Kind): Table => {
    const [from, to] = [before, after].map((calibrationSet) =>
      ownBaseline(pooled(calibrationSet[role][id].map((photo) => strangerScores(photo, calibrationSet.spot[spot])))),
    );
    const score = (value: number): number => round(scoreAt(standardise(value, from!), to!));
    const baseline = ({ median, spread }: Baseline): Baseline =>
      rounded({ median: score(median), spread: (spread * to!.spread) / from!.spread });
    const table = tables[id][spot];
    return {
      ceiling: score(table.ceiling),
      typical: baseline(table.typical),
      cautious: baseline(table.cautious),
      mildest: baseline(table.mildest),
      tail: table.tail,
      genuine: genuineOf(after[role][id], after.spot[spot]) ?? table.genuine,
    };
  };
  const allMoved = (role: Role, tables: Tables): Tables =>
    byKey(KINDS, (id) => byKey(KINDS, (spot) => moved(role, tables, id, spot)));
  const { data, usualLength, tables } = calibration;
  const footage = forFootage(calibration)?.tables;
  return { data, usualLength, tables: allMoved('id', tables), footage: footage && allMoved('spot', footage) };
}
