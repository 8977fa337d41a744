// A video is searched in segments. Each ends when nobody is in view, and is stored whole or not at all, so a search
// that was broken off goes on from there and ends as an unbroken one does.
import { pMapIterable } from 'p-map';
import type { Face } from '../../domain/cases/records.ts';
import { coverageOf, firstGap, type VideoSegment } from '../../domain/imports/coverage.ts';
import { Tracker, type Track } from '../../domain/imports/tracking.ts';
import type { Model } from '../../domain/models/models.ts';
import { forOverview } from '../../domain/player/frames.ts';
import type { Span } from '../../domain/shared/origin.ts';
import { isRejection, type Findings, type Rejection } from '../../domain/shared/receipts.ts';
import { sentences } from '../../domain/shared/wording.ts';
import type { Footage } from '../../imaging/video/decoder.ts';
import { framesOf } from '../../imaging/video/frames.ts';
import type { Video } from '../../imaging/video/probe.ts';
import { rejectionOfFfmpeg } from '../../imaging/video/programs.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context } from '../context.ts';
import { packTrack, saveTrack, seenIn, type PackedTrack, type Seen } from './save-track.ts';

/** In seconds. Somebody who stays in view for longer than the longest gets a track in each. */
const SEGMENT = { shortest: 5, longest: 120 };
/** Which samples, counted from a track's best, are kept to show the scene. */
const AROUND = [-6, -3, -1, 1, 3, 6];

export interface VideoSearch {
  context: Context;
  model: Model;
  video: Video;
  sha256: string;
  detectionId: number;
  span: Span;
  goesOn: () => boolean;
  /** Runs in the transaction that stores a segment. */
  onSegment: (store: Store, faces: Face[], stream: number, reached: number) => void;
}

interface Gathered extends Pick<VideoSegment, 'start' | 'damaged'> {
  /** The number of its first frame. */
  from?: number;
  tracks: PackedTrack[];
  scenes: { combined: false; seconds: number; frame: number; image: Uint8Array }[];
}

/**
 * @param next the number of the first frame after it
 * @returns false if another import has stored some of this segment meanwhile
 */
function keep(search: VideoSearch, stream: number, gathered: Gathered, end: number, next: number): boolean {
  const { start, damaged, from = next, tracks, scenes } = gathered;
  const { context, model, video, detectionId } = search;
  return context.write((store) => {
    const free = firstGap(store.videoSegments.list(detectionId, stream), { start, end });
    if (free?.start !== start || free.end !== end) return false;
    const firstFrame = scenes[0]?.seconds ?? null;
    const lastFrame = scenes.at(-1)?.seconds ?? null;
    store.videoSegments.add(detectionId, stream, {
      start,
      end,
      firstFrame,
      lastFrame,
      damaged,
      frames: next - from,
      searched: scenes.length,
    });
    const where = { stream, length: video.streams[stream - 1]!.length };
    for (const { frame, image } of forOverview(scenes, where.length))
      store.videos.addToOverview(search.sha256, stream, frame, image);
    const faces = tracks.map((track) => {
      const at = scenes.findIndex(({ seconds }) => seconds === track.place.seconds);
      const around = AROUND.flatMap((step) => scenes[at + step] ?? []);
      return store.faces.get(saveTrack(context, store, { detectionId, model, ...where }, track, around))!;
    });
    search.onSegment(store, faces, stream, lastFrame ?? start);
    return true;
  });
}

/** @returns why no frame could be decoded, if so. Nothing is then stored, so that a retry tries again. */
async function searchGap(search: VideoSearch, footage: Footage, stream: number, gap: Span): Promise<string | void> {
  const { engine } = search.context;
  const { detector, towers } = search.model;
  const samples = pMapIterable(
    framesOf(footage, gap),
    async (sample) => ({
      ...sample,
      analysis:
        sample.frame &&
        (await engine.run('analyseFrame', { pixels: sample.frame.pixels, detector, tower: towers.spot })),
    }),
    { concurrency: engine.capacity },
  );
  const tracker = new Tracker<Seen>();
  let gathered: Gathered = { start: gap.start, damaged: false, tracks: [], scenes: [] };
  async function gather(tracks: Track<Seen>[]): Promise<void> {
    for (const track of tracks) gathered.tracks.push(await packTrack(search.context, track));
  }

  let next = 0;
  for await (const { frame, analysis, problem, nextFrame } of samples) {
    next = nextFrame ?? (frame ? frame.frame + 1 : next);
    if (!search.goesOn()) return;
    if (problem && !frame && gathered.scenes.length === 0) return problem;
    // What went wrong lies between two samples, and so in the segments of both.
    gathered.damaged ||= problem !== undefined;
    if (frame && analysis) {
      const { seconds } = frame;
      if (gathered.scenes[0] && seconds - gathered.start >= (tracker.idle ? SEGMENT.shortest : SEGMENT.longest)) {
        await gather(tracker.endAll());
        if (!keep(search, stream, gathered, seconds, frame.frame)) return;
        gathered = { start: seconds, damaged: problem !== undefined, tracks: [], scenes: [] };
      }
      gathered.from ??= frame.frame;
      gathered.scenes.push({ combined: false, seconds, frame: frame.frame, image: analysis.scene });
      await gather(tracker.step(seconds, seenIn(frame, analysis.faces)));
    }
  }
  await gather(tracker.endAll());
  keep(search, stream, gathered, gap.end, next);
}

/** Searches what has not been searched of the span, in every stream. Gives nothing if it is stopped. */
export async function searchVideo(
  search: VideoSearch,
): Promise<(Omit<Findings, 'faces'> & { faces: Face[] }) | Rejection | undefined> {
  const { context, video, sha256, detectionId, span } = search;
  const coverage = [];
  for (const [i, stream] of video.streams.entries()) {
    const footage = { ffmpeg: context.settings.ffmpeg, path: context.originals.path(sha256), video, stream };
    const videoSegments = (): VideoSegment[] => context.read((store) => store.videoSegments.list(detectionId, i + 1));
    let failure: string | undefined;
    for (let gap; !failure && (gap = firstGap(videoSegments(), span));) {
      failure = (await searchGap(search, footage, i + 1, gap)) ?? undefined;
      if (!search.goesOn()) return undefined;
    }
    coverage.push({ ...stream, videoSegments: videoSegments(), failure });
  }
  const covered = coverageOf(coverage, span);
  if (isRejection(covered)) return coverage.map(({ failure }) => rejectionOfFfmpeg(failure)).find(Boolean) ?? covered;
  return {
    caveat: covered.caveat,
    note: sentences(covered.note, video.note),
    faces: context
      .read((store) => store.faces.ofDetection(detectionId))
      .filter(({ track }) => track!.lastSeen >= span.start && track!.firstSeen < span.end),
  };
}
