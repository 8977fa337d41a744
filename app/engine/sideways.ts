// A detector proposes most faces that are upside down, but misses many that lie on their side. So an image that shows no
// sure upright face, or shows a turned one, is searched once more, turned.
import { best, quartersToUpright, type Detection } from '../domain/faces/faces.ts';
import {
  centreOf,
  frameOf,
  intersectionOverUnion,
  invert,
  placing,
  transformPoint,
  type Box,
  type Similarity,
  type Size,
} from '../domain/faces/geometry.ts';
import type { Pixels } from '../imaging/pixels.ts';
import { Pyramid } from '../imaging/pyramid.ts';
import { SAME_FACE, suppress, type Detector } from './detect/detector.ts';

/** A face of this confidence shows which way up its image is. */
const SURE = 0.85;

/** An image turned clockwise, which is drawn only at the sizes and places that are asked for. */
class Turned extends Pyramid {
  readonly #image: Pyramid;
  readonly turn: Similarity;

  constructor(image: Pyramid, quarters: number) {
    const size = quarters % 2 === 0 ? image : { width: image.height, height: image.width };
    super({ width: size.width, height: size.height, data: new Uint8Array() });
    this.#image = image;
    this.turn = placing(centreOf(frameOf(image)), centreOf(frameOf(size)), 1, (quarters * Math.PI) / 2);
  }

  override level(level: number): Pixels {
    const scale = 2 ** -level;
    const size = { width: Math.ceil(this.width * scale), height: Math.ceil(this.height * scale) };
    return this.warp(placing([0, 0], [0, 0], scale), size);
  }

  override warp(then: Similarity, size: Size, outside?: number): Pixels {
    const { a, b, tx, ty } = this.turn;
    const [x, y] = transformPoint(then, [tx, ty]);
    return this.#image.warp({ a: then.a * a - then.b * b, b: then.a * b + then.b * a, tx: x, ty: y }, size, outside);
  }
}

function turnedBack({ box: [x, y, width, height], landmarks, confidence }: Detection, back: Similarity): Detection {
  const p = transformPoint(back, [x, y]);
  const q = transformPoint(back, [x + width, y + height]);
  const left = Math.min(p[0], q[0]);
  const top = Math.min(p[1], q[1]);
  const box: Box = [
    Math.round(left),
    Math.round(top),
    Math.round(Math.abs(p[0] - q[0])),
    Math.round(Math.abs(p[1] - q[1])),
  ];
  return { box, confidence, landmarks: landmarks.map((point) => transformPoint(back, point)) };
}

function surest(faces: Detection[]): Detection | undefined {
  return best(
    faces.filter(({ confidence }) => confidence >= SURE),
    ({ confidence }) => confidence,
  );
}

export async function detectAnyWayUp(detect: Detector, image: Pyramid): Promise<Detection[]> {
  async function detectTurned(quarters: number): Promise<Detection[]> {
    const turned = new Turned(image, quarters);
    return (await detect(turned)).map((face) => turnedBack(face, invert(turned.turn)));
  }

  const faces = await detect(image);
  const glimpsed = surest(faces) ? undefined : await detectTurned(1);
  // Without a sure face to say that the image is turned, a second try would only double the false ones.
  const guide = surest(glimpsed ?? faces);
  const quarters = guide ? quartersToUpright(guide) : 0;
  if (quarters === 0) return faces;
  const upright = glimpsed && quarters === 1 ? [] : await detectTurned(quarters);
  const all = suppress([...faces, ...(glimpsed ?? []), ...upright], intersectionOverUnion, SAME_FACE);
  return all.toSorted((p, q) => p.box[0] - q.box[0]);
}
