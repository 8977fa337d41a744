// Many ID documents repeat their portrait, smaller and fainter. That copy is never the face to search with.
import { dot, scoreOf, unit } from '../domain/faces/embeddings.ts';
import { longSide, type Box } from '../domain/faces/geometry.ts';
import type { Pixels } from '../imaging/pixels.ts';

/** A ghost is at most this share of the portrait's size. Both the model and the pixels must take it for the same photo. */
const GHOST = { side: 0.9, score: 0.6, correlation: 0.4 };
/** The part of an aligned crop that holds the face and no background. */
const INNER = { left: 32, top: 40, side: 48 };

interface Portrait {
  box: Box;
  embedding: Float32Array;
  crop: Pixels;
}

function tonesOf({ width, data }: Pixels): Float32Array {
  const { left, top, side } = INNER;
  const green = Float32Array.from(
    { length: side ** 2 },
    (_, i) => data[3 * ((top + Math.floor(i / side)) * width + left + (i % side)) + 1]!,
  );
  const mean = green.reduce((sum, tone) => sum + tone) / green.length;
  return unit(green.map((tone) => tone - mean));
}

export function isGhost(face: Portrait, onItsPage: readonly Portrait[]): boolean {
  return onItsPage.some(
    ({ box, embedding, crop }) =>
      longSide(face.box) <= GHOST.side * longSide(box) &&
      scoreOf(face.embedding, embedding) >= GHOST.score &&
      dot(tonesOf(face.crop), tonesOf(crop)) >= GHOST.correlation,
  );
}
