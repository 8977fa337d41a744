// Videos whose frames carry their own number, as a row of black and white blocks along the top.
import { drawPixels } from './drawn.ts';
import { converted, RATE } from './media.ts';

const BITS = 10;
const [WIDTH, HEIGHT, BLOCK] = [320, 160, 32];

/** @param facesIn gives the faces in view in each frame */
export function numberedFilm(frames, facesIn, options = '-pix_fmt yuv420p -crf 12 -g 12', rate = RATE) {
  const all = Array.from({ length: frames }, (_, frame) => {
    const { data } = drawPixels(facesIn(frame), { width: WIDTH });
    for (let y = 0; y < BLOCK; y++)
      for (let bit = 0; bit < BITS; bit++) {
        const start = 3 * (y * WIDTH + bit * BLOCK);
        data.fill((frame >> bit) & 1 ? 200 : 30, start, start + 3 * BLOCK);
      }
    return data;
  });
  return converted(
    Buffer.concat(all),
    options,
    'film.mp4',
    `-f rawvideo -pix_fmt rgb24 -s ${WIDTH}x${HEIGHT} -r ${rate}`,
  );
}

/** The number that a picture of any size carries. */
export function numberIn({ data, width, height }, channels = 3) {
  const row = Math.round((height * BLOCK) / 2 / HEIGHT);
  const isSet = (bit) => data[channels * (row * width + Math.round(((bit + 0.5) * width) / BITS)) + 1] > 115;
  return Array.from({ length: BITS }, (_, bit) => Number(isSet(bit)) << bit).reduce((sum, each) => sum + each);
}
