// Keeps the codes of the large gallery that was last searched in memory, and up to date.
import { setImmediate } from 'node:timers/promises';
import { encoded, type CodeBlock } from '../../domain/codes.ts';
import { crowdOf } from '../../domain/condition.ts';
import type { Store } from '../../store/workspace.ts';

/** The positions that a stored block spans. */
const BLOCK = 8192;
/** Those that are encoded without a pause. */
const AT_ONCE = 2048;

export interface Codes {
  blocks: CodeBlock[];
  /** They hold every member below this position. */
  through: number;
  /** The next members, if the tower has yet to embed them. */
  unembedded: number[];
}

interface Access {
  read<T>(work: (store: Store) => T): T;
  write<T>(work: (store: Store) => T): T;
}

export class CodeCache {
  #held?: { key: string; codes: Codes };

  /** After an erasure or a restore. */
  forget(): void {
    this.#held = undefined;
  }

  async of(access: Access, galleryId: number, tower: string): Promise<Codes> {
    const stateIn = (store: Store) => {
      const { epoch, joined } = store.galleries.state(galleryId);
      return { joined, key: `${galleryId} ${tower} ${epoch}` };
    };
    // Members that join meanwhile are left to the next call, so that this one ends.
    const { joined } = access.read(stateIn);
    for (let paused = performance.now(); ;) {
      const { key, codes, filled } = access.read((store) => {
        const state = stateIn(store);
        const held = this.#held?.key === state.key ? this.#held.codes : { blocks: [], through: 0, unembedded: [] };
        return { ...state, ...advanced(store, galleryId, tower, held, Math.min(joined, state.joined)) };
      });
      this.#held = { key, codes };
      if (filled) {
        access.write((store) => {
          if (stateIn(store).key === key) store.codeBlocks.add(galleryId, tower, codes.blocks.length - 1, filled);
        });
      }
      if (codes.through >= joined || codes.unembedded.length > 0) return codes;
      if (performance.now() - paused < 20) continue;
      await setImmediate();
      paused = performance.now();
    }
  }
}

/** One step on: a stored block, or some more members. `filled` is a block that this has completed. */
function advanced(
  store: Store,
  galleryId: number,
  tower: string,
  codes: Codes,
  joined: number,
): { codes: Codes; filled?: CodeBlock } {
  if (codes.through >= joined) return { codes };
  const number = Math.floor(codes.through / BLOCK);
  const [before, end] = [codes.blocks.slice(0, number), (number + 1) * BLOCK];
  const stored = store.codeBlocks.get(galleryId, tower, number);
  if (stored) return { codes: { blocks: [...before, stored], through: end, unembedded: [] } };

  const to = Math.min(end, joined, codes.through + AT_ONCE);
  const members = store.codeBlocks.members(galleryId, tower, codes.through, to);
  const lacking = members.filter(({ embedding }) => !embedding);
  const through = lacking[0]?.position ?? to;
  const ready = members.flatMap((each) =>
    each.embedding && each.position < through ? { ...each, embedding: each.embedding, crowd: crowdOf(each) } : [],
  );
  const block = encoded(ready, codes.blocks[number]);
  return {
    codes: { blocks: [...before, block], through, unembedded: lacking.map(({ faceId }) => faceId) },
    filled: through === end ? block : undefined,
  };
}
