// Coordinates are continuous: pixel (0, 0) covers the square from (0, 0) to (1, 1).
export type Point = readonly [x: number, y: number];
export type Box = readonly [x: number, y: number, width: number, height: number];

export interface Size {
  width: number;
  height: number;
}

/** Rotation, uniform scale and shift: (x, y) goes to (a·x − b·y + tx, b·x + a·y + ty). */
export interface Similarity {
  a: number;
  b: number;
  tx: number;
  ty: number;
}

export function transformPoint({ a, b, tx, ty }: Similarity, [x, y]: Point): Point {
  return [a * x - b * y + tx, b * x + a * y + ty];
}

export function scaleOf({ a, b }: Similarity): number {
  return Math.hypot(a, b);
}

/** The similarity with the given scale and rotation that takes `from` to `to`. */
export function placing(from: Point, to: Point, scale: number, radians = 0): Similarity {
  const linear = { a: scale * Math.cos(radians), b: scale * Math.sin(radians), tx: 0, ty: 0 };
  const [x, y] = transformPoint(linear, from);
  return { ...linear, tx: to[0] - x, ty: to[1] - y };
}

export function invert(transform: Similarity): Similarity {
  const { a, b, tx, ty } = transform;
  return placing([tx, ty], [0, 0], 1 / scaleOf(transform), -Math.atan2(b, a));
}

function centroid(points: readonly Point[]): Point {
  const sum = points.reduce(([x, y], point) => [x + point[0], y + point[1]]);
  return [sum[0] / points.length, sum[1] / points.length];
}

/** The similarity that takes `from` closest to `to`, by least squares. It never mirrors. */
export function fitSimilarity(from: readonly Point[], to: readonly Point[]): Similarity {
  const source = centroid(from);
  const target = centroid(to);
  let along = 0;
  let across = 0;
  let norm = 0;
  from.forEach((point, i) => {
    const x = point[0] - source[0];
    const y = point[1] - source[1];
    const u = to[i]![0] - target[0];
    const v = to[i]![1] - target[1];
    along += x * u + y * v;
    across += x * v - y * u;
    norm += x * x + y * y;
  });
  return placing(source, target, Math.hypot(along, across) / norm, Math.atan2(across, along));
}

export function distance(p: Point, q: Point): number {
  return Math.hypot(p[0] - q[0], p[1] - q[1]);
}

export function centreOf([x, y, width, height]: Box): Point {
  return [x + width / 2, y + height / 2];
}

export function boxAround([x, y]: Point, width: number, height: number): Box {
  return [x - width / 2, y - height / 2, width, height];
}

export function wholePixels([x, y, width, height]: Box): Box {
  return [Math.round(x), Math.round(y), Math.round(width), Math.round(height)];
}

export function longSide([, , width, height]: Box): number {
  return Math.max(width, height);
}

export function area([, , width, height]: Box): number {
  return width * height;
}

export function frameOf({ width, height }: Size): Box {
  return [0, 0, width, height];
}

export function intersection(p: Box, q: Box): Box {
  const x = Math.max(p[0], q[0]);
  const y = Math.max(p[1], q[1]);
  const right = Math.min(p[0] + p[2], q[0] + q[2]);
  const bottom = Math.min(p[1] + p[3], q[1] + q[3]);
  return [x, y, Math.max(0, right - x), Math.max(0, bottom - y)];
}

export function intersectionOverUnion(p: Box, q: Box): number {
  const shared = area(intersection(p, q));
  return shared / (area(p) + area(q) - shared);
}

/** The share of the smaller box that the other one covers. */
export function containment(p: Box, q: Box): number {
  return area(intersection(p, q)) / Math.min(area(p), area(q));
}
