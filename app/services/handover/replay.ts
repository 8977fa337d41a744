// Works out an exported case's scores again, from its originals and frozen landmarks alone.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { meanOf, scoreOf } from '../../domain/faces/embeddings.ts';
import { OTHER_ROLE } from '../../domain/faces/faces.ts';
import type { NetworkSpec } from '../../domain/models/models.ts';
import { isOfRoster } from '../../domain/search/searches.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import { EVERYTHING } from '../../domain/shared/records.ts';
import { unpack } from '../../formats/archive/read.ts';
import { Database } from '../../store/shared/database.ts';
import { storeOn, type Store } from '../../store/workspace.ts';
import type { Context, Progress } from '../context.ts';
import { counter, defineJob } from '../jobs/define.ts';
import { embeddingsOf, type Holder } from '../models/embeddings.ts';
import { modelOf } from '../search/scoring.ts';
import { SEALED } from '../shared/fields.ts';
import { tablesIn } from './import-case.ts';

/** Another processor, or another build of the image library, rounds differently by less than this. */
export const TOLERANCE = 0.002;

export interface Replayed {
  search: number;
  model: string;
  appVersion: string | null;
  faces: number;
  /** Null if it could not be worked out, for the reason given. */
  largestDifference: number | null;
  reproduced: boolean;
  reason?: string;
  /** The ranks of the standing roster's entries that the file does not carry, so that their scores cannot be checked. */
  absentRanks: number[];
  /** How many more of its photos were compared, and never listed. */
  neverListed: number;
}

async function replayAll(context: Context, store: Store, folder: string, onProgress?: Progress): Promise<Replayed[]> {
  const holder: Holder = {
    engine: context.engine,
    read: (work) => work(store),
    writeQuietly: (work) => work(store),
    originals: { read: (sha256) => readFile(join(folder, 'originals', sha256)) },
  };
  const embedded = (ids: number[], tower: NetworkSpec) => embeddingsOf(holder, ids, tower, onProgress);

  const results: Replayed[] = [];
  for (const search of store.searches.list(store.cases.list()[0]!.id).toReversed()) {
    const scores = store.scores.ranked(search.id, EVERYTHING);
    const { appVersion } = search;
    const absentRanks = store.scores.absentRanks(search.id);
    const neverListed = isOfRoster(search) ? search.faces - scores.length - absentRanks.length : 0;
    const about = {
      search: results.length + 1,
      model: search.model.name,
      appVersion,
      faces: scores.length,
      absentRanks,
      neverListed,
    };
    const model = await modelOf(context, search).catch(messageOf);
    if (typeof model === 'string') {
      results.push({ ...about, largestDifference: null, reproduced: false, reason: model });
      continue;
    }
    const { towers } = model;
    const probe = meanOf(await embedded(search.probeFaceIds, towers[OTHER_ROLE[search.role]]));
    const faces = await embedded(
      scores.map(({ faceId }) => faceId),
      towers[search.role],
    );
    const largestDifference = scores.reduce(
      (most, { score }, i) => Math.max(most, Math.abs(scoreOf(probe, faces[i]!) - score)),
      0,
    );
    results.push({ ...about, largestDifference, reproduced: largestDifference <= TOLERANCE });
  }
  return results;
}

/** Nothing of the case stays in the workspace. */
export const replay = defineJob(
  { kind: 'check' },
  'signedIn',
  SEALED,
  (context, { file: path, passphrase }, job): Promise<Replayed[]> =>
    context.withStaging(async (folder) => {
      const archive = await unpack({ path, passphrase }, folder);
      if (archive.kind !== 'case') throw new Error(`${path} is a ${archive.kind}, not an exported case.`);
      context.write((_, __, log) => log('replay'));
      using database = new Database(':memory:');
      const store = storeOn(database);
      store.rows.insert(tablesIn(archive));
      return await replayAll(context, store, archive.folder, counter(job));
    }),
);
