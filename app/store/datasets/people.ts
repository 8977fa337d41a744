import { hash } from 'node:crypto';
import { basename, dirname, resolve } from 'node:path';
import { listFiles } from '../sources.ts';

export interface Person {
  name: string;
  half: 'training' | 'test';
  images: string[];
}

/** A folder with one subfolder a person. The first byte of the SHA-256 of a name puts its person in one half for good. */
export async function readPeople(folder: string): Promise<Person[]> {
  const images = (await listFiles([folder])).filter(
    (file) => dirname(dirname(file)) === resolve(folder) && /^[^.].*\.(jpe?g|png|webp|tiff?)$/i.test(basename(file)),
  );
  return [...Map.groupBy(images, (file) => basename(dirname(file)))].map(([name, files]) => ({
    name,
    half: hash('sha256', name, 'buffer')[0]! % 2 === 1 ? 'test' : 'training',
    images: files,
  }));
}
