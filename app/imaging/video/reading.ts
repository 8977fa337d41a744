// A stream's frames by their numbers, from any of them on.
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Size } from '../../domain/faces/geometry.ts';
import { keyAtOrBefore, type FrameIndex } from '../../domain/player/frame-index.ts';
import { ByteReader } from './byte-reader.ts';
import {
  AS_RAW,
  EACH_FRAME_ONCE,
  progressiveFrames,
  RENUMBERED,
  seekTo,
  SQUARED,
  startDecoder,
  wasStopped,
  wholeFrames,
  type Footage,
} from './decoder.ts';
import { HEADLESS } from './ffmpeg.ts';
import { FrameLog, type LoggedFrame } from './frame-log.ts';
import { Numbering } from './numbering.ts';
import { rejectionOfFfmpeg } from './programs.ts';
import { toneFilters } from './tones.ts';

export interface Reading {
  footage: Footage;
  index: FrameIndex;
  /** Frames come as JPEGs whose longer side is at most this. Without it they come as the very pixels that an import searches. */
  side?: number;
  signal?: AbortSignal;
}

export interface NumberedFrame extends Size {
  frame: number;
  data: Uint8Array;
}

const END_OF_JPEG = Uint8Array.of(0xff, 0xd9);
const AS_JPEG = [
  ...EACH_FRAME_ONCE,
  '-c:v',
  'mjpeg',
  '-threads',
  '1',
  '-q:v',
  '4',
  '-huffman',
  'default',
  '-f',
  'image2pipe',
];
/** ffmpeg aims 3/23 s early in a stream that reorders frames, which would cost a whole group of pictures more. */
const SEEK_LATE_MS = 150;
/** Where a run does not find its place, the next begins so many times as many key frames earlier. */
const RETREAT = 8;
/** A run that has named none of so many frames is given up. */
const LOST_AFTER = 300;

function forShowing({ stream }: Footage, side: number): string[] {
  const share = `min(1,${side}/max(${SQUARED.width},${SQUARED.height}))`;
  const size = `'round(${SQUARED.width}*${share})':'round(${SQUARED.height}*${share})'`;
  const tones = toneFilters(stream.transfer);
  const asJpeg = 'out_color_matrix=bt601:out_range=pc';
  return [
    ...(tones.length > 0
      ? [`scale=${size}:flags=bilinear`, ...tones, `scale=${asJpeg}`]
      : [`scale=${size}:flags=bilinear:${asJpeg}`]),
    'format=yuvj420p',
    'showinfo@whole=checksum=0',
    RENUMBERED,
  ];
}

/** @param key among the index's key frames; below 0 is the file's start */
function seekOptions({ footage: { video }, index: { keys, timestamps } }: Reading, key: number): string[] {
  const { frame = 0, byte } = keys[key] ?? {};
  if (frame === 0) return [];
  if (HEADLESS.includes(video.format)) return ['-skip_initial_bytes', `${byte}`];
  const untilNext = (timestamps[keys[key + 1]?.frame ?? -1] ?? Infinity) - timestamps[frame]!;
  return seekTo((timestamps[frame]! + Math.min(SEEK_LATE_MS, untilNext / 2)) / 1000 - video.begins);
}

/**
 * How a run gets to its first frame. Each is tried where the one before has passed over a frame.
 * - `quick`: ffmpeg drops the frames before it by its own count, which starts again where the frames' size changes.
 * - `careful`: every frame comes out, and is dropped here.
 * - `bare`: without the deinterlacer, which loses the last frame before such a change. It gives just one frame.
 */
const MANNERS = ['quick', 'careful', 'bare'] as const;

/**
 * One run of ffmpeg. It ends where the frames' size changes, since an encoder cannot follow that.
 * @returns `lost` if it did not begin at or before `wanted`, and `overshot` if it passed over a frame
 */
async function* run(
  reading: Reading,
  key: number,
  wanted: number,
  manner: (typeof MANNERS)[number],
): AsyncGenerator<NumberedFrame, 'lost' | 'overshot' | 'ended'> {
  const { footage, index, side, signal } = reading;
  const begins = index.keys[key]?.frame ?? 0;
  const filters = [
    `select='gte(n,${manner === 'quick' ? wanted - begins : 0})'`,
    ...(side ? forShowing(footage, side) : wholeFrames(footage)),
  ];
  const graph = `${progressiveFrames(footage, manner !== 'bare')},${filters.join()}`;
  const child = startDecoder(
    footage,
    seekOptions(reading, key),
    graph,
    [...(side ? AS_JPEG : AS_RAW), 'pipe:1'],
    signal,
  );

  const log = new FrameLog();
  const numbering = new Numbering(index, footage.video.format, begins);
  const numbers = new WeakMap<LoggedFrame, number | undefined>();
  const given: (Size & { frame: number | undefined })[] = [];
  const news = new EventEmitter();
  let hasComplained = false;
  let isOpen = true;
  let reached = -1;
  const closed = once(child, 'close');
  closed.catch(() => {});
  createInterface(child.stderr!)
    .on('line', (line) => {
      const told = log.read(line);
      if (told?.stage === 'decoded') hasComplained ||= log.takeProblem() !== undefined;
      if (told?.stage === 'progressive') numbers.set(told.frame, numbering.next(told.frame, hasComplained));
      if (told?.stage === 'whole') given.push({ ...told.size, frame: numbers.get(told.frame) });
      reached = Math.max(reached, (told && numbers.get(told.frame)) ?? -1);
      news.emit('news');
    })
    .on('close', () => ((isOpen = false), news.emit('news')));
  const isLost = (): boolean => (numbering.first ?? Infinity) > wanted;
  const isWaiting = (): boolean => given.length === 0 && isOpen;

  try {
    const bytes = new ByteReader(child.stdout!);
    for (let next = wanted, size: string | undefined; ;) {
      while (isWaiting()) await once(news, 'news');
      const logged = given.shift();
      const data =
        logged && (await (side ? bytes.takeThrough(END_OF_JPEG) : bytes.take(3 * logged.width * logged.height)));
      signal?.throwIfAborted();
      const passedOver = manner === 'bare' ? 'ended' : 'overshot';
      if (!data) {
        const [status, endedBy] = await closed;
        if (wasStopped(status, endedBy)) throw new Error('ffmpeg was stopped. Try again.');
        const problem = log.takeProblem();
        if (begins === 0 && log.frames === 0)
          throw new Error(rejectionOfFfmpeg(problem)?.reason ?? `ffmpeg gives no frame of this video. (${problem})`);
        return isLost() ? 'lost' : reached >= next ? passedOver : 'ended';
      }
      const { frame, width, height } = logged;
      if (isLost() && (numbering.first !== undefined || log.frames > LOST_AFTER)) return 'lost';
      size ??= `${width} ${height}`;
      if (side && size !== `${width} ${height}`) return passedOver;
      if (frame === undefined || frame < next) continue;
      if (frame > next && manner !== 'bare') return passedOver;
      yield { frame, width, height, data };
      if (manner === 'bare') return 'ended';
      next = frame + 1;
    }
  } finally {
    child.kill('SIGKILL');
    child.stdout!.destroy();
  }
}

/** A frame that cannot be decoded is left out. */
export async function* framesFrom(reading: Reading, first: number): AsyncGenerator<NumberedFrame, void> {
  const { index, side } = reading;
  let next = first;
  let retreat = 0;
  let manner = 0;
  while (next < index.timestamps.length) {
    const from = next;
    // The deinterlacer looks at the frame before, so the very pixels need that one too.
    const key = keyAtOrBefore(index.keys, side ? next : next - 1) - retreat;
    const frames = run(reading, key, next, MANNERS[manner]!);
    let step;
    try {
      while (!(step = await frames.next()).done) {
        next = step.value.frame + 1;
        yield step.value;
      }
    } finally {
      await frames.return('ended');
    }
    if (next > from) retreat = manner = 0;
    else if (step.value === 'lost') retreat = RETREAT * retreat + 1;
    else if (step.value === 'overshot') manner++;
    else {
      // Nothing more comes of this group of pictures, but the next may be whole.
      next = index.keys[keyAtOrBefore(index.keys, next) + 1]?.frame ?? Infinity;
      retreat = manner = 0;
    }
  }
}
