import type { Person } from '../../domain/statistics/trials.ts';
import type { Context, Progress } from '../context.ts';
import { counter, type Watcher } from '../jobs/define.ts';
import { findFaces, type Located } from '../models/embed-files.ts';
import type { Example } from './distillation.ts';

/** More would let the few people with hundreds of photos outweigh the rest. */
export const MOST_PHOTOS_A_PERSON = 20;
/** One of these is held out. */
export const FOLDS = 5;

export function capped(person: Person): Person {
  return { ...person, images: person.images.slice(0, MOST_PHOTOS_A_PERSON) };
}

/** The people with at least `fewest` images in which a face is found, less their other images. */
export async function withFaces(
  context: Context,
  people: Person[],
  located: Located,
  fewest: number,
  onProgress?: Progress,
): Promise<Person[]> {
  const jobs = people.flatMap(({ images }) => images.filter((file) => !located.has(file)).map((file) => ({ file })));
  await findFaces(context, await context.models.detector(), jobs, { pick: 'central', located }, onProgress);
  return people
    .map(({ name, images }) => ({ name, images: images.filter((file) => located.get(file)?.face) }))
    .filter(({ images }) => images.length >= fewest);
}

/** Each person's faces. */
export async function examplesOf(
  context: Context,
  people: Person[],
  located: Located,
  watcher?: Watcher,
): Promise<Example[][]> {
  return (await withFaces(context, people, located, 1, watcher && counter(watcher, 'Finding faces'))).map(
    ({ images }) => images.map((file) => ({ file, face: located.get(file)!.face! })),
  );
}
