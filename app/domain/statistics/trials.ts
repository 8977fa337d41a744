// What a protocol asks to have scored.
import type { Role } from '../faces/faces.ts';

export interface Photo {
  file: string;
  person: string;
}

export interface Trial extends Record<Role, Photo[]> {
  /** With a fold for each position, ID photo n is scored against spot n only. Without, each against each. */
  folds?: number[];
  /** The images are aligned crops already. */
  aligned?: boolean;
}

export interface Person {
  name: string;
  images: string[];
}

/** Each person's first image is the ID photo, and the next five are spots. */
export function idSpotTrial(people: readonly Person[]): Trial {
  const photos = (from: number, to: number): Photo[] =>
    people.flatMap(({ name, images }) => images.slice(from, to).map((file) => ({ file, person: name })));
  return { id: photos(0, 1), spot: photos(1, 6) };
}

export function filesOf({ id, spot }: Trial): Record<Role, string[]> {
  return { id: id.map(({ file }) => file), spot: spot.map(({ file }) => file) };
}
