// A video's sampled frames: upright, progressive and with square pixels. Which frames are sampled depends only on their
// timestamps and on their neighbours, so a run that begins midway sees the same ones.
import { clockText, type Span } from '../../domain/shared/origin.ts';
import type { Pixels } from '../pixels.ts';
import { storedTime } from '../stated-time.ts';
import type { Footage } from './decoder.ts';
import { decoded } from './decoding.ts';
import { INDEXED, STREAMED } from './ffmpeg.ts';
import { countFramesBefore } from './packets.ts';
import { Positions } from './positions.ts';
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
  /** The last sample of the run before. Counting goes on from it, since packets also count frames that are lost. */
  after?: { milliseconds: number; frame: number };
}

export function takenAt({ clock, begins }: Video, milliseconds: number): string | null {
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
  const positions = new Positions(video);
  let { after } = run;
  let last = -Infinity;
  let skipped = 0;
  let complained = false;
  let lastJump = run.start;
  const rest = (everyFrame: boolean): Run => ({ everyFrame, start: Math.max(run.start, (last + 0.5) / 1000), after });
  for await (const sample of decoded(footage, seek, run.everyFrame)) {
    if (!('pixels' in sample))
      return sample.skipped ? rest(true) : yield { problem: sample.problem, nextFrame: skipped + sample.frames };
    const { milliseconds, number, problem: complaint, pixels } = sample;
    complained ||= complaint !== undefined;
    const { position, gap: jump } = positions.ofSample(milliseconds);
    const seconds = Math.max(0, position) / 1000;
    if (Number.isNaN(seconds)) return yield { problem: 'Its frames have no timestamps' };
    if (seek > 0 && last === -Infinity) {
      if (seconds >= run.start) return yield* framesOfRun(footage, run, end, 0);
      skipped = await countFramesBefore(footage.ffmpeg, footage.path, stream, milliseconds / 1000);
    }
    if (seek > 0 && milliseconds === run.after?.milliseconds) skipped = run.after.frame - number;
    if (sample.skipped && seconds > run.start) return rest(true);
    // Recorders pause when nothing moves, so elsewhere a gap means a loss only beside other damage.
    const gap = jump > GAP_SECONDS + 2 * stream.interval;
    const problem =
      complaint ?? (gap && (complained || STREAMED.includes(video.format)) ? 'Frames are missing' : undefined);
    last = position;
    if (seconds >= run.start) after = { milliseconds, frame: skipped + number };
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
