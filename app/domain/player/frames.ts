// A video as the player sees it. Frames count from 0, as a track's do.
import type { CaseFace, InVideo } from '../cases/records.ts';
import type { Box, Size } from '../faces/geometry.ts';
import { FRAMES_A_SECOND, type FrameBox } from '../imports/tracking.ts';
import { clockText } from '../shared/origin.ts';
import { CLOCK_LENGTH } from '../shared/times.ts';
import { count, sentences } from '../shared/wording.ts';

export { centreOf } from '../faces/geometry.ts';
export type { Box };
export type { FrameBox };

/** The most that one call gives. */
export const MOST_FRAMES = 30;

/** An import keeps about so many small frames of a stream, for scrubbing. A stream that states no length gets them at a fixed pace. */
export const OVERVIEW = { frames: 200, leastSeconds: 2, unknownSeconds: 10 };

/** One stream of a video, as a case has it. */
export interface VideoName {
  caseId: number;
  detectionId: number;
  /** From 1. */
  stream: number;
}

export interface OpenVideo {
  streams: number;
  /** The milliseconds from each frame's predecessor, or from the video's start, to it. */
  steps: number[];
  /** The frames that come soonest. */
  keyFrames: number[];
  /** The import counted this video's frames otherwise, so its sightings are found by their times. */
  isRenumbered: boolean;
}

/** A frame for showing. */
export interface ShownFrame {
  frame: number;
  /** As the file states it. */
  takenAt: string | null;
  /** In base 64. */
  jpeg: string;
}

export interface VideoSighting {
  id: number;
  /** The size of its frames, to which its boxes refer. */
  image: Size;
  track: InVideo;
}

export interface FacesInFrame {
  image: Size;
  boxes: Box[];
}

export interface TakenFrame {
  face: CaseFace;
  /** False if the case had that face of that frame already. */
  isNew: boolean;
}

export interface SpanResult {
  frames: number;
  /** How many more could not be decoded. */
  lost: number;
  /** How many of the sightings in it the case had already. */
  known: number;
  /** The faces of the others. */
  added: number[];
  /** Why a search could not take them in, if so. */
  problem: string | null;
}

/** @returns the last of some rising values that is at most `limit`, by its place, or -1 */
export function lastAtOrBefore(length: number, valueAt: (i: number) => number, limit: number): number {
  let low = -1;
  for (let high = length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (valueAt(middle) <= limit) low = middle;
    else high = middle;
  }
  return low;
}

/** Of a part's samples, those that begin a new stretch of the overview. */
export function forOverview<Sample extends { seconds: number }>(samples: Sample[], length: number | null): Sample[] {
  const apart = length ? Math.max(OVERVIEW.leastSeconds, length / OVERVIEW.frames) : OVERVIEW.unknownSeconds;
  const stretchAt = (seconds: number): number => Math.floor(seconds / apart);
  return samples.filter(
    ({ seconds }, i) => stretchAt(seconds) !== stretchAt(samples[i - 1]?.seconds ?? seconds - 1 / FRAMES_A_SECOND),
  );
}

export function stepsBetween(values: number[]): number[] {
  return values.map((value, i) => value - (values[i - 1] ?? 0));
}

export function sumsOf(steps: number[]): number[] {
  let sum = 0;
  return steps.map((step) => (sum += step));
}

/** The frame that is on show at a time. @param positions of each frame, in milliseconds */
export function frameAt(positions: number[], seconds: number): number {
  // A stored time may have been rounded the other way.
  return Math.max(
    0,
    lastAtOrBefore(positions.length, (i) => positions[i]!, 1000 * seconds + 1),
  );
}

/** What to add to a track's frame numbers. It is 0, unless the import counted this video otherwise. */
export function shiftOf(
  { positions, isRenumbered }: { positions: number[]; isRenumbered: boolean },
  { frame, seconds }: InVideo,
): number {
  return isRenumbered ? frameAt(positions, seconds) - frame : 0;
}

/** A frame's time in a video that states none, by the time that was typed for it, which each of its faces has. */
export function timeByFace({ takenAt, track }: CaseFace, seconds: number): string | null {
  if (!takenAt || !track) return null;
  const later = Math.floor(seconds) - Math.floor(track.seconds);
  return clockText(Date.parse(`${takenAt.slice(0, CLOCK_LENGTH)}Z`) + 1000 * later) + takenAt.slice(CLOCK_LENGTH);
}

/** Where a face is in a frame: as it was found there, or on the straight line between the frames before and after. */
export function boxAt(path: FrameBox[], frame: number): { box: Box; isFound: boolean } | undefined {
  const at = lastAtOrBefore(path.length, (i) => path[i]![0], frame);
  if (at < 0) return undefined;
  const [from, ...box] = path[at]!;
  if (from === frame) return { box, isFound: true };
  if (at === path.length - 1) return undefined;
  const [to, ...later] = path[at + 1]!;
  const between = (i: number): number => box[i]! + ((later[i]! - box[i]!) * (frame - from)) / (to - from);
  return { box: [between(0), between(1), between(2), between(3)], isFound: false };
}

export function spanResultText({ frames, lost, known, added, problem }: SpanResult): string {
  return sentences(
    `Searched ${count(frames, 'frame')}, and found ${added.length > 0 ? count(added.length, 'new sighting') : 'no new sighting'}.`,
    lost > 0 && `${count(lost, 'more frame')} could not be decoded.`,
    known > 0 && `The case had ${count(known, added.length > 0 ? 'other' : 'sighting')} there already.`,
    problem
      ? `A search could not be brought up to date. ${problem}`
      : added.length > 0 && 'The case’s searches are up to date.',
  );
}

export function takenText({ face: { track }, isNew }: TakenFrame): string {
  return isNew
    ? `Frame ${track!.frame} is stored. Its face has joined the case, and its searches.`
    : `The case has this face of frame ${track!.frame} already.`;
}
