// Every frame of a stream, and where decoding can begin. Packets tell that in seconds, but only decoding tells it for certain.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { FrameIndex, KeyFrame } from '../../domain/player/frame-index.ts';
import { decodedFrames, EACH_FRAME_ONCE, RENUMBERED, startDecoder, wasStopped, type Footage } from './decoder.ts';
import { HEADLESS, RAW } from './ffmpeg.ts';
import { FrameLog } from './frame-log.ts';
import { eachPacket, type Packet } from './packets.ts';

async function packetsOf({ ffmpeg, path, video, stream }: Footage, signal: AbortSignal, part: string[] = []) {
  const packets: Packet[] = [];
  const which = ['-f', video.format, '-select_streams', `${stream.index}`, ...part];
  await eachPacket(ffmpeg, path, which, (packet) => packets.push(packet), signal);
  return packets;
}

/** A seek goes by the file's own index. In a damaged AVI file, that gives a packet another time than reading up to it does. */
async function seeksTruly(footage: Footage, packets: Packet[], signal: AbortSignal): Promise<boolean> {
  const timeOf = ({ shownAt, decodedAt }: Packet): number => (Number.isNaN(shownAt) ? decodedAt : shownAt);
  const keys = packets.filter(({ isKey }) => isKey);
  if (keys.length < 2 || keys.some((key, i) => i > 0 && timeOf(key) <= timeOf(keys[i - 1]!))) return false;
  const [reached] = await packetsOf(footage, signal, ['-read_intervals', `${timeOf(keys.at(-1)!)}%+#1`]);
  return packets.some((packet) => packet.byte === reached?.byte && timeOf(packet) === timeOf(reached));
}

async function usable(footage: Footage, packets: Packet[], keys: KeyFrame[], signal: AbortSignal): Promise<KeyFrame[]> {
  if (HEADLESS.includes(footage.video.format)) return keys.filter(({ byte }) => byte >= 0);
  return (await seeksTruly(footage, packets, signal)) ? keys.map(({ frame }) => ({ frame, byte: 0 })) : [];
}

/** Each packet's time in seconds, as the frame that it holds or releases gets it. */
function timesOf({ video, stream }: Footage, packets: Packet[]): number[] {
  const isRaw = RAW.includes(video.format);
  if (!isRaw && packets.every(({ shownAt }) => !Number.isNaN(shownAt))) return packets.map(({ shownAt }) => shownAt);
  let next = 0;
  // AVI and ASF do not say when a reordered frame is shown, so it takes the time of the packet that releases it.
  return packets.map(({ lasts }, i) => {
    const stated = isRaw ? Number.NaN : (packets[i + stream.delay]?.decodedAt ?? Number.NaN);
    const time = Number.isNaN(stated) ? next : stated;
    next = time + (lasts || stream.interval);
    return time;
  });
}

/**
 * It takes each packet for a frame, which a lost frame or a packet for each field makes untrue.
 * @returns nothing for a stream that reorders its frames and has no timestamps to say how
 */
export async function indexByPackets(footage: Footage, signal: AbortSignal): Promise<FrameIndex | undefined> {
  if (RAW.includes(footage.video.format) && footage.stream.delay > 0) return undefined;
  const all = await packetsOf(footage, signal);
  // A stream that was cut out of a longer one begins with packets that give no frame. An edit list has dropped those already.
  const skipped = footage.video.format === 'mov' ? 0 : all.findIndex(({ isKey }) => isKey);
  const packets = all.slice(Math.max(0, skipped));
  const times = timesOf(footage, packets).map((seconds) => Math.round(1000 * seconds));
  const starts = packets.flatMap(({ isKey }, i) => (isKey || i === 0 ? i : []));
  // Sorting from one key frame to the next puts frames as they are shown, and keeps the order where a clock is set back.
  const groups = starts.map((start, i) => times.slice(start, starts[i + 1]).toSorted((p, q) => p - q));
  const keys = starts.flatMap((start, i) => {
    const { isKey, byte } = packets[start]!;
    return isKey ? { frame: start + groups[i]!.indexOf(times[start]!), byte } : [];
  });
  return { timestamps: groups.flat(), keys: await usable(footage, packets, keys, signal), isDecoded: false };
}

/** Gives each decoded key frame the byte at which its packet begins, where that is beyond doubt. */
function placed(footage: Footage, packets: Packet[], timestamps: number[], keyFrames: number[]): KeyFrame[] {
  const keyPackets = packets.filter(({ isKey }) => isKey);
  if (!HEADLESS.includes(footage.video.format)) return keyFrames.map((frame) => ({ frame, byte: 0 }));
  if (keyPackets.length === keyFrames.length)
    return keyFrames.map((frame, i) => ({ frame, byte: keyPackets[i]!.byte }));
  if (RAW.includes(footage.video.format)) return [];
  const byTime = Map.groupBy(keyPackets, ({ shownAt }) => Math.round(1000 * shownAt));
  return keyFrames.flatMap((frame) => {
    const [packet, another] = byTime.get(timestamps[frame]!) ?? [];
    return packet && !another ? { frame, byte: packet.byte } : [];
  });
}

/** Counts frames as the import does, from the first on. */
export async function indexByDecoding(footage: Footage, signal: AbortSignal): Promise<FrameIndex> {
  const graph = `${decodedFrames(footage)},${RENUMBERED}`;
  const child = startDecoder(footage, [], graph, [...EACH_FRAME_ONCE, '-noautoscale', '-f', 'null', '-'], signal);
  const log = new FrameLog();
  const timestamps: number[] = [];
  const keyFrames: number[] = [];
  createInterface(child.stderr!).on('line', (line) => {
    const frame = log.read(line)?.frame;
    if (frame?.isKey) keyFrames.push(frame.number);
    if (frame) timestamps.push(Number.isNaN(frame.milliseconds) ? (timestamps.at(-1) ?? 0) : frame.milliseconds);
  });
  const [[status, endedBy], packets] = await Promise.all([once(child, 'close'), packetsOf(footage, signal)]);
  if (wasStopped(status, endedBy)) throw new Error('ffmpeg was stopped while it counted this video’s frames.');
  const keys = await usable(footage, packets, placed(footage, packets, timestamps, keyFrames), signal);
  return { timestamps, keys, isDecoded: true };
}
