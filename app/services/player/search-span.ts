// Searches every frame of a part of a video. Only the sightings that the case lacks are kept, and they are the case's own.
import { randomUUID } from 'node:crypto';
import { pMapIterable } from 'p-map';
import { firstGap } from '../../domain/imports/coverage.ts';
import { FRAMES_A_SECOND, LOST, Tracker, type Track } from '../../domain/imports/tracking.ts';
import type { Model } from '../../domain/models/models.ts';
import { shiftOf, stepsBetween, type FrameBox, type SpanResult, type VideoName } from '../../domain/player/frames.ts';
import { isSameSighting, type Followed } from '../../domain/player/same-sighting.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import { spanText, type Span } from '../../domain/shared/origin.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context } from '../context.ts';
import { packTrack, saveTrack, seenIn, type Seen } from '../imports/save-track.ts';
import { counter, defineJob } from '../jobs/define.ts';
import { embeddingsOf } from '../models/embeddings.ts';
import { scoreAll } from '../search/scoring.ts';
import { defineCall, type InputOf } from '../shared/call.ts';
import { exactFrames, FRAME, openStream, originalOf, requireFrame, VIDEO } from './open-stream.ts';
import type { IndexedStream } from './playback.ts';
import { importsToAddTo, pathOf, sightingsIn } from './sightings.ts';

interface SpanSearch {
  context: Context;
  name: VideoName;
  model: Model;
  opened: IndexedStream;
  /** The import's run of the detector over the video. */
  source: number;
  galleries: number[];
  /** How many frames pass between two samples of an import. */
  framesASample: number;
}

/** An import that came later to the same part would list its sightings again, so the part must have had one. */
function destinationOf(context: Context, name: VideoName, span: Span): Pick<SpanSearch, 'source' | 'galleries'> {
  const imports = context.read((store) => importsToAddTo(store, context.actor, name));
  const gap = firstGap(imports, span);
  if (gap)
    throw new Error(
      `Only a part of this video was imported. Import it from ${spanText({ ...gap, end: Math.ceil(gap.end) })} first.`,
    );
  const covering = imports.filter(({ start, end }) => start < span.end && end > span.start);
  return { source: covering[0]!.detectionId, galleries: [...new Set(covering.map(({ galleryId }) => galleryId))] };
}

/** The median time from frame to frame around one, in milliseconds. What a file states may count fields, or pauses. */
function usualStepAt(positions: number[], frame: number): number {
  const steps = stepsBetween(positions.slice(Math.max(0, frame - 50), frame + 50)).slice(1);
  return steps.toSorted((p, q) => p - q)[steps.length >> 1] || Infinity;
}

/** Stores a track, unless the case has its sighting. */
async function keep(search: SpanSearch, track: Track<Seen>): Promise<{ id: number; isNew: boolean }> {
  const { context, name, model, opened, source, galleries, framesASample } = search;
  const { caseId, stream } = name;
  const { length } = opened.footage.stream;
  const tower = model.towers.spot;
  const followed: Followed = { ...track, lastSeen: track.last.seconds, embedding: track.best[0]!.embedding };
  const around = { start: followed.firstSeen - LOST.seconds, end: followed.lastSeen + LOST.seconds };
  const near = (store: Store) => sightingsIn(store, context.actor, name, around);
  const knownIn = (store: Store): number | undefined =>
    near(store).find((face) => {
      const shift = shiftOf(opened, face.track!);
      const path = pathOf(store, face).map(([frame, ...box]): FrameBox => [frame + shift, ...box]);
      const embedding = store.faces.embedding(face.id, tower.key);
      return embedding && isSameSighting(followed, { ...face.track!, path, embedding }, framesASample);
    })?.id;
  await embeddingsOf(
    context,
    context.read(near).map(({ id }) => id),
    tower,
  );
  const known = context.read(knownIn);
  if (known) return { id: known, isNew: false };

  const packed = await packTrack(context, track);
  return context.write((store, stamp) => {
    // Somebody else may be searching the same part.
    const meanwhile = knownIn(store);
    if (meanwhile) return { id: meanwhile, isNew: false };
    importsToAddTo(store, context.actor, name);
    const detectionId = store.faces.addDetection(originalOf(store, name), `${model.detector.key} ${randomUUID()}`);
    const id = saveTrack(context, store, { detectionId, model, stream, length }, packed);
    store.markings.add(caseId, id, source, 'found', stamp);
    for (const galleryId of galleries) store.galleries.addMembers(galleryId, [id], false);
    return { id, isNew: true };
  });
}

/** @returns why some search could not be brought up to date, if so */
async function updateSearches({ context, name, galleries }: SpanSearch): Promise<string | null> {
  const behind = context.read((store) =>
    store.searches
      .scored(name.caseId)
      .filter((search) => galleries.includes(search.galleryId) && store.searches.countUnscored(search) > 0),
  );
  let problem: string | null = null;
  for (const { id } of behind)
    await scoreAll(context, id, true).catch((error: unknown) => (problem = messageOf(error)));
  return problem;
}

const REQUEST = { ...VIDEO, firstFrame: FRAME, lastFrame: FRAME };

/** Fails unless that part may be searched. */
async function prepare(
  context: Context,
  { firstFrame, lastFrame, ...name }: InputOf<typeof REQUEST>,
): Promise<SpanSearch> {
  if (lastFrame < firstFrame) throw new Error('The part of a video to search must end after it begins.');
  const [opened, model] = await Promise.all([openStream(context, name), context.models.model()]);
  requireFrame(opened, lastFrame);
  const span = { start: opened.positions[firstFrame]! / 1000, end: (opened.positions[lastFrame]! + 1) / 1000 };
  const framesASample = Math.max(1, 1000 / FRAMES_A_SECOND / usualStepAt(opened.positions, firstFrame));
  return { context, name, model, opened, framesASample, ...destinationOf(context, name, span) };
}

/** What it has found stays if it is stopped. Resuming searches the part again, and adds only what is still missing. */
const spanJob = defineJob({ kind: 'span' }, 'look', REQUEST, async (context, request, job): Promise<SpanResult> => {
  const { firstFrame, lastFrame } = request;
  const search = await prepare(context, request);
  const { name, model, opened } = search;
  const task = { detector: model.detector, tower: model.towers.spot };
  const analysed = pMapIterable(
    exactFrames(opened, firstFrame, lastFrame, job.signal),
    async (frame) => ({ frame, faces: await context.engine.run('facesOfFrame', { ...task, pixels: frame.pixels }) }),
    { concurrency: context.engine.capacity },
  );

  const total = lastFrame - firstFrame + 1;
  const tracker = new Tracker<Seen>(search.framesASample);
  const added: number[] = [];
  const met = new Set<number>();
  async function gather(tracks: Track<Seen>[]): Promise<void> {
    for (const track of tracks) {
      const { id, isNew } = await keep(search, track);
      if (isNew) added.push(id);
      else if (!added.includes(id)) met.add(id);
    }
  }
  let frames = 0;
  let isWhole = false;
  let problem;
  try {
    for await (const { frame, faces } of analysed) {
      counter(job, 'Frames')(frame.frame - firstFrame, total);
      await gather(tracker.step(frame.seconds, seenIn(frame, faces)));
      frames++;
    }
    await gather(tracker.endAll());
    isWhole = true;
  } finally {
    const { caseId, stream } = name;
    context.write((_, __, log) =>
      log('span-searched', {
        case: caseId,
        video: search.source,
        stream,
        firstFrame,
        lastFrame,
        frames,
        whole: isWhole,
        faces: added,
      }),
    );
    problem = await updateSearches(search);
  }
  return { frames, lost: total - frames, known: met.size, added, problem };
});

/** It is checked first, so that a refusal leaves no job to resume. */
export const searchSpan = defineCall('look', REQUEST, async (context, request) => {
  await prepare(context, request);
  return spanJob(context, request);
});
