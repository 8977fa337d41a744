// The people in a case's footage. None has a name, and nothing says who was with whom.
import type { CaseFace } from '../cases/records.ts';
import type { Stamp } from '../shared/records.ts';
import { count, sentences } from '../shared/wording.ts';

/** Grouping takes time by the square of this. */
export const MOST_GROUPED = 500_000;

export interface Grouping extends Stamp {
  model: string;
}

export interface PeopleSummary extends Grouping {
  people: number;
  faces: number;
  /** Of the people, those who are one face that is too poor to compare. */
  unsuitable: number;
  /** The case's spots that are not grouped yet. */
  ungrouped: number;
}

export interface Person {
  id: number;
  sightings: number;
  /** A file with no exhibit reference counts as an exhibit of its own. */
  exhibits: number;
  /** Somebody has split or joined them. */
  byHand: boolean;
  unsuitable: boolean;
}

export interface PersonCard extends Person {
  /** Their best first. */
  faces: CaseFace[];
  /** The first few exhibits' references, or their files' names. */
  exhibitNames: string[];
  /** When they were first and last seen, as far as times are known. */
  times: [string, string] | null;
}

export const GROUPING_CAUTION =
  'A card is the model’s guess. One person can have several cards, above all behind a mask, and a card can mix people who look alike.';

export function peopleText({ people, faces, unsuitable }: PeopleSummary): string {
  const poor =
    unsuitable > 0 &&
    `${count(unsuitable, 'more face is', 'more faces are')} too poor to compare, and ${unsuitable > 1 ? 'each has' : 'has'} a card of its own.`;
  return sentences(`${count(faces - unsuitable, 'face')} on ${count(people - unsuitable, 'card')}.`, poor);
}

export function personText({ sightings, exhibits }: Person): string {
  return `${count(sightings, 'sighting')} in ${count(exhibits, 'exhibit')}`;
}

export function seenText({ times }: Pick<PersonCard, 'times'>): string {
  if (!times) return 'Time not known';
  const [first, last] = times;
  const day = first.slice(0, '2030-01-31 '.length);
  return first === last ? first : `${first} to ${last.replace(day, '')}`;
}
