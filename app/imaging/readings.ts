// All that is ever read from a user's image or PDF. decode.ts chooses the thread in which each runs.
import type { Sharp } from 'sharp';
import type { Box } from '../domain/faces/geometry.ts';
import { isRejection } from '../domain/shared/receipts.ts';
import { takenAtIn } from './exif.ts';
import { damageIn, isDamage } from './failures.ts';
import { headerOf, openImage, stillReadable, type Opened, type Unopened } from './open.ts';
import type { Pixels } from './pixels.ts';
import { bytesOf } from './sharp.ts';

const PREVIEW_SIDE = 2560;

export interface Decoded extends Pixels, Pick<Opened, 'pages' | 'drawn' | 'squared'> {
  /** What of the page the pixels may leave out. */
  caveat: string | null;
  takenAt: string | null;
}

async function pixels(bytes: Uint8Array, page: number): Promise<Decoded | Unopened> {
  const opened = await openImage(bytes, page);
  if (isRejection(opened)) return opened;
  const { pages, drawn, squared, exif } = opened;
  let caveat = opened.caveat ?? null;
  const read = async (failOn?: 'warning') => (await opened.image(failOn)).raw({ depth: 'uchar' }).toUint8Array();
  // A damaged image may still show the face that matters, so it is searched, and its receipt says so.
  const { data, info } = await read('warning').catch((error: unknown) => {
    if (!isDamage(error)) throw error;
    caveat = damageIn(error);
    return read();
  });
  const takenAt = takenAtIn(bytes, page, exif);
  return { width: info.width, height: info.height, data, pages, drawn, squared, caveat, takenAt };
}

function megapixels(bytes: Uint8Array, page: number): Promise<number> {
  return headerOf(bytes, page).then(
    ({ width, height }) => (width * height) / 1e6,
    () => 0,
  );
}

async function upright(bytes: Uint8Array): Promise<Sharp> {
  return stillReadable(await openImage(bytes)).image();
}

async function part(bytes: Uint8Array, [left, top, width, height]: Box): Promise<Uint8Array> {
  return bytesOf((await upright(bytes)).extract({ left, top, width, height }).png({ compressionLevel: 1 }));
}

async function preview(bytes: Uint8Array): Promise<Uint8Array> {
  return bytesOf(
    (await upright(bytes))
      .resize(PREVIEW_SIDE, PREVIEW_SIDE, { fit: 'inside', withoutEnlargement: true })
      .jpeg({ quality: 92, chromaSubsampling: '4:4:4' }),
  );
}

const BY_NAME = { pixels, megapixels, part, preview };

export type Reading = keyof typeof BY_NAME;
export type ArgumentsOf<Name extends Reading> = Parameters<(typeof BY_NAME)[Name]>;
export type ResultOf<Name extends Reading> = Awaited<ReturnType<(typeof BY_NAME)[Name]>>;

const READINGS: { [Name in Reading]: (...args: ArgumentsOf<Name>) => Promise<ResultOf<Name>> } = BY_NAME;

export function readHere<Name extends Reading>(name: Name, args: ArgumentsOf<Name>): Promise<ResultOf<Name>> {
  return READINGS[name](...args);
}
