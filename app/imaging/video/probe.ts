// What a video file says of itself.
import { execFile } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import type { Size } from '../../domain/faces/geometry.ts';
import { EXPORT_AGAIN, MOST, tooLarge } from '../../domain/shared/file-kinds.ts';
import { isRejection, type Rejection } from '../../domain/shared/receipts.ts';
import { statedTime, type StatedTime } from '../stated-time.ts';
import { withAsfLengths } from './asf.ts';
import { HALF_A_WRAP_SECONDS, ONLY_PIPE, onlyFile, RAW, STREAMED } from './ffmpeg.ts';
import { programAt, whyUnfit } from './programs.ts';

export interface VideoStream extends Size {
  /** Among all the file's streams, as ffmpeg counts them. */
  index: number;
  /** The file's own number for it, if it has one. */
  id?: string;
  /** Where it ends, in seconds from the video's start, if the file says. */
  length: number | null;
  /** How many frames the decoder holds back to reorder them. */
  delay: number;
  /** Its times come from counting frames. */
  counted: boolean;
  /** The usual time from one frame to the next. */
  interval: number;
  /** ffprobe's name for its transfer function. */
  transfer?: string;
  codec?: string;
}

export interface Video {
  format: string;
  /** The timestamp that a player shows as 0:00. */
  begins: number;
  /** The time at 0:00, if the file states one. With `each frame`, timestamps are times. */
  clock: StatedTime | 'each frame' | null;
  streams: VideoStream[];
  /** What a user should know of its times. */
  note?: string;
}

type Tags = Partial<Record<string, string>>;
type Timing = Partial<Record<'start_time' | 'duration', string>> & { tags?: Tags };

interface Probed {
  format: Timing & { format_name: string; nb_streams: number };
  streams: (Timing &
    Partial<Size> & {
      index: number;
      id?: string;
      avg_frame_rate: string;
      has_b_frames?: number;
      color_transfer?: string;
      codec_name?: string;
      disposition: { attached_pic: number };
    })[];
}

const ARGUMENTS = ['-v', 'error', '-of', 'json', '-show_format', '-show_streams', '-select_streams', 'v'];
const BLIND_BYTES = 1 << 20;
const LONGEST_PROBE_MS = 60_000;

/** The best first: an export keeps the others, and writes its own time into the last. */
const TIME_TAGS = ['com.apple.quicktime.creationdate', 'date_recorded', 'date', 'creation_time'];

function clockOf(format: string, written: Tags = {}): Video['clock'] {
  if (format === 'dhav') return 'each frame';
  // Matroska writes a tag's name in capitals.
  const tags: Tags = Object.fromEntries(Object.entries(written).map(([name, text]) => [name.toLowerCase(), text]));
  // Android writes the time at which recording stopped.
  if ('com.android.version' in tags) delete tags.creation_time;
  const times = TIME_TAGS.flatMap((name) => statedTime(tags[name] ?? '') ?? []);
  return times.find(({ zone }) => zone) ?? times[0] ?? null;
}

function streamsOf({ format, streams }: Probed, name: string, begins: number): VideoStream[] {
  const moving = streams.filter(({ disposition }) => !disposition.attached_pic);
  return moving.map(
    ({
      index,
      id,
      width = 0,
      height = 0,
      start_time,
      duration,
      tags,
      avg_frame_rate,
      has_b_frames = 0,
      color_transfer,
      codec_name,
    }) => {
      const [frames = 0, seconds = 0] = avg_frame_rate.split('/').map(Number);
      const own = start_time === undefined ? begins : Number(start_time);
      const tagged = tags?.DURATION?.split(':').reduce((sum, part) => 60 * sum + Number(part), 0);
      const stated = duration
        ? own - begins + Number(duration)
        : (tagged ?? (format.nb_streams === 1 && format.duration));
      const doubtful = RAW.includes(name) || (STREAMED.includes(name) && Number(stated) > HALF_A_WRAP_SECONDS);
      return {
        index,
        id,
        width,
        height,
        length: (!doubtful && Number(stated)) || null,
        delay: has_b_frames,
        counted: name === 'avi' || RAW.includes(name),
        interval: frames > 0 ? seconds / frames : 0,
        transfer: color_transfer,
        codec: codec_name,
      };
    },
  );
}

function noteOn(format: string, clock: Video['clock']): string | undefined {
  if (RAW.includes(format)) return 'It has no timestamps, so go by frame numbers: minutes and seconds may be off.';
  if (clock === null || clock === 'each frame') return undefined;
  return 'Its times count from the creation time in the file. Check them, since some programs write the time of export there.';
}

async function ffprobe(ffmpeg: string | undefined, input: string[], bytes?: Uint8Array): Promise<Probed> {
  const options = { timeout: LONGEST_PROBE_MS, windowsHide: true };
  const running = promisify(execFile)(programAt(ffmpeg, 'ffprobe'), [...ARGUMENTS, ...input], options);
  // It stops reading as soon as it knows.
  running.child.stdin?.on('error', () => {}).end(bytes);
  return JSON.parse((await running).stdout);
}

/** ffprobe lets a file's name outweigh weak signs in its content, such as those of raw H.265. So it is also asked blind. */
function byContent(ffmpeg: string | undefined, path: string): Promise<Probed> {
  return ffprobe(ffmpeg, onlyFile(path)).catch(async (error: Error) => {
    if (!error.message.includes('not on whitelist')) throw error;
    const { format } = await ffprobe(ffmpeg, ONLY_PIPE, await buffer(createReadStream(path, { end: BLIND_BYTES })));
    return ffprobe(ffmpeg, ['-f', format.format_name.split(',')[0]!, ...onlyFile(path)]);
  });
}

/** `noVideo` is set where the file is of another kind, and not a video that cannot be read here. */
type Unprobed = Rejection & { noVideo?: true };

function noVideo(finding: string): Unprobed {
  return { status: 'unreadable', reason: `${finding} ${EXPORT_AGAIN}`, noVideo: true };
}

function rejectionFor({ stderr }: { stderr?: string }): Unprobed {
  if (!stderr?.includes('moov atom not found'))
    return noVideo('It is not an image, PDF, ZIP file or video that Likeness reads.');
  return {
    status: 'unreadable',
    reason: 'This video is cut off before its index, so no part of it can be read. Copy or export it again.',
  };
}

/** It takes ffprobe to be fit, so a rejection may be the fault of that. */
export async function describeVideo(ffmpeg: string | undefined, path: string): Promise<Video | Unprobed> {
  const probed = await byContent(ffmpeg, path).catch(rejectionFor);
  if (isRejection(probed)) return probed;

  const format = probed.format.format_name.split(',')[0]!;
  const begins = Number(probed.format.start_time ?? 0);
  const streams = streamsOf(probed, format, begins);
  const clock = clockOf(format, probed.format.tags);
  if (!streams.some(({ width }) => width > 0)) return noVideo('It holds no video that can be decoded.');
  const huge = streams.find(({ width, height }) => width * height > MOST.videoMegapixels * 1e6);
  if (huge)
    return tooLarge(
      `frames of ${huge.width}×${huge.height} pixels`,
      `${MOST.videoMegapixels} million`,
      'Export it in parts.',
    );
  const others = probed.format.nb_streams > 1;
  const timed = format === 'asf' ? await withAsfLengths({ ffmpeg, path, begins, others }, streams) : streams;
  return { format, begins, clock, streams: timed, note: noteOn(format, clock) };
}

export async function probeVideo(ffmpeg: string | undefined, path: string): Promise<Video | Unprobed> {
  const [unfit, video] = await Promise.all([whyUnfit(ffmpeg), describeVideo(ffmpeg, path)]);
  return unfit ? { status: 'unreadable', reason: `It is not an image, so it may be a video. ${unfit}` } : video;
}
