// What recorders, cameras and copies do to a whole picture.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import type { Sharp } from 'sharp';
import type { Photo } from '../app/domain/statistics/trials.ts';
import { sharp } from '../app/imaging/sharp.ts';
import { scratch } from './places.ts';

export type Defect = (image: Sharp) => Sharp | Promise<Sharp>;
type Read = (x: number, y: number) => number;

/** Each value from its place, and from the picture in the same channel. */
export function redrawn(valueAt: (read: Read, x: number, y: number) => number): Defect {
  return async (image) => {
    const { data, info } = await image.removeAlpha().toColourspace('srgb').raw().toBuffer({ resolveWithObject: true });
    const { width, height } = info;
    const drawn = new Uint8ClampedArray(data.length);
    for (let channel = 0; channel < 3; channel++) {
      const read: Read = (x, y) => data[3 * (Math.min(y, height - 1) * width + Math.min(x, width - 1)) + channel]!;
      for (let y = 0; y < height; y++)
        for (let x = 0; x < width; x++) drawn[3 * (y * width + x) + channel] = valueAt(read, x, y);
    }
    return sharp(drawn, { raw: { width, height, channels: 3 } });
  };
}

export const combed = (shift: number): Defect => redrawn((read, x, y) => read(x + (y % 2) * shift, y));

const blocks = (side: number): Defect =>
  redrawn((read, x, y) => read(x - (x % side) + (side >> 1), y - (y % side) + (side >> 1)));

const edgeAt = (read: Read, x: number, y: number): number =>
  Math.hypot(read(x + 2, y) - read(x, y), read(x, y + 2) - read(x, y));

/** For photos of LFW's size. */
export const DEFECTS: Record<string, Defect> = {
  'Blocks of 5 px': blocks(5),
  'Blocks of 8 px': blocks(8),
  'JPEG at quality 4': async (image) => sharp(await image.jpeg({ quality: 4 }).toBuffer()),
  'Combed by 10 px': combed(10),
  'A filmed monitor': redrawn((read, x, y) => read(x, y) * (1 + 0.25 * Math.sin(0.9 * y + 0.2 * x))),
  'Drawn in pencil': (image) =>
    redrawn((read, x, y) => 255 - 5 * edgeAt(read, x, y))(image.modulate({ saturation: 0 }).blur(1)),
  'Drawn in flat colours': (image) =>
    redrawn((read, x, y) => (edgeAt(read, x, y) > 36 ? 20 : 32 + 64 * Math.floor(read(x, y) / 64)))(image.median(5)),
  'Smeared by 15 px': (image) => image.convolve({ width: 15, height: 3, kernel: Array.from({ length: 45 }, () => 1) }),
};

export function copiesWith(defect: Defect, photos: Photo[], format: 'png' | 'jpeg' = 'png'): Promise<Photo[]> {
  const folder = scratch();
  return pMap(
    photos,
    async ({ file, person }, i) => {
      const copy = join(folder, `${i}.${format}`);
      await writeFile(copy, await (await defect(sharp(file))).toFormat(format).toBuffer());
      return { file: copy, person };
    },
    { concurrency: 4 },
  );
}
