// Work for a gallery's searches that nobody waits for: before the next one is asked for, and while an import brings faces.
import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../domain/shared/errors.ts';
import type { Context } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';
import { warmUp } from './large.ts';
import { isLarge, scoreAll } from './scoring.ts';
import { regroupCase } from './summary.ts';

/** The first faces show at once. After that, the cores are left to the import. */
const FEED_MS = { first: 300, later: 1500 };

async function codesIfLarge(context: Context, galleryId: number) {
  if (!context.read((store) => isLarge(store, { galleryId, importId: null, through: null }))) return undefined;
  return context.codes.of(context, galleryId, (await context.models.model()).towers.spot.key);
}

/** Loads the networks, and a large gallery's codes, while the user is still choosing a photo. */
export const prepareSearch = defineCall('investigate', { galleryId: ID }, async (context, { galleryId }) => {
  const { detector, towers } = await context.models.model();
  const codes = await codesIfLarge(context, galleryId);
  if (codes) await warmUp(codes);
  await Promise.all(Object.values(towers).map((tower) => context.engine.run('prepare', { detector, tower })));
});

/** The searches that lack some of an import's faces. To one that somebody has watched fill, those faces are no news. */
function searchesBehind(context: Context, importId: number, watched?: number): { id: number; isWatched: boolean }[] {
  return context.read((store) => {
    const { galleryId, createdAt } = store.imports.get(importId)!;
    return store.searches
      .list(store.galleries.caseOf(galleryId)!)
      .filter(
        (search) =>
          search.galleryId === galleryId &&
          [null, importId].includes(search.importId) &&
          store.searches.countUnscored(search) > 0,
      )
      .map(({ id, extendedAt }) => ({ id, isWatched: id === watched || (extendedAt ?? '') >= createdAt }));
  });
}

/** Keeps the searches that somebody watches up to date while an import runs, until it is disposed of. */
export function feedSearches(context: Context, importId: number, watched?: number): AsyncDisposable {
  const stop = new AbortController();
  async function feed(): Promise<void> {
    for (let pause = FEED_MS.first; ; pause = FEED_MS.later) {
      await setTimeout(pause, undefined, { signal: stop.signal });
      for (const { id, isWatched } of searchesBehind(context, importId, watched))
        if (isWatched) await scoreAll(context, id);
    }
  }
  // What fails here fails again when the import ends, and is said then.
  const feeding = feed().catch(() => {});
  return { [Symbol.asyncDispose]: () => (stop.abort(), feeding) };
}

/**
 * Runs a gallery's earlier searches against what an import brought, and flags those faces as fresh.
 * @returns why some search could not be run, if so
 */
export async function updateSearches(context: Context, importId: number, watched?: number): Promise<string | null> {
  const { galleryId } = context.read((store) => store.imports.get(importId)!);
  const searches = searchesBehind(context, importId, watched);
  await codesIfLarge(context, galleryId);
  // A copy of a file gives its faces another origin.
  context.write((store) => {
    if (store.imports.counts(importId).some(({ status }) => status === 'duplicate'))
      regroupCase(store, store.galleries.caseOf(galleryId)!);
  });
  let problem: string | null = null;
  for (const { id, isWatched } of searches) {
    try {
      await scoreAll(context, id, !isWatched);
    } catch (error) {
      problem = `An earlier search could not be run against these files. ${messageOf(error)}`;
    }
  }
  return problem;
}
