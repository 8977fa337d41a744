// What a video's packets tell. Nothing is decoded.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onlyFile, SAME_TIME_MS } from './ffmpeg.ts';
import type { VideoStream } from './probe.ts';
import { programAt } from './programs.ts';

const SAME_TIME_SECONDS = SAME_TIME_MS / 1000;
/** A frame is stored at most this long before it is shown. */
const REORDERING_SECONDS = 5;

/** A time that the file does not give is NaN. */
export type Packet = Record<'stream' | 'shownAt' | 'decodedAt' | 'lasts' | 'byte', number> & { isKey: boolean };

export async function eachPacket(
  ffmpeg: string | undefined,
  path: string,
  which: string[],
  take: (packet: Packet) => void,
  signal?: AbortSignal,
): Promise<void> {
  // prettier-ignore
  const child = spawn(programAt(ffmpeg, 'ffprobe'), [
    '-v', 'quiet', '-of', 'csv=p=0', '-show_entries', 'packet=stream_index,pts_time,dts_time,duration_time,pos,flags', ...which, ...onlyFile(path),
  ], { stdio: ['ignore', 'pipe', 'ignore'], windowsHide: true, signal });
  createInterface(child.stdout).on('line', (line) => {
    const fields = line.split(',');
    const [stream = 0, shownAt = 0, decodedAt = 0, lasts = 0, byte = 0] = fields.map(Number);
    const flags = fields[5];
    if (flags && !flags.includes('D')) take({ stream, shownAt, decodedAt, lasts, byte, isKey: flags.includes('K') });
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
