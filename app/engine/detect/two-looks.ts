// Finds faces of every size with a network that knows only some sizes. A survey at several scales proposes faces.
// A second look at each, upright and at the size that the network knows best, confirms it and places its landmarks.
import { best as bestBy, type Detection } from '../../domain/faces/faces.ts';
import {
  area,
  centreOf,
  containment,
  frameOf,
  intersectionOverUnion,
  invert,
  longSide,
  placing,
  type Box,
  type Point,
  type Similarity,
} from '../../domain/faces/geometry.ts';
import { cutOut, mirrored, release, type Pixels } from '../../imaging/pixels.ts';
import type { Pyramid } from '../../imaging/pyramid.ts';
import { alignment } from '../align.ts';
import { GREY, mirrorDetection, SAME_FACE, suppress, transformDetection, type Detector } from './detector.ts';
import { LARGEST_STRIDE, LARGEST_VIEW, type Pass } from './yunet.ts';

/** The confidence that each look asks for. A face of 20 px is 10 px to the survey, which sees it only faintly. */
const FAINT = 0.1;
const PROPOSE = 0.3;
const CONFIRM = 0.5;
const STAND_ALONE = { seconded: 0.6, wholly: 0.8 };

/** Enlarging a real small face makes it sure, even masked; enlarging a speck does not. */
const SMALL = { side: 44, confirm: 0.75 };

/**
 * Below `sure`, a face is also glanced at turned, and below `surelyUpright` at least upside down.
 * The best turn gets a close look if it comes within `slack` of the face
 * as it was. It must then reach `turned`, and beat that face by `margin`.
 */
const TURNING = { sure: 0.91, surelyUpright: 0.93, slack: 0.05, turned: 0.88, margin: 0.01 };

/** Overlaps above which two boxes agree on a face, or are a face and a part of it. */
const SAME_ANSWER = 0.5;
const PART_OF_FACE = 0.8;

/** On a face larger than this the network boxes mere parts, so it is left to the next level, where it is a quarter of that. */
const LARGEST_FACE = 160;

/** Tiles bound the memory that a large image takes. */
const TILE = 1024;
const OVERLAP = 128;

/** The side of a square view, and of the box that lies in its middle. */
interface View {
  side: number;
  box: number;
  inMirror?: boolean;
}

const CLOSE: View = { side: LARGEST_VIEW, box: 80 };
const MIRROR: View = { ...CLOSE, inMirror: true };
const GLANCE: View = { side: 64, box: 44 };
/** The whole image is also seen this small, for a face that fills it, unless the survey is sure of a large face. */
const OVERVIEW: View = { side: 96, box: 54 };
const LARGE = { confidence: 0.85, share: 1 / 4 };
/** Views are placed to whole pixels and to this many radians, so the last digits of a device's survey change nothing. */
const ANGLE_STEP = 1 / 64;

function spans(length: number): [start: number, length: number][] {
  const count = Math.max(1, Math.ceil((length - OVERLAP) / (TILE - OVERLAP)));
  const step = Math.ceil((length - OVERLAP) / count);
  const side = Math.ceil((step + OVERLAP) / LARGEST_STRIDE) * LARGEST_STRIDE;
  return Array.from({ length: count }, (_, i) => [i * step, side]);
}

function tiles(width: number, height: number): Box[] {
  return spans(height).flatMap(([top, rows]) => spans(width).map(([left, columns]): Box => [left, top, columns, rows]));
}

/** Neighbouring cells each report the same face. Their weighted mean is steadier than the best of them. */
function consensus(answers: Detection[], best: Detection): Detection {
  const agreeing = answers.filter(({ box }) => intersectionOverUnion(box, best.box) > SAME_ANSWER);
  const total = agreeing.reduce((sum, { confidence }) => sum + confidence, 0);
  const mean = (read: (detection: Detection) => number): number =>
    agreeing.reduce((sum, each) => sum + each.confidence * read(each), 0) / total;
  const landmarks = best.landmarks.map((_, i): Point => [
    mean((d) => d.landmarks[i]![0]),
    mean((d) => d.landmarks[i]![1]),
  ]);
  return { ...best, landmarks };
}

function mostConfident(detections: Detection[]): Detection | undefined {
  return bestBy(detections, ({ confidence }) => confidence);
}

function isSmall(box: Box): boolean {
  return area(box) < SMALL.side ** 2;
}

/** What was proposed only faintly has more to prove. */
function isConfirmed({ box, confidence }: Detection, proposal: Detection): boolean {
  return confidence >= (isSmall(box) || proposal.confidence < PROPOSE ? SMALL.confirm : CONFIRM);
}

/**
 * A heavily covered face can be clearer at another size than on the close look.
 * @param seconded the close look saw something there too, or the image is cut around it
 */
function standsAlone({ box, confidence }: Detection, seconded: boolean): boolean {
  return confidence >= (seconded && !isSmall(box) ? STAND_ALONE.seconded : STAND_ALONE.wholly);
}

/** An eye or a mouth can pass for a doubtful face. A sure one is somebody behind, in a corner of the other's box. */
function isPartOfAnother({ box, confidence }: Detection, faces: Detection[]): boolean {
  const covers = (other: Detection): boolean =>
    other.confidence > confidence && containment(box, other.box) > PART_OF_FACE;
  return confidence < TURNING.turned && faces.some(covers);
}

/** @param willBeRefined tells the faces whose landmarks are placed again afterwards, and so need no look in a mirror */
export function twoLooks(pass: Pass, willBeRefined: (face: Detection) => boolean): Detector {
  async function look(input: Pixels, toImage: Similarity, floor: number, inMirror = false): Promise<Detection[]> {
    const detections = await pass(inMirror ? mirrored(input) : input, floor);
    release(input.data);
    return detections.map((each) => transformDetection(toImage, inMirror ? mirrorDetection(each, input.width) : each));
  }

  /** Looks at `box` in the middle of a small view, with room around it even where the image ends. */
  function lookAt(image: Pyramid, box: Box, { side, box: shown, inMirror }: View, radians = 0): Promise<Detection[]> {
    const [x, y] = centreOf(box);
    const angle = Math.round(radians / ANGLE_STEP) * ANGLE_STEP;
    const view = placing([Math.round(x), Math.round(y)], [side / 2, side / 2], shown / Math.ceil(longSide(box)), angle);
    return look(image.warp(view, { width: side, height: side }, GREY), invert(view), PROPOSE, inMirror);
  }

  async function survey(image: Pyramid): Promise<Detection[]> {
    const frame: Box = frameOf(image);
    const found: Detection[] = [];
    // An image no larger than a close look costs little at its own size.
    for (
      let level = longSide(frame) > CLOSE.side ? 1 : 0;
      level <= 1 || longSide(frame) / 2 ** level > OVERVIEW.box;
      level += 2
    ) {
      const pixels = image.level(level);
      for (const tile of tiles(pixels.width, pixels.height)) {
        const toImage = placing([-tile[0], -tile[1]], [0, 0], 2 ** level);
        const proposals = await look(cutOut(pixels, tile), toImage, level === 1 ? FAINT : PROPOSE);
        found.push(...proposals.filter(({ box }) => longSide(box) <= LARGEST_FACE * 2 ** level));
      }
    }
    const isLarge = ({ box, confidence }: Detection): boolean =>
      confidence >= LARGE.confidence && longSide(box) >= LARGE.share * longSide(frame);
    if (!found.some(isLarge)) found.push(...(await lookAt(image, frame, OVERVIEW)));
    return suppress(found, intersectionOverUnion, SAME_FACE);
  }

  async function faceAt(image: Pyramid, box: Box, view: View, radians: number): Promise<Detection | undefined> {
    const answers = await lookAt(image, box, view, radians);
    const best = mostConfident(answers.filter((answer) => intersectionOverUnion(answer.box, box) > SAME_FACE));
    return best && consensus(answers, best);
  }

  /** The face at a proposal, seen upright by its landmarks. */
  function lookAgain(image: Pyramid, proposal: Detection, view = CLOSE): Promise<Detection | undefined> {
    const { a, b } = alignment(proposal.landmarks);
    return faceAt(image, proposal.box, view, Math.atan2(b, a));
  }

  /** The network also fires on a face that lies aslant, sideways or upside down, less surely and with useless landmarks. */
  async function confirm(image: Pyramid, proposal: Detection): Promise<Detection | undefined> {
    const face = await lookAgain(image, proposal);
    if (face ? face.confidence >= TURNING.surelyUpright : proposal.confidence < PROPOSE) return face;
    const { box } = face ?? proposal;
    const confidence = face?.confidence ?? 0;
    const tried = confidence >= TURNING.sure ? [4] : [1, 2, 3, 4, 5, 6, 7];
    const turns = await Promise.all(tried.map((eighths) => faceAt(image, box, GLANCE, (eighths * Math.PI) / 4)));
    const likeliest = mostConfident(turns.filter((turn) => turn !== undefined));
    if (!likeliest || likeliest.confidence < confidence - TURNING.slack) return face;
    const turned = await lookAgain(image, likeliest);
    return turned && turned.confidence >= Math.max(TURNING.turned, confidence + TURNING.margin) ? turned : face;
  }

  /** A doubtful face, as a covered one is, has unsteady landmarks. In a mirror the network errs differently. */
  async function steadied(image: Pyramid, face: Detection): Promise<Detection> {
    const reflection = face.confidence < TURNING.sure && !willBeRefined(face) && (await lookAgain(image, face, MIRROR));
    return reflection ? consensus([face, reflection], mostConfident([face, reflection])!) : face;
  }

  async function faceOf(image: Pyramid, proposal: Detection): Promise<Detection | undefined> {
    const face = await confirm(image, proposal);
    if (face && isConfirmed(face, proposal)) return steadied(image, face);
    const seconded = face !== undefined || area(proposal.box) > area(frameOf(image)) / 4;
    if (standsAlone(proposal, seconded)) return proposal;
    if ((!face && proposal.confidence < PROPOSE) || longSide(proposal.box) > CLOSE.box) return undefined;
    // The survey saw it at half its size, and the close look enlarged. This is the image as it is.
    const { box } = face ?? proposal;
    const plain = await faceAt(image, box, { ...CLOSE, box: Math.ceil(longSide(box)) }, 0);
    return plain && standsAlone(plain, seconded) ? plain : undefined;
  }

  return async (image) => {
    const faces: Detection[] = [];
    for (const proposal of await survey(image)) {
      const face = await faceOf(image, proposal);
      if (face) faces.push(face);
    }
    return suppress(faces, intersectionOverUnion, SAME_FACE).filter((face) => !isPartOfAnother(face, faces));
  };
}
