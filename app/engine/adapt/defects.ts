// What recorders and copies do to a picture, at strengths that still leave a face to be read.
import type { Random } from '../../domain/shared/random.ts';
import { compressed } from '../../imaging/encode.ts';
import type { Pixels } from '../../imaging/pixels.ts';

/** Each value from its own column, row and channel. */
function redrawn(image: Pixels, valueAt: (x: number, y: number, channel: number) => number): Pixels {
  const data = new Uint8ClampedArray(image.data.length);
  for (let y = 0, at = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++)
      for (let channel = 0; channel < 3; channel++) data[at++] = valueAt(x, y, channel);
  }
  return { ...image, data: new Uint8Array(data.buffer) };
}

function read({ data, width }: Pixels, x: number, y: number, channel: number): number {
  return data[3 * (y * width + Math.max(0, Math.min(width - 1, x))) + channel]!;
}

/** The two fields of an interlaced frame, between which the head has moved. */
function combed(image: Pixels, { between }: Random): Pixels {
  const lineHeight = between(1, 2.5);
  const shift = Math.round(between(1, 4));
  return redrawn(image, (x, y, channel) =>
    read(image, x + (Math.floor(y / lineHeight) % 2 ? shift : -shift), y, channel),
  );
}

/** A monitor that was filmed. */
function striped(image: Pixels, { between }: Random): Pixels {
  const angle = between(0, Math.PI);
  const frequency = (2 * Math.PI) / between(3, 14);
  const depth = between(0.08, 0.3);
  const wave = (x: number, y: number): number => Math.sin(frequency * (x * Math.cos(angle) + y * Math.sin(angle)));
  return redrawn(image, (x, y, channel) => read(image, x, y, channel) * (1 + depth * wave(x, y)));
}

/** A small picture that was enlarged with no smoothing. */
function blocky(image: Pixels, { pick }: Random): Pixels {
  const side = pick([2, 3, 4]);
  const middle = (at: number): number => Math.min(image.height - 1, at - (at % side) + (side >> 1));
  return redrawn(image, (x, y, channel) => read(image, middle(x), middle(y), channel));
}

function harshJpeg(image: Pixels, { between }: Random): Promise<Pixels> {
  return compressed(image, Math.round(between(6, 25)));
}

export async function withDefect(image: Pixels, random: Random): Promise<Pixels> {
  return random.pick([combed, striped, blocky, harshJpeg])(image, random);
}
