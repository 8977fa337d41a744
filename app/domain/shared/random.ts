import seedrandom from 'seedrandom';

export interface Random {
  /** From 0 up to 1. */
  next: () => number;
  between: (low: number, high: number) => number;
  pick: <T>(items: readonly T[]) => T;
  chance: (probability: number) => boolean;
}

/** The same parts give the same sequence on every machine. */
export function seeded(...parts: (string | number)[]): Random {
  const next = seedrandom.alea(parts.join('/'));
  return {
    next,
    between: (low, high) => low + (high - low) * next(),
    pick: (items) => items[Math.floor(next() * items.length)]!,
    chance: (probability) => next() < probability,
  };
}
