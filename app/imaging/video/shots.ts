// Time-lapse and motion-triggered video jumps from one picture to the next, so sampling by time would skip whole people.
// A shot is the frames between two jumps. Every shot gets a sample.
import { FRAMES_A_SECOND } from '../../domain/imports/tracking.ts';

/** Each frame is also seen this small, in grey. */
export const SMALL = { width: 128, height: 72 };

/** A pixel has changed by what passes the noise: so many times the median difference, within these grey levels. */
const NOISE = { medians: 6, least: 6, most: 30 };
/** Less change than this, summed over the small frame, is none. */
const LEAST_CHANGE = 60;
/**
 * In smooth motion a picture differs from the one before by about half of what it does from the one before that. Just after a
 * jump, that one shows another scene, and the share is far smaller.
 */
const JUMP = { usually: 0.75, afterJump: 0.4 };
/** Two pictures of a time-lapse can be alike by chance. So with this many jumps among the last changes, any change is one. */
const JUMPY = { jumps: 3, changes: 6 };

/** For ffmpeg's `select`, and the same below. */
export const slotExpression = (time: string): string => `floor(${time}*${FRAMES_A_SECOND}+0.01)`;

export function slotOf(milliseconds: number): number {
  return Math.floor((milliseconds / 1000) * FRAMES_A_SECOND + 0.01);
}

/** How many pixels differ by each number of grey levels. */
function differences(first: Uint8Array, second: Uint8Array): Uint32Array {
  const counts = new Uint32Array(256);
  for (let at = 0; at < first.length; at++) counts[Math.abs(first[at]! - second[at]!)]!++;
  return counts;
}

function noiseIn(counts: Uint32Array): number {
  let below = 0;
  const median = counts.findIndex((count) => 2 * (below += count) >= SMALL.width * SMALL.height);
  return Math.min(NOISE.most, Math.max(NOISE.least, NOISE.medians * median));
}

function changeIn(counts: Uint32Array, noise: number): number {
  return counts.reduce((sum, count, levels) => sum + count * Math.max(0, levels - noise), 0);
}

/** Takes every frame of a video in order, and tells which to search. */
export class Shots {
  /** The last two pictures that differed, the later first. A recorder may repeat a picture for many frames. */
  #pictures: Uint8Array[] = [];
  /** Whether each of the last changes looked like a jump, the latest first. */
  #changes: boolean[] = [];
  #slot = Number.NaN;
  #sampled = true;

  #jumps(picture: Uint8Array): boolean {
    const [last, earlier] = this.#pictures;
    const counts = last && differences(picture, last);
    const noise = counts ? noiseIn(counts) : 0;
    const change = counts ? changeIn(counts, noise) : Infinity;
    if (change < LEAST_CHANGE) return false;
    this.#pictures = last ? [picture, last] : [picture];
    if (!earlier) {
      // With nothing to judge by, the first change counts as a jump.
      this.#changes = [last !== undefined];
      return true;
    }
    const share = change / changeIn(differences(picture, earlier), noise);
    const jumps = share >= (this.#changes[0] ? JUMP.afterJump : JUMP.usually);
    this.#changes = [share >= JUMP.usually, ...this.#changes].slice(0, JUMPY.changes);
    return jumps || this.#changes.filter(Boolean).length >= JUMPY.jumps;
  }

  /** Whether the shot so far has no sample. At the video's end, its last frame is then one. */
  get lacksSample(): boolean {
    return !this.#sampled;
  }

  /** @returns whether this frame is a sample by its time, and whether the one before is, as the last of its shot */
  next(picture: Uint8Array, milliseconds: number): { timed: boolean; endsShot: boolean } {
    const timed = slotOf(milliseconds) !== this.#slot;
    const jumped = this.#jumps(picture);
    const endsShot = jumped && !this.#sampled;
    this.#slot = slotOf(milliseconds);
    this.#sampled = timed || (this.#sampled && !jumped);
    return { timed, endsShot };
  }
}
