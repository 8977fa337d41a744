// Whether a track that a search of every frame has followed is a sighting that the case has already.
import type { InVideo } from '../cases/records.ts';
import { scoreOf } from '../faces/embeddings.ts';
import { isSameFace } from '../faces/faces.ts';
import { ALIKE, FRAMES_A_SECOND, isWithinReach, LOST, type FrameBox } from '../imports/tracking.ts';
import { boxAt } from './frames.ts';

export interface Followed extends Pick<InVideo, 'firstSeen' | 'lastSeen'> {
  /** Of a track from before boxes were stored, only its best frame's. */
  path: FrameBox[];
  embedding: Float32Array;
}

/** In the frames in which both were found. Two faces of one frame are two people, however alike. */
function sharedFrames(track: Followed, known: Followed): boolean[] {
  return track.path.flatMap(([frame, ...box]) => {
    const other = boxAt(known.path, frame);
    return other?.isFound ? isSameFace(box, other.box) : [];
  });
}

/** Whether it goes on where the other is, or has just been, as the import's tracker would have judged. */
function continues(track: Followed, known: Followed): boolean {
  const apart = Math.max(0, track.firstSeen - known.lastSeen, known.firstSeen - track.lastSeen) * FRAMES_A_SECOND;
  if (apart > LOST.samples || scoreOf(track.embedding, known.embedding) < ALIKE.last) return false;
  const isLater = track.firstSeen > known.lastSeen;
  const [, ...from] = (isLater ? known : track).path.at(-1)!;
  const [, ...to] = (isLater ? track : known).path[0]!;
  return apart === 0 || known.path.length === 1 || isWithinReach(from, to, 1 + apart);
}

export function isSameSighting(track: Followed, known: Followed): boolean {
  const shared = sharedFrames(track, known);
  if (shared.length > 0) return shared.includes(true);
  // A blurred or turned moment between two samples is unlike the rest, but lies on the way from one to the other.
  const liesOnItsWay = track.path.every(([frame, ...box]) => {
    const other = boxAt(known.path, frame);
    return other && isSameFace(box, other.box);
  });
  return liesOnItsWay || continues(track, known);
}
