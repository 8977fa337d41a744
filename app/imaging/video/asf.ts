// ffprobe gives every stream of an ASF file the length of the longest, which may be the sound, and guesses where the file is cut off.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { lastTimestamps } from './packets.ts';
import type { VideoStream } from './probe.ts';

/** The GUID of the header's File Properties Object, and where its fields lie (ASF specification, section 3.2). */
const FILE_PROPERTIES = Buffer.from('a1dcab8c47a9cf118ee400c00c205365', 'hex');
const FIELD = { fileSize: 40, playDuration: 64, preroll: 80, flags: 88, end: 104 };
/** A live stream's size and duration mean nothing. */
const BROADCAST = 1;
const HEADER_BYTES = 1 << 16;

/** The length that the file had, in seconds, if it has lost its end. */
async function lengthIfCutOff(path: string): Promise<number | undefined> {
  const head = await buffer(createReadStream(path, { end: HEADER_BYTES }));
  const at = head.indexOf(FILE_PROPERTIES);
  if (at < 0 || at + FIELD.end > head.length || head[at + FIELD.flags]! & BROADCAST) return undefined;
  const read = (field: number): number => Number(head.readBigUInt64LE(at + field));
  if ((await stat(path)).size >= read(FIELD.fileSize)) return undefined;
  return read(FIELD.playDuration) / 1e7 - read(FIELD.preroll) / 1e3;
}

/** @param others the file has more streams than one */
export async function withAsfLengths(
  { ffmpeg, path, begins, others }: { ffmpeg: string | undefined; path: string; begins: number; others: boolean },
  streams: VideoStream[],
): Promise<VideoStream[]> {
  const length = await lengthIfCutOff(path);
  if (length) return streams.map((stream) => ({ ...stream, length }));
  const last = others ? await lastTimestamps(ffmpeg, path) : new Map<number, number>();
  return streams.map((stream) =>
    last.has(stream.index) ? { ...stream, length: last.get(stream.index)! - begins + stream.interval } : stream,
  );
}
