// Opens a stream of a case's video, with its frames numbered as the import numbered them.
import { z } from 'zod';
import { hasAsManyFrames, namesTheSameFrames, type FrameIndex } from '../../domain/player/frame-index.ts';
import type { VideoName } from '../../domain/player/frames.ts';
import { found } from '../../domain/shared/errors.ts';
import { isRejection } from '../../domain/shared/receipts.ts';
import type { Footage } from '../../imaging/video/decoder.ts';
import { INDEXED } from '../../imaging/video/ffmpeg.ts';
import { indexByDecoding, indexByPackets } from '../../imaging/video/frame-index.ts';
import { takenAt, type Frame } from '../../imaging/video/frames.ts';
import { positionsOf, slackIn } from '../../imaging/video/positions.ts';
import { describeVideo } from '../../imaging/video/probe.ts';
import { whyUnfit } from '../../imaging/video/programs.ts';
import { framesFrom } from '../../imaging/video/reading.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context } from '../context.ts';
import { ID } from '../shared/fields.ts';
import type { IndexedStream } from './playback.ts';

export const VIDEO = { caseId: ID, detectionId: ID, stream: ID };
export const FRAME = z.int().nonnegative();

/** Fails unless the case holds it. */
export function originalOf(store: Store, { caseId, detectionId }: Omit<VideoName, 'stream'>) {
  const original = store.faces.originalOf(detectionId);
  found(original && store.cases.fileName(caseId, original.sha256), 'video in this case');
  return original!;
}

async function footageOf(
  { settings: { ffmpeg }, originals }: Context,
  sha256: string,
  number: number,
): Promise<Footage> {
  const path = originals.presentAt(sha256);
  const video = await describeVideo(ffmpeg, path);
  if (isRejection(video)) throw new Error((await whyUnfit(ffmpeg)) ?? video.reason);
  return { ffmpeg, path, video, stream: found(video.streams[number - 1], `stream ${number} in this video`) };
}

/** The quick index serves only if it agrees with all that the import has stored. Otherwise the frames are counted by decoding them. */
async function indexed(context: Context, sha256: string, detectionId: number, stream: number): Promise<IndexedStream> {
  const { signal } = context.playback;
  signal.throwIfAborted();
  const { stored, ...counted } = context.read((store) => ({
    stored: store.videos.index(sha256, stream),
    videoSegments: store.videoSegments.list(detectionId, stream),
    bestFrames: store.videos.bestFrames(detectionId, stream),
  }));
  const footage = await footageOf(context, sha256, stream);
  const { video } = footage;
  function placed(index: FrameIndex) {
    const positions = positionsOf(video, index.timestamps);
    return { index, positions, agrees: namesTheSameFrames(positions, counted, slackIn(video, index.timestamps)) };
  }
  const first = stored ?? (await indexByPackets(footage, signal));
  const quick = first && placed(first);
  const serves = quick && (first.isDecoded || (quick.agrees && hasAsManyFrames(first.timestamps.length, counted)));
  const { agrees, ...opened } = serves ? quick : placed(await indexByDecoding(footage, signal));
  if (opened.positions.length === 0) throw new Error('No frame of this video can be decoded.');
  if (opened.index !== stored) context.writeQuietly((store) => store.videos.keepIndex(sha256, stream, opened.index));
  // Only an import that begins midway counts packets, and only these formats let it.
  return { ...opened, footage, isRenumbered: !agrees && INDEXED.includes(video.format) };
}

export function openStream(context: Context, name: VideoName): Promise<IndexedStream> {
  const { caseId, stream } = name;
  const { sha256, detectionId } = context.read((store) => {
    const original = originalOf(store, name);
    if (original.width > 0) throw new Error('This file is not a video.');
    // A face that was set by hand has a detection of its own, which knows nothing of the import.
    return { ...original, detectionId: (store.videos.imports(caseId, original.sha256)[0] ?? name).detectionId };
  });
  return context.playback.open(`${sha256} ${detectionId} ${stream}`, () =>
    indexed(context, sha256, detectionId, stream),
  );
}

export function requireFrame({ positions: { length } }: IndexedStream, frame: number): void {
  if (frame >= length) throw new Error(`This video has the frames 0 to ${length - 1}, and no frame ${frame}.`);
}

export function takenAtOf({ footage, index }: IndexedStream, frame: number): string | null {
  return takenAt(footage.video, index.timestamps[frame]!);
}

/** Frames with the very pixels that an import searches. */
export async function* exactFrames(
  opened: IndexedStream,
  first: number,
  last: number,
  signal: AbortSignal,
): AsyncGenerator<Frame> {
  requireFrame(opened, first);
  for await (const { frame, ...pixels } of framesFrom({ ...opened, signal }, first)) {
    if (frame <= last)
      yield { pixels, frame, seconds: opened.positions[frame]! / 1000, takenAt: takenAtOf(opened, frame) };
    if (frame >= last) return;
  }
}

export async function exactFrame(context: Context, opened: IndexedStream, number: number): Promise<Frame> {
  const [frame] = await Array.fromAsync(exactFrames(opened, number, number, context.playback.signal));
  if (!frame) throw new Error(`Frame ${number} cannot be decoded, since the video is damaged there.`);
  return frame;
}
