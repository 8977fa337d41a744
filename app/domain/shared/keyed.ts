export function byKey<Key extends string, T>(keys: readonly Key[], value: (key: Key) => T): Record<Key, T> {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- fromEntries forgets which keys it was given
  return Object.fromEntries(keys.map((key) => [key, value(key)])) as Record<Key, T>;
}

export function keysOf<Key extends string>(record: Record<Key, unknown>): Key[] {
  return Object.keys(record).filter((key): key is Key => key in record);
}
