// Whether a track that a search of every frame has followed is a sighting that the case has already.
import type { InVideo } from '../cases/records.ts';
import { scoreOf } from '../faces/embeddings.ts';
import { isSameFace } from '../faces/faces.ts';
import { ALIKE, FRAMES_A_SECOND, isWithinReach, LOST, type FrameBox } from '../imports/tracking.ts';
import { boxAt, lastAtOrBefore } from './frames.ts';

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

/** The two boxes, one of each, that are the fewest frames apart. */
function closestInTime(track: Followed, known: Followed): [FrameBox, FrameBox] {
  const pairs = track.path.flatMap((own) => {
    const before = lastAtOrBefore(known.path.length, (i) => known.path[i]![0], own[0]);
    return known.path.slice(Math.max(0, before), before + 2).map((other): [FrameBox, FrameBox] => [own, other]);
  });
  const apart = ([own, other]: [FrameBox, FrameBox]): number => Math.abs(own[0] - other[0]);
  return pairs.reduce((best, pair) => (apart(pair) < apart(best) ? pair : best));
}

/** Likeness alone will not do, since two masked faces are alike. It must also be where the other can have got to. */
function continues(track: Followed, known: Followed, framesASample: number): boolean {
  const gap = Math.max(track.firstSeen - known.lastSeen, known.firstSeen - track.lastSeen);
  if (gap * FRAMES_A_SECOND > LOST.samples || scoreOf(track.embedding, known.embedding) < ALIKE.last) return false;
  const [[frame, ...box], [otherFrame, ...other]] = closestInTime(track, known);
  return isWithinReach(box, other, Math.abs(frame - otherFrame) / framesASample);
}

/** @param framesASample how many frames pass between two samples of an import */
export function isSameSighting(track: Followed, known: Followed, framesASample: number): boolean {
  const shared = sharedFrames(track, known);
  if (shared.length > 0) return shared.includes(true);
  // A blurred or turned moment between two samples is unlike the rest, but lies on the way from one to the other.
  const liesOnItsWay = track.path.every(([frame, ...box]) => {
    const other = boxAt(known.path, frame);
    return other && isSameFace(box, other.box);
  });
  return liesOnItsWay || continues(track, known, framesASample);
}
