// Which photos a training sees, and when. All of it follows from the seed and the step, so a resumed run sees the same.
import { seeded } from '../shared/random.ts';
import type { Person } from './trials.ts';

export function shuffled<T>(items: readonly T[], ...seed: (string | number)[]): T[] {
  const { next } = seeded(...seed);
  return items
    .map((item) => ({ item, key: next() }))
    .toSorted((p, q) => p.key - q.key)
    .map(({ item }) => item);
}

/** Deals whole people into folds, so that nobody is on both sides of a split. */
export function splitPeople(
  people: readonly Person[],
  folds: number,
  fold: number,
  seed: string,
): Record<'training' | 'held', Person[]> {
  const dealt = shuffled(people, seed, 'folds');
  return { training: dealt.filter((_, i) => i % folds !== fold), held: dealt.filter((_, i) => i % folds === fold) };
}

export interface Sample {
  /** The person's position among those trained on. */
  label: number;
  spot: string;
  /** Another photo of that person, or the same one if they have no other. */
  id: string;
}

/** Each epoch shows every photo once as a spot, but for the few that do not fill a batch. */
export function batches(people: readonly Person[], size: number, seed: string): (step: number) => Sample[] {
  const photos = people.flatMap(({ images }, label) => images.map((spot) => ({ label, spot })));
  const stepsAnEpoch = Math.floor(photos.length / size);
  let current = { epoch: -1, order: photos };
  return (step) => {
    const epoch = Math.floor(step / stepsAnEpoch);
    const start = (step % stepsAnEpoch) * size;
    if (current.epoch !== epoch) current = { epoch, order: shuffled(photos, seed, 'epoch', epoch) };
    const { pick } = seeded(seed, 'pairs', step);
    return current.order.slice(start, start + size).map(({ label, spot }) => ({
      label,
      spot,
      id: pick(people[label]!.images.filter((file) => file !== spot)) ?? spot,
    }));
  };
}
