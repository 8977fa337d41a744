import { setImmediate } from 'node:timers/promises';
import { QUALITY_GROUPS, qualityGroupOf } from '../../domain/faces/condition.ts';
import { floatsFrom } from '../../domain/faces/embeddings.ts';
import type { NetworkSpec } from '../../domain/models/models.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context, Progress } from '../context.ts';
import { embeddingsOf } from '../models/embeddings.ts';

/** Stores the blocks that a roster lacks, and first embeds the photos that this tower has not. */
export async function completeBlocks(
  context: Context,
  rosterId: number,
  tower: NetworkSpec,
  onProgress?: Progress,
): Promise<void> {
  const missing = context.read((store) => store.rosterBlocks.missing(rosterId, tower.key));
  for (const [i, number] of missing.entries()) {
    onProgress?.(i, missing.length);
    /** @returns the faces that keep it from being stored */
    const tryBlock = (store: Store): number[] => {
      const members = store.rosterBlocks.members(rosterId, tower.key, number);
      const lacking = members.flatMap(({ faceId, vector }) => (vector ? [] : faceId));
      if (lacking.length === 0 && store.rosters.get(rosterId))
        store.rosterBlocks.put(rosterId, tower.key, number, {
          photos: Uint32Array.from(members, ({ id }) => id),
          entries: Uint32Array.from(members, ({ entryId }) => entryId),
          groups: Uint8Array.from(members, (each) => QUALITY_GROUPS.indexOf(qualityGroupOf(each))),
          vectors: floatsFrom(Buffer.concat(members.map(({ vector }) => vector!))),
        });
      return lacking;
    };
    for (let lacking; (lacking = context.writeQuietly(tryBlock)).length > 0;)
      await embeddingsOf(context, lacking, tower);
    await setImmediate();
  }
}
