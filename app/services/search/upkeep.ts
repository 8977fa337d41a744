// Work for a gallery's searches that nobody waits for: before the next one is asked for, and after an import.
import { messageOf } from '../../domain/shared/errors.ts';
import type { Context } from '../workbench.ts';
import { warmUp } from './large.ts';
import { isLarge, scoreAll } from './scoring.ts';
import { regroupCase } from './summary.ts';

async function codesIfLarge(context: Context, galleryId: number) {
  if (!context.read((store) => isLarge(store, { galleryId, importId: null, through: null }))) return undefined;
  return context.codes.of(context, galleryId, (await context.models.model()).towers.spot.key);
}

/** Loads the networks, and a large gallery's codes, while the user is still choosing a photo. */
export async function prepareSearch(context: Context, galleryId: number): Promise<void> {
  context.permit('investigate', { galleryId });
  const { detector, towers } = await context.models.model();
  const codes = await codesIfLarge(context, galleryId);
  if (codes) await warmUp(codes);
  await Promise.all(Object.values(towers).map((tower) => context.engine.run('prepare', { detector, tower })));
}

/**
 * Runs a gallery's earlier searches against what an import brought, and flags those faces as fresh.
 * @returns why some search could not be run, if so
 */
export async function updateSearches(context: Context, importId: number, watched?: number): Promise<string | null> {
  const { galleryId, createdAt } = context.read((store) => store.imports.get(importId)!);
  const searches = context.read((store) =>
    store.searches
      .list(store.galleries.caseOf(galleryId)!)
      .filter(
        (search) =>
          search.galleryId === galleryId &&
          [null, importId].includes(search.importId) &&
          store.searches.countUnscored(search) > 0,
      ),
  );
  await codesIfLarge(context, galleryId);
  // A copy of a file gives its faces another origin.
  context.write((store) => {
    if (store.imports.counts(importId).some(({ status }) => status === 'duplicate'))
      regroupCase(store, store.galleries.caseOf(galleryId)!);
  });
  let problem: string | null = null;
  for (const { id, extendedAt } of searches) {
    // Somebody who watched the list fill has seen these faces come in.
    const fresh = id !== watched && (extendedAt ?? '') < createdAt;
    try {
      await scoreAll(context, id, fresh);
    } catch (error) {
      problem = `An earlier search could not be run against these files. ${messageOf(error)}`;
    }
  }
  return problem;
}
