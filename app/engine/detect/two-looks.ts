// Finds faces of every size with a network that knows only some sizes. A survey at several scales proposes faces.
// A second look at each, upright and at the size that the network knows best, confirms it and places its landmarks.
import { best as bestBy, type Detection } from '../../domain/faces.ts';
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
} from '../../domain/geometry.ts';
import type { Preprocessing } from '../../domain/models.ts';
import type { Pyramid } from '../../imaging/pyramid.ts';
import { alignment } from '../align.ts';
import { imageTensor, type Tensor } from '../tensor.ts';
import { suppress, transformDetection, type Detector } from './detector.ts';
import { LARGEST_STRIDE, type Pass } from './yunet.ts';

/** The confidence that each look asks for. */
const PROPOSE = 0.3;
const CONFIRM = 0.5;
const STAND_ALONE = 0.6;

/** Enlarging a real small face makes it sure, even masked; enlarging a speck does not. */
const SMALL = { side: 44, confirm: 0.75 };

/** Below `sure`, a face is also tried turned. A turn must reach `turned`, and beat the face as it was by `margin`. */
const TURNING = { sure: 0.91, turned: 0.88, margin: 0.01 };

/** Overlaps above which two boxes are one face, agree on it, or are a face and a part of it. */
const SAME_FACE = 0.3;
const SAME_ANSWER = 0.5;
const PART_OF_FACE = 0.8;

/** On a face larger than this the network boxes mere parts, so it is left to the next level, where it is a quarter of that. */
const LARGEST_FACE = 160;

/** Tiles bound the memory that a large image takes. */
const TILE = 1024;
const OVERLAP = 128;

const VIEW_SIDE = 128;
const FACE_SIDE = 80;
/** The whole image is also seen this small, for a face that fills it. */
const OVERVIEW_SIDE = 54;
/** Around a tight crop. A dark mask would merge with black. */
const GREY = 128;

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

function isConfirmed({ box, confidence }: Detection): boolean {
  return confidence >= (isSmall(box) ? SMALL.confirm : CONFIRM);
}

/** A heavily covered face can be clearer at the survey's size than on the second look. */
function standsAlone({ box, confidence }: Detection): boolean {
  return confidence >= STAND_ALONE && !isSmall(box);
}

/** An eye or a mouth can pass for a doubtful face. A sure one is somebody behind, in a corner of the other's box. */
function isPartOfAnother({ box, confidence }: Detection, faces: Detection[]): boolean {
  const covers = (other: Detection): boolean =>
    other.confidence > confidence && containment(box, other.box) > PART_OF_FACE;
  return confidence < TURNING.turned && faces.some(covers);
}

export function twoLooks(pass: Pass, preprocessing: Preprocessing): Detector {
  /** Looks at `box` in the middle of a small view, with room around it even where the image ends. */
  async function lookAt(image: Pyramid, box: Box, side: number, radians = 0): Promise<Detection[]> {
    const view = placing(centreOf(box), [VIEW_SIDE / 2, VIEW_SIDE / 2], side / longSide(box), radians);
    const pixels = image.warp(view, { width: VIEW_SIDE, height: VIEW_SIDE }, GREY);
    return look(imageTensor(pixels, preprocessing), invert(view));
  }

  async function look(input: Tensor, toImage: Similarity): Promise<Detection[]> {
    return (await pass(input, PROPOSE)).map((detection) => transformDetection(toImage, detection));
  }

  async function survey(image: Pyramid): Promise<Detection[]> {
    const looks = [await lookAt(image, frameOf(image), OVERVIEW_SIDE)];
    for (let level = 0; longSide(frameOf(image)) / 2 ** level > OVERVIEW_SIDE; level += 2) {
      const pixels = image.level(level);
      for (const tile of tiles(pixels.width, pixels.height)) {
        const toImage = placing([-tile[0], -tile[1]], [0, 0], 2 ** level);
        const proposals = await look(imageTensor(pixels, preprocessing, tile), toImage);
        looks.push(proposals.filter(({ box }) => longSide(box) <= LARGEST_FACE * 2 ** level));
      }
    }
    return suppress(looks.flat(), intersectionOverUnion, SAME_FACE);
  }

  /** The face at a proposal, seen upright by its landmarks and then turned by so many quarters. */
  async function lookAgain(image: Pyramid, proposal: Detection, quarters = 0): Promise<Detection | undefined> {
    const { a, b } = alignment(proposal.landmarks);
    const answers = await lookAt(image, proposal.box, FACE_SIDE, Math.atan2(b, a) + (quarters * Math.PI) / 2);
    const best = mostConfident(answers.filter(({ box }) => intersectionOverUnion(box, proposal.box) > SAME_FACE));
    return best && consensus(answers, best);
  }

  /** The network also fires on a face that lies sideways or upside down, less surely and with useless landmarks. */
  async function confirm(image: Pyramid, proposal: Detection): Promise<Detection | undefined> {
    const face = await lookAgain(image, proposal);
    if (!face || face.confidence >= TURNING.sure) return face;
    const turns = await Promise.all([1, 2, 3].map((quarters) => lookAgain(image, face, quarters)));
    const likeliest = mostConfident([face, ...turns.filter((turn) => turn !== undefined)])!;
    const turned = await lookAgain(image, likeliest);
    return turned && turned.confidence >= Math.max(TURNING.turned, face.confidence + TURNING.margin) ? turned : face;
  }

  return async (image) => {
    const faces: Detection[] = [];
    for (const proposal of await survey(image)) {
      const face = await confirm(image, proposal);
      if (face && isConfirmed(face)) faces.push(face);
      else if (standsAlone(proposal)) faces.push(proposal);
    }
    return suppress(faces, intersectionOverUnion, SAME_FACE).filter((face) => !isPartOfAnother(face, faces));
  };
}
