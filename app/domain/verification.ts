// The metrics of the paper's section 4.3.

export interface ScoredPair {
  same: boolean;
  score: number;
  fold: number;
}

/** Below every cosine: the score of a pair in which a face was not found. */
export const LOWEST_SCORE = -2;

const FALSE_ACCEPT_RATES = [0.01, 0.001, 0.0001, 0.00001];

/** The threshold that gets most of these pairs right, midway between two scores. Pairs above it are accepted. */
function bestThreshold(pairs: readonly ScoredPair[]): number {
  const ascending = pairs.toSorted((p, q) => p.score - q.score);
  let [gain, bestGain, threshold] = [0, 0, LOWEST_SCORE];
  ascending.forEach(({ same, score }, i) => {
    gain += same ? -1 : 1;
    const next = ascending[i + 1]?.score ?? Infinity;
    if (next > score && gain > bestGain) [bestGain, threshold] = [gain, (score + next) / 2];
  });
  return threshold;
}

/** Each of several equal folds is judged at the threshold that is best on the others. */
export function foldAccuracy(pairs: readonly ScoredPair[]): { accuracy: number; standardError: number } {
  const right = [...Map.groupBy(pairs, ({ fold }) => fold)].map(([fold, held]) => {
    const threshold = bestThreshold(pairs.filter((pair) => pair.fold !== fold));
    return held.map(({ same, score }) => score > threshold === same);
  });
  const share = (flags: boolean[]): number => flags.filter(Boolean).length / flags.length;
  const [folds, accuracy, accuracies] = [right.length, share(right.flat()), right.map(share)];
  const variance = accuracies.reduce((sum, each) => sum + (each - accuracy) ** 2, 0) / (folds - 1);
  return { accuracy, standardError: Math.sqrt(variance / folds) };
}

/** The true accept rate at each false accept rate that there are enough impostor pairs to show. */
export function tarAtFar(genuine: Float32Array, impostors: Float32Array): Record<string, number> {
  const ascending = impostors.toSorted();
  return Object.fromEntries(
    FALSE_ACCEPT_RATES.flatMap((far) => {
      const allowed = Math.floor(far * ascending.length + 1e-9);
      if (allowed < 1) return [];
      const threshold = ascending.at(-1 - allowed)!;
      return [[String(far), genuine.filter((score) => score > threshold).length / genuine.length]];
    }),
  );
}
