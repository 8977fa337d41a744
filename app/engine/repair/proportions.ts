// Many recorders keep half of a frame's lines or columns, and do not say so. The box that a detector draws shows it.
import { best, type Detection } from '../../domain/faces/faces.ts';
import type { Point, Size } from '../../domain/faces/geometry.ts';
import { tiltOf } from '../../domain/faces/repairs.ts';

/** A box's width over its height: what faces have, and what is odd enough to doubt a frame of any size. */
const ASPECT = { usual: 0.75, narrowest: 0.66, widest: 0.84, tooNarrow: 0.58, tooWide: 0.95 };
/** Half of the lines of a 4:3 picture, and of a 16:9 picture that was stored as one. */
const FACTORS = [2, 1.4];
/** In degrees. A tilted face has a box of other proportions. */
const LARGEST_TILT = 30;

/** One field of PAL or NTSC. */
const FIELD = { heights: [240, 288], leastWidth: 640 };
/** Sizes that recorders also store at half their width. */
// prettier-ignore
const WHOLE_SIZES = ['704×480', '704×576', '720×480', '720×576', '1280×720', '1888×1080', '1920×1080', '2560×1440', '2560×1944', '2592×1944', '3840×2160'];

/** What a stretched face's confidence must reach and gain, unless its frame has a recorder's size. */
const PROOF = { confidence: 0.9, gain: 0.02 };

function aspectOf({ box }: Detection): number {
  return box[2] / box[3];
}

function lacksLines({ width, height }: Size): boolean {
  return FIELD.heights.includes(height) && width >= FIELD.leastWidth;
}

function lacksColumns({ width, height }: Size): boolean {
  return WHOLE_SIZES.includes(`${2 * width}×${height}`);
}

function isHalved(frame: Size): boolean {
  return lacksLines(frame) || lacksColumns(frame);
}

/** How far a box is from a face's usual proportions. */
function oddnessOf(face: Detection): number {
  return Math.abs(Math.log(aspectOf(face) / ASPECT.usual));
}

function isCutOff({ box: [left, top, across, down] }: Detection, { width, height }: Size): boolean {
  return left <= 0 || top <= 0 || left + across >= width || top + down >= height;
}

/** The stretches that are worth trying on a face. */
export function stretchesFor(face: Detection, frame: Size): Point[] {
  if (Math.abs(tiltOf(face)) > LARGEST_TILT || (!isHalved(frame) && isCutOff(face, frame))) return [];
  const aspect = aspectOf(face);
  if (aspect > (lacksLines(frame) ? ASPECT.widest : ASPECT.tooWide)) return FACTORS.map((each) => [1, each]);
  if (aspect < (lacksColumns(frame) ? ASPECT.narrowest : ASPECT.tooNarrow)) return FACTORS.map((each) => [each, 1]);
  return [];
}

/**
 * The try that gives a face its truest proportions, if any is truer than it was.
 * @param tries each with the face as it is found `there`, in the stretched pixels
 */
export function truest<Try extends { there: Detection }>(tries: Try[], face: Detection, frame: Size): Try | undefined {
  const needed = isHalved(frame)
    ? face.confidence - PROOF.gain
    : Math.max(PROOF.confidence, face.confidence + PROOF.gain);
  const truer = tries.filter(({ there }) => there.confidence >= needed && oddnessOf(there) < oddnessOf(face));
  return best(truer, ({ there }) => -oddnessOf(there));
}
