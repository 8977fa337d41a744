// What the player shows. No call here gives a score, a rank or a judgement.
import { z } from 'zod';
import {
  MOST_FRAMES,
  OVERVIEW,
  stepsBetween,
  type FrameBox,
  type OpenVideo,
  type ShownFrame,
  type VideoName,
  type VideoSighting,
} from '../../domain/player/frames.ts';
import { found } from '../../domain/shared/errors.ts';
import { baseName } from '../../domain/shared/origin.ts';
import { namesText } from '../../domain/shared/wording.ts';
import type { Context } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';
import { exactFrame, FRAME, openStream, originalOf, requireFrame, takenAtOf, VIDEO } from './open-stream.ts';
import type { IndexedStream } from './playback.ts';
import { pathOf, sightingsIn } from './sightings.ts';

const SIDE = z.int().min(64).max(3840).describe('The most that a frame’s longer side may have, in pixels.');

async function openToView(context: Context, name: VideoName): Promise<IndexedStream> {
  const opened = await openStream(context, name);
  const { actor, seat } = context;
  const { caseId, detectionId, stream } = name;
  context.playback.noteViewing(JSON.stringify([actor.id, seat?.label, caseId, detectionId, stream]), () =>
    context.writeQuietly((_, __, log) => log('view-video', { case: caseId, video: detectionId, stream })),
  );
  return opened;
}

function shown(opened: IndexedStream, frame: number, jpeg: Uint8Array): ShownFrame {
  return { frame, takenAt: takenAtOf(opened, frame), jpeg: Buffer.from(jpeg).toString('base64') };
}

/** The first time, this reads the whole file, and decodes it if its packets do not tell its frames. */
export const openVideo = defineCall('look', VIDEO, async (context, name): Promise<OpenVideo> => {
  const { footage, index, positions, isRenumbered } = await openToView(context, name);
  const keyFrames = index.keys.map(({ frame }) => frame);
  return { streams: footage.video.streams.length, steps: stepsBetween(positions), keyFrames, isRenumbered };
});

/** A frame that cannot be decoded is left out. A call that goes on where another has ended is the quickest. */
export const readFrames = defineCall(
  'look',
  { ...VIDEO, frame: FRAME, count: ID.max(MOST_FRAMES), side: SIDE },
  async (context, { frame: first, count, side, ...name }): Promise<ShownFrame[]> => {
    const opened = await openToView(context, name);
    requireFrame(opened, first);
    return (await context.playback.read(opened, side, first, count)).map(({ frame, data }) =>
      shown(opened, frame, data),
    );
  },
);

/** The small frames that imports have kept. Those of a video that they numbered otherwise would bear wrong numbers. */
export const readOverview = defineCall('look', VIDEO, async (context, name): Promise<ShownFrame[]> => {
  const opened = await openToView(context, name);
  return context
    .read((store) => store.videos.overview(originalOf(store, name).sha256, name.stream, OVERVIEW.frames))
    .filter(({ frame }) => !opened.isRenumbered && frame < opened.positions.length)
    .map(({ frame, image }) => shown(opened, frame, image));
});

/** One frame with every pixel as it would be stored. */
export const framePicture = defineCall('look', { ...VIDEO, frame: FRAME }, async (context, { frame, ...name }) => {
  const { pixels } = await exactFrame(context, await openToView(context, name), frame);
  return new Blob([new Uint8Array(await context.engine.run('packFrame', { pixels }))], { type: 'image/png' });
});

/** As they come into view. */
export const listVideoSightings = defineCall('look', VIDEO, (context, name): VideoSighting[] =>
  context
    .read((store) => sightingsIn(store, context.actor, name))
    .map(({ id, image, track }) => ({ id, image, track: track! })),
);

export const getTrackPath = defineCall('look', { faceId: ID }, (context, { faceId }): FrameBox[] =>
  context.read((store) => pathOf(store, found(store.faces.get(faceId), 'face'))),
);

/** @returns the detection by which other calls name the video with this path, file name or SHA-256 */
export const videoNamed = defineCall(
  'look',
  { caseId: ID, name: z.string().max(100_000) },
  (context, { caseId, name }): number => {
    const videos = context.read((store) => store.videos.ofCase(caseId));
    const exact = videos.filter(({ file, sha256 }) => file === name || sha256 === name);
    const named = exact.length > 0 ? exact : videos.filter(({ file }) => baseName(file) === baseName(name));
    if (named.length > 1)
      throw new Error(
        `Several videos of this case have that name: ${namesText(named.map(({ file }) => file))}. Give its whole path, or its SHA-256.`,
      );
    return found(named[0], `video “${name}” in this case`).detectionId;
  },
);
