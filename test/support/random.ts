import { createHash } from 'node:crypto';

/** Seeded values between −1 and 1. */
export function noise(seed, length) {
  const bytes = createHash('shake128', { outputLength: 2 * length })
    .update(String(seed))
    .digest();
  return Float32Array.from({ length }, (_, i) => bytes.readInt16LE(2 * i) / 32_768);
}
