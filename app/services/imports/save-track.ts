// How a track becomes a stored face, whether an import or the player has followed it.
import type { InVideo } from '../../domain/cases/records.ts';
import { averageOf } from '../../domain/faces/embeddings.ts';
import { toCombine, type Sighting, type Track } from '../../domain/imports/tracking.ts';
import type { Model } from '../../domain/models/models.ts';
import type { Embedded } from '../../engine/tasks/faces.ts';
import type { Frame } from '../../imaging/video/frames.ts';
import type { Place } from '../../store/cases/faces.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context } from '../context.ts';

export type Seen = Embedded & Sighting & { sample: Frame; boxes: Place['boxes'] };

export function seenIn(sample: Frame, faces: Embedded[]): Seen[] {
  const { seconds, frame } = sample;
  const boxes = faces.map(({ box }) => box);
  return faces.map((face) => ({ ...face, seconds, frame, sample, boxes }));
}

export type PackedTrack = Awaited<ReturnType<typeof packTrack>>;

/** Stores its best frame among the originals, and gives all else that is kept of it. */
export async function packTrack(context: Context, track: Track<Seen>) {
  const best = track.best[0]!;
  const others = toCombine(track);
  const { box, landmarks, confidence, repairs, condition, boxes } = best;
  const face = { box, landmarks, confidence, repairs };
  const { pixels, ...when } = best.sample;
  const packed = await context.engine.run('packTrack', { pixels, face, crops: others.map(({ crop }) => crop) });
  return {
    face: { ...face, thumbnail: packed.thumbnail },
    made: { condition, embedding: averageOf([best, ...others].map(({ embedding }) => embedding)) },
    place: {
      ...when,
      boxes,
      picture: await context.originals.add(packed.picture),
      width: pixels.width,
      height: pixels.height,
      firstSeen: track.firstSeen,
      lastSeen: track.last.seconds,
      firstFrame: track.firstFrame,
      lastFrame: track.last.frame,
      sightings: track.sightings,
    },
    path: track.path,
    combined: others.map(({ seconds }, i) => ({ combined: true, seconds, image: packed.crops[i]! })),
  };
}

/** @param scenes small frames around its best one */
export function saveTrack(
  { originals }: Context,
  store: Store,
  { detectionId, model, ...stream }: { detectionId: number; model: Model } & Pick<InVideo, 'stream' | 'length'>,
  { face, made, place, path, combined }: PackedTrack,
  scenes: PackedTrack['combined'] = [],
): number {
  originals.require(place.picture);
  const id = store.faces.add(detectionId, face, { ...place, ...stream });
  store.faces.addEmbedding(id, model.towers.spot.key, made);
  store.faces.addTrackFrames(id, [...combined, ...scenes]);
  store.videos.setPath(id, path);
  return id;
}
