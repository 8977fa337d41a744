// Stills and videos of the London set's people, who each have a neutral and a smiling photo.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { DATA } from './real.ts';

export function londonPhoto(person, pose: 'neutral' | 'smiling' = 'neutral') {
  const folder = join(DATA, 'london', `${pose}_front`);
  return join(folder, readdirSync(folder).toSorted()[person]);
}

/** Their smiling photos side by side, 640×320, as a JPEG. Another `take` is another file. */
export async function stillOf(people, { take = 0, takenAt = '' } = {}) {
  const side = 200 - 8 * take;
  const photos = await Promise.all(
    people.map((person) => sharp(londonPhoto(person, 'smiling')).resize(side, side).toBuffer()),
  );
  const still = sharp({ create: { width: 640, height: 320, channels: 3, background: '#777' } }).composite(
    photos.map((input, i) => ({ input, left: 10 + 210 * i, top: 40 + take })),
  );
  return (takenAt ? still.withExif({ IFD2: { DateTimeOriginal: takenAt } }) : still).jpeg({ quality: 90 }).toBuffer();
}
