// Every frame of a video's stream, and whether that list is the one by which the import numbered them.
import type { InVideo } from '../cases/records.ts';
import { firstGap, type VideoSegment } from '../imports/coverage.ts';
import { WHOLE_VIDEO } from '../shared/origin.ts';
import { lastAtOrBefore } from './frames.ts';

/** A frame at which decoding can begin. */
export interface KeyFrame {
  frame: number;
  /** Where its packet begins, in a format that is entered by bytes. */
  byte: number;
}

export interface FrameIndex {
  /** Of each frame, in milliseconds by the file's own clock. */
  timestamps: number[];
  keys: KeyFrame[];
  /** Its frames were counted by decoding them all, and not by their packets. */
  isDecoded: boolean;
}

/** What imports have stored of a stream's numbering. */
export interface Counted {
  videoSegments: VideoSegment[];
  bestFrames: Pick<InVideo, 'frame' | 'seconds'>[];
}

/** @returns its place among the key frames, or -1 */
export function keyAtOrBefore(keys: KeyFrame[], frame: number): number {
  return lastAtOrBefore(keys.length, (i) => keys[i]!.frame, frame);
}

/**
 * @param positions of each frame, in milliseconds from the video's start
 * @param slack by how many milliseconds they may differ from the import's for the same frame
 */
export function namesTheSameFrames(positions: number[], { bestFrames }: Counted, slack: number): boolean {
  return bestFrames.every(({ frame, seconds }) => Math.abs((positions[frame] ?? Infinity) - 1000 * seconds) <= slack);
}

/** Where the import has decoded all of a stream, it knows how many frames there are. Elsewhere only damage gives cause for doubt. */
export function hasAsManyFrames(frames: number, { videoSegments }: Counted): boolean {
  const decoded = videoSegments.reduce((sum, segment) => sum + (segment.frames ?? Number.NaN), 0);
  if (!firstGap(videoSegments, WHOLE_VIDEO) && !Number.isNaN(decoded)) return decoded === frames;
  return frames > 0 && !videoSegments.some(({ damaged }) => damaged);
}
