// What an engine keeps between a player's calls: the videos that are open, and the runs of ffmpeg that wait to go on.
// It is all in memory, and holds no picture but the few in a pipe.
import { LRUCache } from 'lru-cache';
import { keyAtOrBefore, type FrameIndex } from '../../domain/player/frame-index.ts';
import type { Footage } from '../../imaging/video/decoder.ts';
import { framesFrom, type NumberedFrame } from '../../imaging/video/reading.ts';

export interface IndexedStream {
  footage: Footage;
  index: FrameIndex;
  /** Of each frame, in milliseconds from the video's start. */
  positions: number[];
  isRenumbered: boolean;
}

/** A run that waits holds its file open, which would keep the bytes of a video that another process has erased. */
const WAITING = { most: 12, ofOneStream: 3, milliseconds: 10_000 };
const OPEN = { most: 16, milliseconds: 60_000 };
/** Starting ffmpeg takes about as long as giving so many frames. */
const START_IN_FRAMES = 15;
/** Somebody who keeps watching gets an entry in the audit log this often. */
const LOGGED_FOR_MS = 15 * 60_000;

interface Run {
  /** Its file, stream and size of frames. */
  of: string;
  next: number;
  frames: AsyncGenerator<NumberedFrame, void>;
  timer?: NodeJS.Timeout;
}

export class Playback {
  readonly #open = new LRUCache<string, Promise<IndexedStream>>({
    max: OPEN.most,
    ttl: OPEN.milliseconds,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });
  readonly #viewers = new LRUCache<string, true>({ max: 1000, ttl: LOGGED_FOR_MS });
  /** The one that has waited longest first. */
  #waiting: Run[] = [];
  #stop = new AbortController();

  /** Ends every program that reads a video for a player. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  /** Those who ask while it is being opened wait for the same work. */
  open(name: string, work: () => Promise<IndexedStream>): Promise<IndexedStream> {
    const known = this.#open.get(name);
    if (known) return known;
    const opening = work();
    this.#open.set(name, opening, { ttl: 0 });
    const isCurrent = (): boolean => this.#open.peek(name) === opening;
    opening.then(
      () => isCurrent() && this.#open.set(name, opening),
      () => isCurrent() && this.#open.delete(name),
    );
    return opening;
  }

  /** @param log is called unless this viewing has been logged lately */
  noteViewing(viewing: string, log: () => void): void {
    if (this.#viewers.has(viewing)) return;
    log();
    this.#viewers.set(viewing, true);
  }

  /** Those that can be decoded of `count` frames, as JPEGs. */
  async read({ footage, index }: IndexedStream, side: number, first: number, count: number): Promise<NumberedFrame[]> {
    const { signal } = this;
    const of = `${footage.path} ${footage.stream.index} ${side}`;
    const key = index.keys[keyAtOrBefore(index.keys, first)]?.frame ?? 0;
    // A run that goes on makes a JPEG of each frame that it passes, and a new one only decodes them.
    const reach = START_IN_FRAMES + (first - key) / 4;
    const [nearest] = this.#waiting
      .filter((each) => each.of === of && each.next <= first && first - each.next <= reach)
      .toSorted((p, q) => q.next - p.next);
    const run = nearest ?? { of, next: first, frames: framesFrom({ footage, index, side, signal }, first) };
    this.#leave(run);

    const frames: NumberedFrame[] = [];
    while (run.next < first + count) {
      const { value } = await run.frames.next();
      if (!value) return frames;
      run.next = value.frame + 1;
      if (value.frame >= first) frames.push(value);
    }
    signal.throwIfAborted();
    this.#wait(run);
    return frames;
  }

  #leave(run: Run): void {
    clearTimeout(run.timer);
    this.#waiting = this.#waiting.filter((each) => each !== run);
  }

  #end(run: Run): void {
    this.#leave(run);
    void run.frames.return();
  }

  #wait(run: Run): void {
    run.timer = setTimeout(() => this.#end(run), WAITING.milliseconds).unref();
    this.#waiting.push(run);
    const alike = this.#waiting.filter(({ of }) => of === run.of);
    if (alike.length > WAITING.ofOneStream) this.#end(alike[0]!);
    if (this.#waiting.length > WAITING.most) this.#end(this.#waiting[0]!);
  }

  #halt(reason: string): void {
    this.#stop.abort(new Error(reason));
    for (const run of this.#waiting) this.#end(run);
    this.#open.clear();
  }

  close(): void {
    this.#halt('Likeness was closed.');
  }

  /** For work that removes stored files: no video is open meanwhile, and none is remembered after it. */
  async during<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#halt('An erasure or a restore is under way. Try again when it has ended.');
    try {
      return await work();
    } finally {
      this.#stop = new AbortController();
    }
  }
}
