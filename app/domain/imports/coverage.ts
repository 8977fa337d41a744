// Which parts of a video have been searched, and how a receipt says so.
import { EXPORT_AGAIN } from '../shared/file-kinds.ts';
import { isWhole, positionText, spanText, type Span } from '../shared/origin.ts';
import type { Findings, Rejection } from '../shared/receipts.ts';
import { count } from '../shared/wording.ts';

/** A part of one stream whose tracks are all stored. */
export interface VideoSegment extends Span {
  /** When its first and last sampled frames are, or null if it has none. */
  firstFrame: number | null;
  lastFrame: number | null;
  damaged: boolean;
  /** How many frames it has, and how many of them were searched. Release 0.1.0 did not count them. */
  frames: number | null;
  searched: number | null;
}

export interface StreamCoverage {
  /** In order. */
  videoSegments: VideoSegment[];
  /** As the file states it. */
  length: number | null;
  /** The usual time from one frame to the next. */
  interval: number;
  /** Its times come from counting frames, so lost frames shift them. */
  counted: boolean;
  /** Why none of it could be decoded, if so. */
  failure?: string;
}

/** Frames may stop this near a video's stated end with nothing missing. */
const SLACK_SECONDS = 1.5;

/** The first part of `wanted` that no segment covers. */
export function firstGap(videoSegments: readonly Span[], wanted: Span): Span | undefined {
  let { start } = wanted;
  for (const segment of videoSegments) if (segment.start <= start) start = Math.max(start, segment.end);
  const end = Math.min(wanted.end, videoSegments.find((segment) => segment.start > start)?.start ?? Infinity);
  return start < end ? { start, end } : undefined;
}

function within({ videoSegments }: StreamCoverage, wanted: Span): VideoSegment[] {
  return videoSegments.filter(
    ({ firstFrame, lastFrame }) => firstFrame !== null && firstFrame < wanted.end && lastFrame! >= wanted.start,
  );
}

function lossIn(stream: StreamCoverage, wanted: Span): string | undefined {
  const decoded = within(stream, wanted);
  if (decoded.length === 0) return stream.failure && `It could not be decoded. (${stream.failure})`;
  const searched = {
    start: Math.max(wanted.start, decoded[0]!.firstFrame!),
    end: Math.min(wanted.end, decoded.at(-1)!.lastFrame!),
  };
  const length = stream.length ?? 0;
  const stopsShort = searched.end < Math.min(wanted.end, length) - SLACK_SECONDS - 2 * stream.interval;
  const damage = decoded.filter(({ damaged }) => damaged);
  if (!stopsShort && damage.length === 0) return undefined;
  const where =
    damage[0] &&
    spanText({ start: damage[0].start, end: Math.min(damage.at(-1)!.end, Math.max(length, searched.end)) });
  if (stream.counted) {
    return `It is damaged or cut off. ${positionText(searched.end - searched.start)}${length ? ` of its ${positionText(length)}` : ''} could be decoded, and was searched. Frames may be missing anywhere, so times and frame numbers may be too early.`;
  }
  return [
    `${stopsShort ? 'Only ' : ''}${spanText(searched)}${stopsShort ? ` of its ${positionText(length)}` : ''} could be decoded, and was searched.`,
    where && `It has damage within ${where}, where faces may be lost.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function shareSearched(videoSegments: VideoSegment[]): string | false {
  const total = (part: 'frames' | 'searched'): number =>
    videoSegments.reduce((sum, each) => sum + (each[part] ?? Number.NaN), 0);
  const frames = total('frames');
  const searched = total('searched');
  const share = Math.max(1, Math.round((100 * searched) / frames));
  return (
    frames > 0 &&
    `${searched.toLocaleString('en')} of ${count(frames, 'frame')} ${searched === 1 ? 'was' : 'were'} searched (${share}%).`
  );
}

export function coverageOf(streams: StreamCoverage[], wanted: Span): Pick<Findings, 'caveat' | 'note'> | Rejection {
  if (streams.every((stream) => within(stream, wanted).length === 0)) {
    const failure = streams.find((stream) => stream.failure)?.failure;
    return failure || wanted.start === 0
      ? { status: 'unreadable', reason: `No frame of it could be decoded. ${EXPORT_AGAIN} (${failure ?? 'no frame'})` }
      : { status: 'refused', reason: `It has no frame from ${spanText(wanted)}. Choose an earlier part.` };
  }
  const losses = streams.flatMap((stream, i) => {
    const loss = lossIn(stream, wanted);
    return loss ? `${streams.length > 1 ? `Stream ${i + 1}: ` : ''}${loss}` : [];
  });
  return {
    caveat: losses.length > 0 ? `${losses.join(' ')} Copy or export it again to search the rest.` : null,
    note: isWhole(wanted)
      ? shareSearched(streams.flatMap((stream) => within(stream, wanted))) || undefined
      : `Only the chosen part was searched, ${spanText(wanted)}.`,
  };
}
