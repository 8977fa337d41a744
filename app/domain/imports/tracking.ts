// Follows faces from one sampled frame of a video to the next. In doubt it begins a new track: one person in two tracks
// costs a row, and two people in one could hide somebody.
import { qualityGroupOf, type Condition, type QualityGroup } from '../faces/condition.ts';
import { scoreOf } from '../faces/embeddings.ts';
import type { Detection } from '../faces/faces.ts';
import { centreOf, distance, longSide, type Box } from '../faces/geometry.ts';

export const FRAMES_A_SECOND = 3;
export const COMBINED_FRAMES = 5;

/** A track ends when its face has been missing from so many samples, or for so long. */
export const LOST = { samples: 4, seconds: 5 };
/** How far a face may move between samples, in its own size, and by what factor it may grow or shrink. */
const STEP = { sides: 3, growth: 2 };
/** The score that a face needs with a track's last one, and with its best, so that a track cannot drift. */
export const ALIKE = { last: 0.5, best: 0.35 };

/** Where a face was found in one frame, in whole pixels. */
export type FrameBox = [frame: number, ...Box];

export interface Sighting extends Detection {
  seconds: number;
  frame: number;
  embedding: Float32Array;
  condition: Condition;
}

export interface Track<Seen extends Sighting> {
  firstSeen: number;
  firstFrame: number;
  sightings: number;
  last: Seen;
  missed: number;
  /** The best sightings so far, in order. */
  best: Seen[];
  path: FrameBox[];
}

const WORTH: Record<QualityGroup, number> = { clear: 1, sunglasses: 0.5, mask: 0.4, poor: 0.1, unsuitable: 0.001 };
/** An aligned crop has about 35 pixels between the eyes, so more than this adds nothing. */
const AMPLE_EYE_DISTANCE = 50;

export function qualityOf({ confidence, condition }: Pick<Sighting, 'confidence' | 'condition'>): number {
  const { eyeDistance, sharpness, turn } = condition;
  const detail = Math.min(eyeDistance, AMPLE_EYE_DISTANCE) * sharpness;
  return WORTH[qualityGroupOf(condition)] * confidence * detail * Math.cos((turn * Math.PI) / 180);
}

/** Whether a face can have moved from one box to the other in so many samples. */
export function isWithinReach(from: Box, to: Box, samples: number): boolean {
  const sides = [longSide(from), longSide(to)];
  return (
    distance(centreOf(from), centreOf(to)) <= STEP.sides * samples * Math.max(...sides) &&
    Math.max(...sides) <= STEP.growth * Math.min(...sides)
  );
}

function affinity({ last, best, missed }: Track<Sighting>, face: Sighting): number {
  return isWithinReach(last.box, face.box, 1 + missed) && scoreOf(best[0]!.embedding, face.embedding) >= ALIKE.best
    ? scoreOf(last.embedding, face.embedding)
    : -1;
}

function frameBoxOf({ frame, box: [x, y, width, height] }: Sighting): FrameBox {
  return [frame, Math.round(x), Math.round(y), Math.round(width), Math.round(height)];
}

/** The next best sightings that are in the same condition as the best, and closely like it. */
export function toCombine<Seen extends Sighting>({ best }: Track<Seen>): Seen[] {
  const [first, ...others] = best;
  return others.filter(
    ({ condition, embedding }) =>
      qualityGroupOf(condition) === qualityGroupOf(first!.condition) &&
      scoreOf(first!.embedding, embedding) >= ALIKE.last,
  );
}

export class Tracker<Seen extends Sighting> {
  readonly #framesASample: number;
  #open: Track<Seen>[] = [];

  /** @param framesASample if it is given every frame, how many of them pass between two samples of an import */
  constructor(framesASample = 1) {
    this.#framesASample = framesASample;
  }

  get idle(): boolean {
    return this.#open.length === 0;
  }

  /** Takes the faces of the next sample, and gives the tracks that have ended. */
  step(seconds: number, faces: Seen[]): Track<Seen>[] {
    const isLost = ({ missed, last }: Track<Seen>): boolean =>
      missed >= LOST.samples || seconds - last.seconds > LOST.seconds;
    const ended = this.#open.filter(isLost);
    this.#open = this.#open.filter((track) => !isLost(track));

    const links = this.#open
      .flatMap((track) => faces.map((face) => ({ track, face, score: affinity(track, face) })))
      .filter(({ score }) => score >= ALIKE.last)
      .toSorted((p, q) => q.score - p.score);
    const unclaimed = new Set(faces);
    const waiting = new Set(this.#open);
    for (const { track, face } of links) {
      if (!waiting.has(track) || !unclaimed.delete(face)) continue;
      waiting.delete(track);
      const best = [...track.best, face].toSorted((p, q) => qualityOf(q) - qualityOf(p)).slice(0, COMBINED_FRAMES);
      Object.assign(track, { last: face, missed: 0, sightings: track.sightings + 1, best });
      track.path.push(frameBoxOf(face));
    }
    for (const track of waiting) track.missed += 1 / this.#framesASample;
    for (const face of unclaimed)
      this.#open.push({
        firstSeen: seconds,
        firstFrame: face.frame,
        sightings: 1,
        last: face,
        missed: 0,
        best: [face],
        path: [frameBoxOf(face)],
      });
    return ended;
  }

  endAll(): Track<Seen>[] {
    return this.#open.splice(0);
  }
}
