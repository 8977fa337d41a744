import { scaleOf, type Similarity, type Size } from '../domain/faces/geometry.ts';
import { halve, release, warp, type Pixels } from './pixels.ts';

/** Bilinear sampling starts to skip pixels, and so to alias, when it shrinks by more than this. */
const SAFE_REDUCTION = 1.5;

/** An image with its halves, quarters and so on, each made when first needed. */
export class Pyramid implements Size {
  readonly width: number;
  readonly height: number;
  readonly #levels: Pixels[];

  constructor(image: Pixels) {
    this.width = image.width;
    this.height = image.height;
    this.#levels = [image];
  }

  /** The image reduced by 2 to the power of `level`. */
  level(level: number): Pixels {
    return (this.#levels[level] ??= halve(this.level(level - 1)));
  }

  /** Gives back the memory of the image and its levels now. Left to the collector, a few large images force a full collection. */
  [Symbol.dispose](): void {
    for (const { data } of this.#levels) release(data);
  }

  /** Draws the image through `transform`, from the level that suits its scale. */
  warp(transform: Similarity, size: Size, outside = 0, draw = warp): Pixels {
    const wanted = Math.ceil(-Math.log2(scaleOf(transform) * SAFE_REDUCTION));
    const level = Math.min(Math.max(wanted, 0), Math.ceil(Math.log2(Math.max(this.width, this.height))));
    const factor = 2 ** level;
    return draw(this.level(level), { ...transform, a: transform.a * factor, b: transform.b * factor }, size, outside);
  }
}
