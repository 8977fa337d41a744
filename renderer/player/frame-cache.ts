// The frames around the one on show, as JPEGs in the page's memory, and which to ask for next.
import type { ShownFrame, VideoName } from '../../app/contract/index.ts';
import { call } from '../shared/api.ts';

export type CachedFrame = Omit<ShownFrame, 'jpeg'> & { bytes: Uint8Array };

/** What the viewer is doing, which says what they will want next. */
export type Motion = 'resting' | 'playing' | 'scrubbing';

/** In frames. What is kept must hold all that is fetched around one place. */
const KEPT = 300;
const AHEAD = { resting: 20, playing: 90 };
/** Decoding goes only forwards, so what lies behind is fetched in blocks, a few frames first. */
const BEHIND = { first: 8, reach: 45, block: 60 };
const A_CALL = 10;

function cached({ jpeg, ...shown }: ShownFrame): CachedFrame {
  return { ...shown, bytes: Uint8Array.fromBase64(jpeg) };
}

export class FrameCache {
  readonly #name: VideoName;
  readonly #length: number;
  readonly #side: number;
  readonly #onChange: (error?: Error) => void;
  /** Null for one that cannot be decoded. */
  readonly #frames = new Map<number, CachedFrame | null>();
  readonly #asked = new Set<number>();
  /** A call for the frame on show does not wait behind one for later. */
  readonly #busy = { now: false, later: false };
  /** So that scrubbing has something to show at once: the import's small frames, and where it has kept none, frames that are never dropped. */
  #small: CachedFrame[] = [];
  #overview = new Set<number>();
  #wanted: { frame: number; motion: Motion } | undefined;

  constructor(name: VideoName, length: number, side: number, onChange: (error?: Error) => void) {
    this.#name = name;
    this.#length = length;
    this.#side = side;
    this.#onChange = onChange;
  }

  /** Undefined until it has come. */
  get(frame: number): CachedFrame | null | undefined {
    return this.#frames.get(frame);
  }

  nearest(frame: number): CachedFrame | undefined {
    let best: CachedFrame | undefined;
    for (const each of [...this.#frames.values(), ...this.#small])
      if (each && (!best || Math.abs(each.frame - frame) < Math.abs(best.frame - frame))) best = each;
    return best;
  }

  want(frame: number, motion: Motion): void {
    this.#wanted = { frame, motion };
    this.#fetchMore();
  }

  /** @param frames spread evenly over the video, the most useful first */
  async fetchOverview(frames: number[]): Promise<void> {
    // What fails here fails for the next frame too, and is said then.
    this.#small = (await call('readOverview', this.#name).catch(() => [])).map(cached);
    const isFar = (frame: number, other: number): boolean => Math.abs(frame - other) > this.#length / frames.length;
    this.#overview = new Set(frames.filter((frame) => this.#small.every((each) => isFar(frame, each.frame))));
    if (this.#wanted) this.#onChange();
    this.#fetchMore();
  }

  /** Forgets every frame, and asks for none until one is wanted again. */
  clear(): void {
    this.#wanted = undefined;
    this.#frames.clear();
    this.#small = [];
  }

  #lacks(frame: number): boolean {
    return frame >= 0 && frame < this.#length && !this.#frames.has(frame) && !this.#asked.has(frame);
  }

  /** The first few that are lacking in a row, from `first` up to `end`. */
  #lacking(first: number, end: number): number[] | undefined {
    let from = first;
    while (from < end && !this.#lacks(from)) from++;
    if (from >= end) return undefined;
    const frames = [from];
    while (frames.length < A_CALL && this.#lacks(from + frames.length)) frames.push(from + frames.length);
    return frames;
  }

  #forLater(frame: number, motion: Motion): number[] | undefined {
    if (motion === 'playing') return this.#lacking(frame, frame + AHEAD.playing);
    const glance = this.#overview.values().find((each) => this.#lacks(each));
    const overview = glance === undefined ? undefined : [glance];
    if (motion === 'scrubbing') return overview;
    return (
      this.#lacking(frame, frame + 2) ??
      (this.#lacks(frame - 1) ? this.#lacking(frame - BEHIND.first, frame) : undefined) ??
      this.#lacking(frame, frame + AHEAD.resting) ??
      this.#lacking(BEHIND.block * Math.floor((frame - BEHIND.reach) / BEHIND.block), frame) ??
      overview
    );
  }

  #fetchMore(): void {
    if (!this.#wanted) return;
    const { frame, motion } = this.#wanted;
    if (!this.#busy.now && this.#lacks(frame)) void this.#fetch('now', [frame]);
    // The call after the first goes on with the same run of ffmpeg, if that is free by then.
    if (this.#busy.later || (this.#busy.now && motion !== 'scrubbing')) return;
    const frames = this.#forLater(frame, motion);
    if (frames) void this.#fetch('later', frames);
  }

  async #fetch(lane: 'now' | 'later', frames: number[]): Promise<void> {
    this.#busy[lane] = true;
    for (const frame of frames) this.#asked.add(frame);
    const input = { ...this.#name, frame: frames[0]!, count: frames.length, side: this.#side };
    const answer = await call('readFrames', input).catch((error: Error) => error);
    this.#busy[lane] = false;
    for (const frame of frames) this.#asked.delete(frame);
    if (!this.#wanted) return;
    if (answer instanceof Error) {
      this.#wanted = undefined;
      return this.#onChange(answer);
    }
    for (const frame of frames) this.#frames.set(frame, null);
    for (const shown of answer) this.#frames.set(shown.frame, cached(shown));
    this.#dropFarFrom(this.#wanted.frame);
    this.#onChange();
    this.#fetchMore();
  }

  #dropFarFrom(frame: number): void {
    const nearestFirst = [...this.#frames.keys()]
      .filter((each) => !this.#overview.has(each))
      .toSorted((p, q) => Math.abs(p - frame) - Math.abs(q - frame));
    for (const each of nearestFirst.slice(KEPT)) this.#frames.delete(each);
  }
}
