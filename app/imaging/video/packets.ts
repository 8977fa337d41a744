// What a video's packets tell. Nothing is decoded.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onlyFile } from './ffmpeg.ts';
import type { VideoStream } from './probe.ts';
import { programAt } from './programs.ts';

/** Rounding in ffmpeg's log and in a container's timestamps. */
const SAME_TIME_SECONDS = 0.002;
/** A frame is stored at most this long before it is shown. */
const REORDERING_SECONDS = 5;

/** A time that the file does not give is NaN. */
type Packet = Record<'stream' | 'shownAt' | 'decodedAt', number>;

async function eachPacket(ffmpeg: string | undefined, path: string, which: string[], take: (packet: Packet) => void) {
  // prettier-ignore
  const child = spawn(programAt(ffmpeg, 'ffprobe'), [
    '-v', 'quiet', '-of', 'csv=p=0', '-show_entries', 'packet=stream_index,pts_time,dts_time,flags', ...which, ...onlyFile(path),
  ], { stdio: ['ignore', 'pipe', 'ignore'], windowsHide: true });
  createInterface(child.stdout).on('line', (line) => {
    const [stream, shownAt, decodedAt, flags] = line.split(',');
    if (flags && !flags.includes('D'))
      take({ stream: Number(stream), shownAt: Number(shownAt), decodedAt: Number(decodedAt) });
  });
  await once(child, 'close');
}

/** How many frames are shown before the one with this timestamp. */
export async function countFramesBefore(
  ffmpeg: string | undefined,
  path: string,
  { index, delay }: VideoStream,
  timestamp: number,
): Promise<number> {
  let decoded = 0;
  let shown = 0;
  let timed = true;
  const which = ['-select_streams', `${index}`, '-read_intervals', `%${timestamp + REORDERING_SECONDS}`];
  await eachPacket(ffmpeg, path, which, ({ shownAt, decodedAt }) => {
    timed &&= !Number.isNaN(shownAt);
    if (shownAt < timestamp - SAME_TIME_SECONDS) shown++;
    if (decodedAt < timestamp - SAME_TIME_SECONDS) decoded++;
  });
  // AVI and ASF do not say when a reordered frame is shown, so it takes the time of the packet that releases it.
  return timed ? shown : decoded - delay;
}

/** The last timestamp of each stream, by its index. */
export async function lastTimestamps(ffmpeg: string | undefined, path: string): Promise<Map<number, number>> {
  const last = new Map<number, number>();
  await eachPacket(ffmpeg, path, [], ({ stream, decodedAt }) => {
    if (decodedAt >= 0) last.set(stream, decodedAt);
  });
  return last;
}
