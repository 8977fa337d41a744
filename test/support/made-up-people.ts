// Made-up embeddings of made-up people.
import { KINDS } from '../../app/domain/faces/condition.ts';
import { unit } from '../../app/domain/faces/embeddings.ts';
import { byKey } from '../../app/domain/shared/keyed.ts';
import { noise } from './random.ts';

const shared = noise('shared', 128);

/** Strangers, who with some `kinship` all look somewhat alike. */
export function crowd(name, size, kinship = 0) {
  return Array.from({ length: size }, (_, i) => ({
    person: `${name} ${i}`,
    embedding: unit(noise(`${name} ${i}`, 128).map((value, at) => value + kinship * shared[at])),
  }));
}

/** Two photos of each person. `blur` says how far a spot of each kind strays from its person. */
export function calibrationSet(people, { kinship = 0, blur = {} } = {}): any {
  const strays = { clear: 0.5, mask: 1.8, sunglasses: 1.5, poor: 2, ...blur };
  const photos = (role, kind) =>
    Array.from({ length: 2 * people }, (_, i) => {
      const person = noise(`person ${i >> 1}`, 128);
      const stray = noise(`${role} ${kind} ${i}`, 128);
      const by = role === 'id' && kind === 'clear' ? 0.5 : strays[kind];
      const embedding = unit(person.map((value, at) => value + by * stray[at] + kinship * shared[at]));
      return { person: String(i >> 1), photo: String(i), embedding };
    });
  return byKey(['id', 'spot'], (role) => byKey(KINDS, (kind) => photos(role, kind)));
}
