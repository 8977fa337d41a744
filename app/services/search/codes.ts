// Keeps the codes of the large gallery that was last searched in memory, and up to date.
import { setImmediate } from 'node:timers/promises';
import { qualityGroupOf } from '../../domain/faces/condition.ts';
import { encoded, type CodeBlock } from '../../domain/search/codes.ts';
import type { Store } from '../../store/workspace.ts';

/** The positions that a block spans. */
const BLOCK = 65_536;
/** The last block is stored at each multiple of this, so that a new process has little to encode. */
const STORED_EVERY = 8192;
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
  writeQuietly<T>(work: (store: Store) => T): T;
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
      const { key, codes, worthStoring } = access.read((store) => {
        const state = stateIn(store);
        const held = this.#held?.key === state.key ? this.#held.codes : { blocks: [], through: 0, unembedded: [] };
        return { ...state, ...advanced(store, galleryId, tower, held, Math.min(joined, state.joined)) };
      });
      this.#held = { key, codes };
      if (worthStoring) {
        const { blocks, through } = codes;
        access.writeQuietly((store) => {
          if (stateIn(store).key === key)
            store.codeBlocks.put(galleryId, tower, blocks.length - 1, blocks.at(-1)!, through);
        });
      }
      if (codes.through >= joined || codes.unembedded.length > 0) return codes;
      if (performance.now() - paused < 20) continue;
      await setImmediate();
      paused = performance.now();
    }
  }
}

/** One step on: a stored block, or some more members. */
function advanced(
  store: Store,
  galleryId: number,
  tower: string,
  codes: Codes,
  joined: number,
): { codes: Codes; worthStoring?: boolean } {
  if (codes.through >= joined) return { codes };
  const number = Math.floor(codes.through / BLOCK);
  const before = codes.blocks.slice(0, number);
  const end = (number + 1) * BLOCK;
  const stored = !codes.blocks[number] && store.codeBlocks.get(galleryId, tower, number);
  if (stored) return { codes: { blocks: [...before, stored.block], through: stored.through, unembedded: [] } };

  const to = Math.min(joined, (Math.floor(codes.through / AT_ONCE) + 1) * AT_ONCE);
  const members = store.codeBlocks.members(galleryId, tower, codes.through, to);
  const lacking = members.filter(({ embedding }) => !embedding);
  const through = lacking[0]?.position ?? to;
  const ready = members.flatMap((each) =>
    each.embedding && each.position < through
      ? { ...each, embedding: each.embedding, group: qualityGroupOf(each) }
      : [],
  );
  const block = encoded(ready, codes.blocks[number]);
  return {
    codes: { blocks: [...before, block], through, unembedded: lacking.map(({ faceId }) => faceId) },
    worthStoring: through === to && to % STORED_EVERY === 0 && to + STORED_EVERY > Math.min(end, joined),
  };
}
