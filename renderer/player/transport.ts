// Where a player is in its video, and how it moves. It lives outside React, so that a frame redraws only what shows it.
import { createStore } from 'zustand';
import {
  frameAt,
  lastAtOrBefore,
  shiftOf,
  sumsOf,
  type InVideo,
  type OpenVideo,
  type VideoName,
} from '../../app/contract/index.ts';
import { FrameCache, type Motion } from './frame-cache.ts';
import { FrameDecoder, type Shown } from './frame-decoder.ts';

export const SPEEDS = [0.125, 0.25, 0.5, 1, 2, 4];

/** A recorder's pause is not sat through. */
const LONGEST_FRAME_MS = 2000;
/** The overview has 2 to this power of frames. */
const OVERVIEW_HALVINGS = 6;
/** While scrubbing, a key frame stands in for one that is within this share of the bar. */
const NEAR_ENOUGH = 1 / 200;

interface State {
  /** The one that the user has asked for. */
  frame: number;
  /** That one or, until it comes, the nearest that has. What names a frame on screen names this one. */
  shown?: Shown;
  motion: Motion;
  speed: number;
  error?: Error;
}

export class Transport {
  readonly state = createStore<State>(() => ({ frame: 0, motion: 'resting', speed: 1 }));
  readonly name: VideoName;
  readonly video: OpenVideo;
  readonly last: number;
  readonly #positions: number[];
  readonly #cache: FrameCache;
  readonly #decoder = new FrameDecoder((shown) => this.state.setState({ shown }));
  #animation = 0;
  #isPrepared = false;

  /** @param side of the frames to fetch */
  constructor(name: VideoName, video: OpenVideo, side: number) {
    this.name = name;
    this.video = video;
    this.#positions = sumsOf(video.steps);
    this.last = video.steps.length - 1;
    this.#cache = new FrameCache(name, video.steps.length, side, (error) => (error ? this.#fail(error) : this.#show()));
  }

  /** The frame to take, or to end a span at. Once it has stopped that is the one asked for, even if it is still to come. */
  get here(): number {
    const { shown, frame, motion } = this.state.getState();
    return motion === 'playing' ? (shown?.frame ?? frame) : frame;
  }

  secondsOf(frame: number): number {
    return this.#positions[Math.max(0, Math.min(this.last, frame))]! / 1000;
  }

  frameAt(seconds: number): number {
    return frameAt(this.#positions, seconds);
  }

  shiftOf(track: InVideo): number {
    return shiftOf({ positions: this.#positions, isRenumbered: this.video.isRenumbered }, track);
  }

  bestFrameOf(track: InVideo): number {
    return track.frame + this.shiftOf(track);
  }

  #show(): void {
    const { frame } = this.state.getState();
    const cached = this.#cache.get(frame);
    const best = cached === null ? frame : (cached ?? this.#cache.nearest(frame));
    if (best !== undefined) void this.#decoder.show(best);
  }

  #fail(error: Error): void {
    cancelAnimationFrame(this.#animation);
    this.state.setState({ error, motion: 'resting' });
  }

  #move(to: number, motion: Motion, fetched?: number): void {
    const frame = Math.max(0, Math.min(this.last, to));
    if (motion !== 'playing') cancelAnimationFrame(this.#animation);
    this.state.setState({ frame, motion, error: undefined });
    this.#cache.want(fetched ?? frame, motion);
    this.#show();
  }

  goTo(frame: number): void {
    this.#move(frame, 'resting');
  }

  step(frames: number): void {
    this.goTo(this.state.getState().frame + frames);
  }

  /** It moves at least a frame, however long that lasts. */
  skip(seconds: number): void {
    const { frame } = this.state.getState();
    const reached = this.frameAt(this.secondsOf(frame) + seconds);
    this.goTo(reached === frame ? frame + Math.sign(seconds) : reached);
  }

  #keyFrameFor(frame: number): number {
    const { keyFrames } = this.video;
    return keyFrames[lastAtOrBefore(keyFrames.length, (i) => keyFrames[i]!, frame)] ?? 0;
  }

  /** @param across how many seconds the whole bar stands for */
  scrubTo(seconds: number, across: number): void {
    const frame = this.frameAt(seconds);
    const key = this.#keyFrameFor(frame);
    this.#move(frame, 'scrubbing', seconds - this.secondsOf(key) <= NEAR_ENOUGH * across ? key : frame);
  }

  /** Fetches frames from all over the video, coarsely first. */
  prepareToScrub(): void {
    if (this.#isPrepared) return;
    this.#isPrepared = true;
    const shares = Array.from({ length: OVERVIEW_HALVINGS }, (_, level) =>
      Array.from({ length: 2 ** level }, (__, i) => (i + 0.5) / 2 ** level),
    );
    void this.#cache.fetchOverview(
      shares.flat().map((share) => this.#keyFrameFor(this.frameAt(share * this.secondsOf(this.last)))),
    );
  }

  pause(): void {
    this.goTo(this.here);
  }

  /** It goes by the frames' own times. Where they come too slowly it waits, and leaves none out for that. */
  play(): void {
    const start = this.state.getState().frame;
    cancelAnimationFrame(this.#animation);
    this.#move(start === this.last ? 0 : start, 'playing');
    let before = performance.now();
    let owed = 0;
    const tick = (): void => {
      const now = performance.now();
      const { frame: from, speed } = this.state.getState();
      owed += speed * (now - before);
      before = now;
      let frame = from;
      for (; frame < this.last; frame++) {
        const lasts = Math.min(LONGEST_FRAME_MS, this.video.steps[frame + 1]!);
        const hasCome = this.#cache.get(frame + 1) !== undefined;
        if (!hasCome) owed = Math.min(owed, lasts);
        if (!hasCome || owed < lasts) break;
        owed -= lasts;
      }
      if (frame === this.last) return this.goTo(frame);
      if (frame !== from) this.#move(frame, 'playing');
      this.#animation = requestAnimationFrame(tick);
    };
    this.#animation = requestAnimationFrame(tick);
  }

  togglePlaying(): void {
    if (this.state.getState().motion === 'playing') this.pause();
    else this.play();
  }

  /** @param by places in `SPEEDS` */
  changeSpeed(by: number): void {
    this.state.setState(({ speed }) => ({ speed: SPEEDS[SPEEDS.indexOf(speed) + by] ?? speed }));
  }

  close(): void {
    cancelAnimationFrame(this.#animation);
    this.#cache.clear();
    this.#decoder.close();
  }
}
