// A search of a large gallery estimates every score from 8-bit codes. It works out exactly, and lists, only the best: its
// rows are the same as those at the top of a whole list.
import { setImmediate } from 'node:timers/promises';
import { QUALITY_GROUPS } from '../../domain/faces/condition.ts';
import { scoreOf } from '../../domain/faces/embeddings.ts';
import { contenders, floorFor, sampled, type Estimates } from '../../domain/search/codes.ts';
import { found } from '../../domain/shared/errors.ts';
import { byKey } from '../../domain/shared/keyed.ts';
import { ratingOf, tailOf } from '../../domain/statistics/error-rates.ts';
import { MOST_TAIL_FACES, TAIL_PEOPLE, type Ranked } from '../../domain/statistics/upper-tail.ts';
import type { Scored } from '../../store/search/scores.ts';
import type { StoredSearch } from '../../store/search/searches.ts';
import type { Context } from '../context.ts';
import type { Codes } from './codes.ts';
import { probeCalibrationFor, summarise, withEmbeddings } from './summary.ts';

/** A gallery of stills with more faces than this is large. */
export const LARGE = 10_000;
/** Of each quality group, so many scores show what chance looks like. */
export const SAMPLE = 30_000;
const FIRST_DEPTH = 400;
/** The first is enough unless somebody appears many times. */
const TAIL_DEPTHS = [100, MOST_TAIL_FACES];
const ROWS_AT_ONCE = 2000;

export async function estimated({ blocks }: Codes, through: number, probe: Float32Array): Promise<Estimates> {
  return (await import('../../engine/estimate.ts')).estimate(blocks, through, probe);
}

/** Goes through a search's loops once, so that they are compiled by the time that somebody waits for them. */
export async function warmUp(codes: Codes): Promise<void> {
  const block = codes.blocks.find(({ faces }) => faces.length > 0);
  if (!block) return;
  using estimates = await estimated(
    codes,
    codes.through,
    new Float32Array(block.codes.length / block.faces.length).fill(1),
  );
  sampled(estimates, SAMPLE);
  contenders(estimates, floorFor(estimates, FIRST_DEPTH));
}

/** The true scores of those that reach the floor, the best first. */
export async function rescored<Face extends { faceId: number }>(
  context: Context,
  faces: Face[],
  { tower, probe, floor }: { tower: string; probe: Float32Array; floor: number },
): Promise<(Face & { score: number })[]> {
  const scored: (Face & { score: number })[] = [];
  for (let at = 0; at < faces.length; at += ROWS_AT_ONCE) {
    if (at > 0) await setImmediate();
    context.read((store) => {
      for (const face of faces.slice(at, at + ROWS_AT_ONCE)) {
        const score = scoreOf(probe, found(store.faces.embedding(face.faceId, tower), 'face'));
        if (score >= floor) scored.push(Object.assign(face, { score }));
      }
    });
  }
  return scored.toSorted((p, q) => q.score - p.score);
}

/** The faces that may reach a floor, less those that the search leaves out. */
type Contenders = (floor: number) => ReturnType<typeof contenders>;

async function summaryOf(
  context: Context,
  search: StoredSearch,
  estimates: Estimates,
  probe: Float32Array,
  reaching: Contenders,
  excluded: number,
) {
  const samples = sampled(estimates, SAMPLE);
  const sizes = byKey(QUALITY_GROUPS, (group) => samples[QUALITY_GROUPS.indexOf(group)]!.size);
  const scores = byKey(QUALITY_GROUPS, (group) => samples[QUALITY_GROUPS.indexOf(group)]!.scores);
  const counts = { faces: samples.reduce((sum, { size }) => sum + size, -excluded), unsuitable: sizes.unsuitable };
  const probeCalibration = context.read((store) => probeCalibrationFor(store, search));
  if (!probeCalibration) return { ...counts, rating: null };

  let tail: Ranked[] = [];
  for (const depth of probeCalibration.rule === 1 ? [] : TAIL_DEPTHS) {
    const floor = floorFor(estimates, Math.min(depth, counts.faces) + excluded || 1);
    const best = await rescored(context, reaching(floor), {
      tower: search.model.towers.spot,
      probe,
      floor,
    });
    tail = context.read((store) => tailOf(scores, withEmbeddings(store, search, best), probeCalibration));
    if (tail.length === TAIL_PEOPLE) break;
  }
  return { ...counts, rating: ratingOf(scores, tail, probeCalibration, sizes) };
}

export interface Reach {
  /** The position before which to cover the gallery. */
  through: number;
  /** At least so many rows, and all down to this score. */
  depth?: number;
  downTo?: number;
  /** Whether to flag the faces that it did not cover before. */
  fresh?: boolean;
}

/**
 * Brings a search's rows and summary to a reach.
 * @param alsoWrite runs in the first transaction
 * @returns false if another call moved the search meanwhile
 */
export async function listLarge(
  context: Context,
  search: StoredSearch,
  { codes, probe }: { codes: Codes; probe: Float32Array },
  { through, depth: wanted = 0, downTo = 1, fresh = false }: Reach,
  alsoWrite?: Parameters<Context['write']>[0],
): Promise<boolean> {
  const { id } = search;
  using estimates = await estimated(codes, through, probe);
  const excluded = new Set(context.read((store) => store.searches.excluded(id, through)));
  const reaching: Contenders = (floor) => contenders(estimates, floor).filter(({ faceId }) => !excluded.has(faceId));
  const summary = await summaryOf(context, search, estimates, probe, reaching, excluded.size);
  const depth = Math.min(summary.faces, Math.max(search.depth || FIRST_DEPTH, wanted)) || 1;
  const thresholds = Object.values(summary.rating ?? {}).flatMap(({ faces, threshold }) =>
    faces > 0 && threshold !== null ? threshold : [],
  );
  const workedOn = context.read((store) => store.scores.lowestWorkedOn(id)) ?? 1;
  const floor = Math.min(floorFor(estimates, depth + excluded.size), workedOn, downTo, ...thresholds);

  const covered = search.through ?? 0;
  const listedFrom = search.floor ?? -1;
  const lacking = reaching(floor).filter(({ position, least }) => position >= covered || least < listedFrom);
  const rows: (Scored & { position: number })[] = await rescored(context, lacking, {
    tower: search.model.towers.spot,
    probe,
    floor,
  });

  // After each transaction the rows are the whole top of the list, so the first takes all that belong among the old ones.
  let { through: expected, floor: standing } = search;
  for (
    let [from, to] = [0, rows.findLastIndex(({ score }) => score >= listedFrom) + 1];
    ;
    [from, to] = [to, to + ROWS_AT_ONCE]
  ) {
    const last = to >= rows.length;
    const reached = last ? floor : Math.min(listedFrom, rows[to - 1]?.score ?? 1);
    const moved = context.write((store, stamp, log) => {
      const now = store.searches.get(id);
      if (!now || now.through !== expected || now.floor !== standing) return false;
      if (from === 0) alsoWrite?.(store, stamp, log);
      for (const row of rows.slice(from, to)) store.scores.add(id, row, fresh && row.position >= covered);
      store.scores.dropBelow(id, Math.min(reached, store.scores.lowestWorkedOn(id) ?? 1));
      store.searches.setReach(id, { through, floor: reached, depth });
      if (last || from === 0) summarise(store, { ...search, ...summary, through });
      return true;
    });
    if (last || !moved) return moved;
    [expected, standing] = [through, reached];
    await setImmediate();
  }
}
