/** @param from where the other vector begins in `q` */
export function dot(p: Float32Array, q: Float32Array, from = 0): number {
  let total = 0;
  for (let i = 0; i < p.length; i++) total += p[i]! * q[from + i]!;
  return total;
}

export function sum(p: Float32Array, q: Float32Array): Float32Array {
  return p.map((value, i) => value + q[i]!);
}

/** Little-endian floats from bytes that need not be aligned. */
export function floatsFrom(bytes: Uint8Array): Float32Array {
  return new Float32Array(new Uint8Array(bytes).buffer);
}

export function norm(vector: Float32Array): number {
  return Math.sqrt(dot(vector, vector));
}

export function unit(vector: Float32Array): Float32Array {
  const length = norm(vector);
  return vector.map((value) => value / length);
}

/** What stands for several photos of one person. */
export function meanOf(embeddings: Float32Array[]): Float32Array {
  return embeddings.length === 1 ? embeddings[0]! : unit(embeddings.reduce(sum));
}

/**
 * What stands for several frames of one track. It is not brought back to length 1, so its score is the mean of the
 * frames' scores, which a stranger reaches no more often than one frame's.
 */
export function averageOf(embeddings: Float32Array[]): Float32Array {
  return embeddings.reduce(sum).map((value) => value / embeddings.length);
}

/** The cosine of two embeddings. It is a 32-bit float, however it is kept or compared. */
export function scoreOf(id: Float32Array, spot: Float32Array, from = 0): number {
  return Math.fround(Math.max(-1, Math.min(1, dot(id, spot, from))));
}

/** Quick where the threshold is high: two embeddings that score above it are close in every part, so most fail early. */
export function scoreAbove(p: Float32Array, q: Float32Array, threshold: number): boolean {
  let room = 2.0001 - 2 * threshold;
  for (let i = 3; i < p.length; i += 4) {
    const a = p[i - 3]! - q[i - 3]!;
    const b = p[i - 2]! - q[i - 2]!;
    const c = p[i - 1]! - q[i - 1]!;
    const d = p[i]! - q[i]!;
    if ((room -= a * a + b * b + (c * c + d * d)) < 0) return false;
  }
  return scoreOf(p, q) > threshold;
}
