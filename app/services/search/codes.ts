// Keeps the codes of the large galleries that were last searched in memory, and up to date.
import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { qualityGroupOf } from '../../domain/faces/condition.ts';
import { amended, encoded, type CodeBlock, type Member } from '../../domain/search/codes.ts';
import { thisMachine } from '../../engine/worker-count.ts';
import type { Store } from '../../store/workspace.ts';

/** The positions that a block spans. */
const BLOCK = 65_536;
/** The last block is stored at each multiple of this, so that a new process has little to encode. */
const STORED_EVERY = 8192;
/** Those that are encoded without a pause. */
const AT_ONCE = 2048;
/** The blocks that are amended without a pause. */
const MOST_AMENDED = 4;
/** Of all galleries' codes together. */
const MOST_BYTES = Math.round(thisMachine().memory / 4);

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

interface Held {
  galleryId: number;
  tower: string;
  epoch: number;
  codes: Codes;
}

const NONE: Codes = { blocks: [], through: 0, unembedded: [] };

export class CodeCache {
  readonly #held = new LRUCache<string, Held>({
    maxSize: MOST_BYTES,
    // A gallery that is larger than the whole cache takes the place of all others.
    sizeCalculation: ({ codes }) =>
      Math.min(
        MOST_BYTES,
        codes.blocks.reduce((sum, block) => sum + block.codes.length + 17 * block.faces.length, 1),
      ),
  });

  /** After a restore. */
  forget(): void {
    this.#held.clear();
  }

  /** After an erasure, so that no erased face's codes stay in memory. */
  prune(access: Access): void {
    for (const [key, { galleryId, tower }] of Array.from(this.#held.entries())) {
      if (access.read((store) => store.galleries.get(galleryId))) this.#step(access, galleryId, tower, 0);
      else this.#held.delete(key);
    }
  }

  /** Catches up with the members that have left, and goes one step towards a position. */
  #step(access: Access, galleryId: number, tower: string, towards: number): Codes {
    const key = `${galleryId} ${tower}`;
    const { epoch, codes, toStore } = access.read((store) => {
      const state = store.galleries.state(galleryId);
      // A gallery's positions go back only in a restore.
      const held = [this.#held.get(key)].find((each) => each && each.codes.through <= state.joined);
      if (held && held.epoch !== state.epoch) return { ...state, ...afterLosses(store, held) };
      const next = advanced(store, galleryId, tower, held?.codes ?? NONE, Math.min(towards, state.joined));
      return { ...state, ...next, toStore: next.worthStoring ? [next.codes.blocks.length - 1] : [] };
    });
    this.#held.set(key, { galleryId, tower, epoch, codes });
    if (toStore.length === 0) return codes;
    access.writeQuietly((store) => {
      if (store.galleries.state(galleryId).epoch !== epoch) return;
      for (const number of toStore)
        store.codeBlocks.put(
          galleryId,
          tower,
          number,
          codes.blocks[number]!,
          Math.min(codes.through, (number + 1) * BLOCK),
        );
    });
    return codes;
  }

  async of(access: Access, galleryId: number, tower: string): Promise<Codes> {
    // Members that join meanwhile are left to the next call, so that this one ends.
    const { joined } = access.read((store) => store.galleries.state(galleryId));
    for (let paused = performance.now(); ;) {
      const codes = this.#step(access, galleryId, tower, joined);
      if (codes.through >= joined || codes.unembedded.length > 0) return codes;
      if (performance.now() - paused < 20) continue;
      await setImmediate();
      paused = performance.now();
    }
  }
}

function embedded(members: ReturnType<Store['codeBlocks']['members']>): Member[] {
  return members.flatMap((each) =>
    each.embedding ? { ...each, embedding: each.embedding, group: qualityGroupOf(each) } : [],
  );
}

/** Amends the blocks whose members have changed. From one that cannot be amended quickly, the codes are made anew. */
function afterLosses(store: Store, { galleryId, tower, codes }: Held): { codes: Codes; toStore: number[] } {
  const blocks: CodeBlock[] = [];
  const toStore: number[] = [];
  for (const [number, block] of codes.blocks.entries()) {
    if (store.codeBlocks.holds(galleryId, tower, number, block)) {
      blocks.push(block);
      continue;
    }
    const from = number * BLOCK;
    const faces = store.codeBlocks.facesBetween(galleryId, from, Math.min(codes.through, from + BLOCK));
    const staying = block.positions.filter((position) => faces.has(position));
    const replaced = block.positions.filter(
      (position, i) => (faces.get(position) ?? block.faces[i]) !== block.faces[i],
    );
    const memberAt = (position: number): Member[] =>
      embedded(store.codeBlocks.members(galleryId, tower, position, position + 1));
    const newcomers = [...replaced.subarray(0, AT_ONCE)].flatMap(memberAt);
    // After a restore by another process, the same numbers may stand for other faces.
    const sample = staying.findLast((position) => !replaced.includes(position));
    const isSameWorkspace =
      sample === undefined || encoded(memberAt(sample)).steps[0] === block.steps[block.positions.indexOf(sample)];
    if (
      staying.length < faces.size ||
      newcomers.length < replaced.length ||
      !isSameWorkspace ||
      toStore.length === MOST_AMENDED
    )
      return { codes: { blocks, through: from, unembedded: [] }, toStore };
    blocks.push(amended(block, (position) => faces.has(position), newcomers));
    toStore.push(number);
  }
  return { codes: { blocks, through: codes.through, unembedded: [] }, toStore };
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
  const ready = embedded(members.filter(({ position }) => position < through));
  const block = encoded(ready, codes.blocks[number]);
  return {
    codes: { blocks: [...before, block], through, unembedded: lacking.map(({ faceId }) => faceId) },
    worthStoring: through === to && to % STORED_EVERY === 0 && to + STORED_EVERY > Math.min(end, joined),
  };
}
