// From a frame's timestamp to its place in the video.
import { FRAMES_A_SECOND } from '../../domain/imports/tracking.ts';
import { stepsBetween } from '../../domain/player/frames.ts';
import { HALF_A_WRAP_SECONDS, RAW, SAME_TIME_MS, STREAMED } from './ffmpeg.ts';
import type { Video } from './probe.ts';
import { slotOf } from './shots.ts';

/** ffmpeg rounds each frame's length in a stream without timestamps, by at most this many milliseconds. */
const ROUNDING_MS = 0.001;

/** Takes a run's samples in order. Positions are in milliseconds from the video's start. */
export class Positions {
  readonly #wraps: boolean;
  #shift: number;
  #last = -Infinity;

  constructor({ format, begins }: Video) {
    this.#wraps = STREAMED.includes(format);
    this.#shift = -Math.round(1000 * begins);
  }

  /** @returns with it the seconds since the sample before, or 0 where the clock cannot tell */
  ofSample(milliseconds: number): { position: number; gap: number } {
    const jump = (milliseconds + this.#shift - this.#last) / 1000;
    const isFirst = this.#last === -Infinity;
    // A clock that is set back, or recordings that were joined, must not give two frames one place.
    const isReset = !(jump > 0) || (this.#wraps && !isFirst && jump > HALF_A_WRAP_SECONDS);
    if (isReset) this.#shift = this.#last + Math.round(1000 / FRAMES_A_SECOND) - milliseconds;
    this.#last = milliseconds + this.#shift;
    return { position: this.#last, gap: isFirst || isReset ? 0 : jump };
  }
}

/** The position of every frame of a stream, as the import gives it to a sample. They never fall. */
export function positionsOf(video: Video, timestamps: number[]): number[] {
  const positions = new Positions(video);
  let slot = Number.NaN;
  let shift = 0;
  let last = 0;
  return timestamps.map((milliseconds) => {
    if (slotOf(milliseconds) !== slot) shift = positions.ofSample(milliseconds).position - milliseconds;
    slot = slotOf(milliseconds);
    return (last = Math.max(last, milliseconds + shift));
  });
}

/** By how many milliseconds those can differ from the import's. Where a clock is set back, that goes on from its last sample. */
export function slackIn({ format }: Video, timestamps: number[]): number {
  const steps = stepsBetween(timestamps).slice(1);
  const resets = steps.filter((step) => step < 0 || step > 1000 * HALF_A_WRAP_SECONDS).length;
  return SAME_TIME_MS + (RAW.includes(format) ? ROUNDING_MS * steps.length : 0) + (1000 * resets) / FRAMES_A_SECOND;
}
