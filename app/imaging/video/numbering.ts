// Which frames of the video a run of ffmpeg gives, when it begins midway.
import type { FrameIndex } from '../../domain/player/frame-index.ts';
import { HALF_A_WRAP_SECONDS, RAW, SAME_TIME_MS } from './ffmpeg.ts';
import type { LoggedFrame } from './frame-log.ts';

/** How far from where it is expected a timestamp is looked for, in frames. */
const REACH = 5000;
const WRAP_MS = 2000 * HALF_A_WRAP_SECONDS;

/** A clock that has run over is unwound from where a run begins, so two runs can differ by a whole turn. */
function isSameTime(first: number, second: number): boolean {
  const apart = Math.abs(first - second);
  return Math.min(apart, Math.abs(apart - WRAP_MS)) <= SAME_TIME_MS;
}

export class Numbering {
  /** The number of the first frame that could be named. */
  first: number | undefined;
  readonly #timestamps: number[];
  readonly #key: number;
  /** Without it, the run is known to begin at its key frame by the byte at which it does. */
  readonly #goesByTime: boolean;
  /** What to add to a frame's number in the run. */
  #offset: number | undefined;

  /** @param key the frame at which the run was asked to begin */
  constructor({ timestamps }: FrameIndex, format: string, key: number) {
    this.#timestamps = timestamps;
    this.#key = key;
    // Dahua's clock gives whole seconds, and ffmpeg counts the rest from wherever it begins.
    this.#goesByTime = !RAW.includes(format) && format !== 'dhav';
    if (key === 0) this.first = this.#offset = 0;
  }

  #nearest(expected: number, milliseconds: number): number | undefined {
    for (let away = 0; away <= REACH; away++)
      for (const frame of [expected + away, expected - away])
        if (isSameTime(this.#timestamps[frame] ?? Number.NaN, milliseconds)) return frame;
    return undefined;
  }

  /**
   * Takes each frame of the run in order.
   * @param hasComplained the decoder has met damage, and so may have passed over the key frame that was asked for
   * @returns nothing before the first key frame that can be named, since such frames lack what they are built on
   */
  next({ number, milliseconds, isKey }: LoggedFrame, hasComplained: boolean): number | undefined {
    if (this.#offset === undefined && !isKey) return undefined;
    const counted = this.#offset === undefined ? undefined : number + this.#offset;
    const frame = this.#goesByTime
      ? (this.#nearest(counted ?? this.#key, milliseconds) ?? counted)
      : (counted ?? (hasComplained ? undefined : this.#key));
    if (frame === undefined) return undefined;
    this.first ??= frame;
    this.#offset = frame - number;
    return frame;
  }
}
