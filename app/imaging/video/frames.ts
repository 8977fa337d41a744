// A video's sampled frames: upright, progressive and with square pixels. Which frames are sampled depends only on their
// timestamps and on their neighbours, so a run that begins midway sees the same ones.
import { FRAMES_A_SECOND } from '../../domain/imports/tracking.ts';
import { clockText, type Span } from '../../domain/shared/origin.ts';
import type { Pixels } from '../pixels.ts';
import { storedTime } from '../stated-time.ts';
import { decoded, type Footage } from './decoding.ts';
import { HALF_A_WRAP_SECONDS, INDEXED, STREAMED } from './ffmpeg.ts';
import { countFramesBefore } from './packets.ts';
import type { Video } from './probe.ts';

export interface Frame {
  pixels: Pixels;
  /** From the video's start. */
  seconds: number;
  /** From 0. */
  frame: number;
  takenAt: string | null;
}

export interface Sample {
  /** Absent before the span, so that the caller can stop at any time, and at the end. */
  frame?: Frame;
  /** What went wrong just before it. */
  problem?: string;
  /** At the end: the number of the first frame after the span. */
  nextFrame?: number;
}

/** Decoding begins this much early, so that the first frame wanted has its neighbours. */
const LEAD_IN_SECONDS = 2;
const GAP_SECONDS = 1.5;
/** After so long with no jump, taking every frame from ffmpeg costs more than starting it again. */
const SMOOTH_SECONDS = 60;

/** From where to go on, and whether with every frame. */
interface Run {
  start: number;
  everyFrame: boolean;
}

function takenAt({ clock, begins }: Video, milliseconds: number): string | null {
  if (clock === 'each frame') return clockText(milliseconds);
  return clock && storedTime(clock, milliseconds - 1000 * begins);
}

/** @returns the run that must follow, if this one does not reach the end */
async function* framesOfRun(
  footage: Footage,
  run: Run,
  end: number,
  seek = INDEXED.includes(footage.video.format) ? Math.floor(run.start - LEAD_IN_SECONDS) : 0,
): AsyncGenerator<Sample, Run | void> {
  const { video, stream } = footage;
  let last = -Infinity;
  let shift = -Math.round(1000 * video.begins);
  let skipped = 0;
  let complained = false;
  let lastJump = run.start;
  const rest = (everyFrame: boolean): Run => ({ everyFrame, start: Math.max(run.start, (last + 0.5) / 1000) });
  for await (const sample of decoded(footage, seek, run.everyFrame)) {
    if (!('pixels' in sample))
      return sample.skipped ? rest(true) : yield { problem: sample.problem, nextFrame: skipped + sample.frames };
    const { milliseconds, number, problem: complaint, pixels } = sample;
    complained ||= complaint !== undefined;
    // A clock that is set back, or recordings that were joined, must not give two frames one place.
    const jump = (milliseconds + shift - last) / 1000;
    const wrapped = STREAMED.includes(video.format) && last > -Infinity && jump > HALF_A_WRAP_SECONDS;
    if (!(jump > 0) || wrapped) shift = last + Math.round(1000 / FRAMES_A_SECOND) - milliseconds;
    const seconds = Math.max(0, milliseconds + shift) / 1000;
    if (Number.isNaN(seconds)) return yield { problem: 'Its frames have no timestamps' };
    if (seek > 0 && last === -Infinity) {
      if (seconds >= run.start) return yield* framesOfRun(footage, run, end, 0);
      skipped = await countFramesBefore(footage.ffmpeg, footage.path, stream, milliseconds / 1000);
    }
    if (sample.skipped && seconds > run.start) return rest(true);
    // Recorders pause when nothing moves, so elsewhere a gap means a loss only beside other damage.
    const gap = !wrapped && last > -Infinity && jump > GAP_SECONDS + 2 * stream.interval;
    const problem =
      complaint ?? (gap && (complained || STREAMED.includes(video.format)) ? 'Frames are missing' : undefined);
    last = milliseconds + shift;
    if (seconds >= end) return yield { nextFrame: skipped + number };
    yield seconds < run.start
      ? {}
      : { problem, frame: { pixels, seconds, frame: skipped + number, takenAt: takenAt(video, milliseconds) } };
    if (sample.endsShot) lastJump = Math.max(lastJump, seconds);
    if (run.everyFrame && INDEXED.includes(video.format) && seconds - lastJump > SMOOTH_SECONDS) return rest(false);
  }
}

export async function* framesOf(footage: Footage, { start, end }: Span): AsyncGenerator<Sample> {
  let run: Run | void = { start, everyFrame: false };
  while (run) run = yield* framesOfRun(footage, run, end);
}
