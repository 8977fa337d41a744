// Drawn stand-ins for photos. A "face" is a red square on grey, and its pattern of green says whose it is.
import sharp from 'sharp';
import { noise } from './random.ts';

export const FACE = 64;

/** @param take varies the pixels a little, as another photo of the same scene would */
export function drawPixels(faces, { width = 192, height = 160, take = 0 } = {}) {
  const data = new Uint8Array(width * height * 3).fill(90 + (take % 100));
  for (const { person, x = 64, y = 48, side = FACE } of faces) {
    const pattern = noise(`person ${person}`, 16);
    const change = noise(`take ${take}`, 16);
    for (let row = 0; row < side; row++) {
      for (let column = 0; column < side; column++) {
        const block = Math.floor((4 * row) / side) * 4 + Math.floor((4 * column) / side);
        data.set([255, 128 + 110 * pattern[block] + 12 * change[block], 0], 3 * ((y + row) * width + x + column));
      }
    }
  }
  return { width, height, data };
}

export function draw(faces, options?) {
  const { width, height, data } = drawPixels(faces, options);
  return sharp(data, { raw: { width, height, channels: 3 } });
}

export function photoOf(person, take = 0) {
  return draw([{ person }], { take }).png().toBuffer();
}

/** Two people: the second is the larger and the more central. */
export function photoOfTwo(first, second) {
  return draw(
    [
      { person: first, x: 16, side: 48 },
      { person: second, x: 240 },
    ],
    { width: 512 },
  )
    .png()
    .toBuffer();
}

/** A folder `people` with a numbered subfolder of photos for each. */
export async function putPeople(site, people, photosOf: any = () => 3) {
  for (let person = 0; person < people; person++)
    for (let take = 1; take <= photosOf(person); take++)
      site.put(`people/${person}/${take}.png`, await photoOf(person, take));
}
