// A search of a standing roster, for a spot of a case. The case gets copies of the entries that the list has, and no others.
import { z } from 'zod';
import type { Actor } from '../../domain/accounts/access.ts';
import { QUALITY_GROUPS } from '../../domain/faces/condition.ts';
import { rosterUsedText, type Narrowing, type RosterUsed } from '../../domain/rosters/standing.ts';
import { rankRoster } from '../../domain/search/roster-ranking.ts';
import { byKey } from '../../domain/shared/keyed.ts';
import { sameName } from '../../domain/shared/names.ts';
import type { Stamp } from '../../domain/shared/records.ts';
import { count, namesText } from '../../domain/shared/wording.ts';
import { ratingOf, tailOf } from '../../domain/statistics/error-rates.ts';
import type { Store } from '../../store/workspace.ts';
import { rosterFor } from '../accounts/roster-rights.ts';
import { requireDetails } from '../cases/cases.ts';
import { ownFace } from '../cases/faces.ts';
import type { Log } from '../context.ts';
import { counter, defineJob } from '../jobs/define.ts';
import { embeddingsOf } from '../models/embeddings.ts';
import { SAMPLE } from '../search/large.ts';
import { probeCalibrationFor, summarise } from '../search/summary.ts';
import { ID, NAME } from '../shared/fields.ts';
import { VERSION } from '../shared/settings.ts';
import { completeBlocks } from './blocks.ts';

export const NARROWING = z.record(NAME, z.array(NAME).min(1).max(100));

const ROWS = { usual: 100, most: 1000 };

/**
 * For a search that is about to use a roster.
 * @returns what it records of that, and the entries that it is narrowed to, if it is
 */
export function useRoster(
  store: Store,
  actor: Actor,
  rosterId: number,
  typed: Narrowing = {},
): { used: RosterUsed; entries?: number[] } {
  const { name, latest } = rosterFor(store, actor, rosterId, 'search');
  if (!latest?.entries) throw new Error(`The standing roster “${name}” has no entries yet.`);
  const columns = Object.entries(typed).map(([heading, values]) => {
    const known = latest.headings.find((each) => sameName(each, heading));
    if (known) return [known, values];
    throw new Error(
      `This roster has no column “${heading}”. It has ${namesText(latest.headings) || 'no columns of the unit’s own'}.`,
    );
  });
  const used = { name, version: latest.version, of: latest.createdAt, narrowing: Object.fromEntries(columns) };
  if (columns.length === 0) return { used };
  const entries = store.rosterEntries.narrowed(rosterId, used.narrowing);
  if (entries.length === 0)
    throw new Error(`There is no entry in the ${rosterUsedText(used)}, so nothing was searched.`);
  return { used, entries };
}

const REQUEST = { caseId: ID, faceId: ID, rosterId: ID, narrowing: NARROWING.optional(), top: ID.optional() };

/** Lists the best `top` entries, and all that stand out. @returns the search */
export const searchRoster = defineJob(
  { kind: 'rosterSearch' },
  'investigate',
  REQUEST,
  async (context, { caseId, faceId, rosterId, narrowing, top = ROWS.usual }, job): Promise<number> => {
    if (top > ROWS.most)
      throw new Error(`A search of a standing roster lists at most ${count(ROWS.most, 'entry', 'entries')}.`);
    const probeId = context.read((store) => {
      requireDetails(store, caseId);
      rosterFor(store, context.actor, rosterId, 'search');
      const { id } = ownFace(store, caseId, faceId);
      if (!store.people.isSpot(caseId, id))
        throw new Error(
          'A standing roster is searched for a face in the case’s footage. Add this picture to its stills.',
        );
      return id;
    });
    const model = await context.models.model();
    const tower = model.towers.id;
    const [probe] = await embeddingsOf(context, [probeId], model.towers.spot);

    function search(store: Store, stamp: Stamp, log: Log): number | undefined {
      // A new version may have come meanwhile.
      if (store.rosterBlocks.missing(rosterId, tower.key).length > 0) return undefined;
      const { used, entries } = useRoster(store, context.actor, rosterId, narrowing);
      const ranking = rankRoster(store.rosterBlocks.all(rosterId, tower.key), probe!, entries && new Set(entries));
      const { scores } = ranking;
      const id = store.searches.add(
        { galleryId: store.galleries.forRosters(caseId), importId: null, roster: used },
        [probeId],
        model,
        VERSION,
        stamp,
      );
      if (model.defaultOf) store.promotions.keep(model.defaultOf);
      const stored = store.searches.get(id)!;
      const calibration = probeCalibrationFor(store, stored);
      const sizes = byKey(QUALITY_GROUPS, (group) => scores[group].length);
      const sample = byKey(QUALITY_GROUPS, (group) =>
        scores[group].filter((_, i) => i % Math.ceil(sizes[group] / SAMPLE) === 0),
      );
      const rating = calibration && ratingOf(sample, tailOf(sample, ranking.ranked(), calibration), calibration, sizes);
      const lowestThreshold = Math.min(
        ...Object.values(rating ?? {}).map(({ faces, threshold }) => (faces > 0 && threshold) || Infinity),
      );

      let rows = 0;
      for (const { photoId, score, group } of ranking.ranked()) {
        if (rows++ >= top && score <= lowestThreshold) break;
        store.scores.add(id, { faceId: store.listedEntries.add(caseId, id, photoId), score, group });
      }
      const faces = Object.values(sizes).reduce((sum, each) => sum + each);
      summarise(store, { ...stored, rating, faces, unsuitable: sizes.unsuitable });
      log('search', { case: caseId, search: id, roster: rosterId, version: used.version, faces: [probeId] });
      return id;
    }

    for (;;) {
      await completeBlocks(context, rosterId, tower, counter(job, 'Parts of the roster'));
      const id = context.write(search);
      if (id) return id;
    }
  },
);
