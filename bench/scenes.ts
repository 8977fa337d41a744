// Stills with known faces: photos pasted on a launch with no people in it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import { intersectionOverUnion, type Box, type Point, type Size } from '../app/domain/faces/geometry.ts';
import type { Pasting } from '../app/domain/faces/occlusion.ts';
import { isRejection } from '../app/domain/shared/receipts.ts';
import { percentText } from '../app/domain/statistics/wording.ts';
import { sharp } from '../app/imaging/sharp.ts';
import type { Context } from '../app/services/context.ts';
import { DATA } from './places.ts';

/** Detectors draw their boxes differently, so a loose overlap counts. */
const SAME_FACE = 0.3;

export interface Sighting {
  file: string;
  box: Box;
}

/** How many of the `wanted` faces are among the `found`. */
export function foundText(wanted: Sighting[], found: Sighting[]): string {
  const byFile = Map.groupBy(found, ({ file }) => file);
  const { length } = wanted.filter(({ file, box }) =>
    byFile.get(file)?.some((other) => intersectionOverUnion(box, other.box) > SAME_FACE),
  );
  return `${length} of ${wanted.length}, ${percentText(length / Math.max(1, wanted.length))}`;
}

/** A square photo, and the box of its central face as shares of its side. */
export interface Sitter {
  bytes: Uint8Array;
  box: Box;
}

export interface Placed extends Sitter {
  at: Point;
  /** Of the whole photo, in the scene's pixels. */
  side: number;
  quarterTurns?: number;
}

/** The photos whose central face is found at their own size, where it is about 100 px wide. */
export async function sittersOf({ engine, models }: Context, files: string[], pasting?: Pasting): Promise<Sitter[]> {
  const detector = await models.detector();
  async function sitterOf(file: string): Promise<Sitter[]> {
    const original = readFileSync(file);
    const outcome = await engine.run('findOne', { bytes: original, detector, pick: 'central' });
    if (isRejection(outcome) || !outcome.found.face) return [];
    const covered = pasting && (await engine.run('occlude', { bytes: original, detector, pasting, format: 'png' }));
    const { width: side } = await sharp(original).metadata();
    const [x, y, width, height] = outcome.found.face.box;
    const bytes = covered && !isRejection(covered) ? covered.copy : original;
    return [{ bytes, box: [x / side, y / side, width / side, height / side] }];
  }
  return (await pMap(files, sitterOf, { concurrency: engine.capacity })).flat();
}

function turned([x, y, width, height]: Box, quarters: number): Box {
  return quarters === 0 ? [x, y, width, height] : turned([1 - y - height, x, height, width], quarters - 1);
}

export const GROUND = join(DATA, 'nasa/no-face/expedition_13_launch.jpg');
const grounds = new Map<string, Promise<Buffer>>();

/** @returns the pasted photos' central faces */
export async function writeScene(file: string, { width, height }: Size, photos: Placed[]): Promise<Sighting[]> {
  const size = `${width}×${height}`;
  if (!grounds.has(size)) grounds.set(size, sharp(readFileSync(GROUND)).resize(width, height).toBuffer());
  const layers = photos.map(async ({ bytes, at: [left, top], side, quarterTurns = 0 }) => ({
    input: await sharp(bytes)
      .resize(side)
      .rotate(90 * quarterTurns)
      .toBuffer(),
    left,
    top,
  }));
  await sharp(await grounds.get(size))
    .composite(await Promise.all(layers))
    .jpeg({ quality: 90 })
    .toFile(file);
  return photos.map(({ box, at: [left, top], side, quarterTurns = 0 }) => {
    const [x, y, across, down] = turned(box, quarterTurns);
    return { file, box: [left + x * side, top + y * side, across * side, down * side] };
  });
}
