// Whole searches among labelled faces, rated as any search is.
import { scoreOf } from './embeddings.ts';
import {
  meaningOf,
  missRangeOf,
  ratingAmong,
  standsOut,
  yardstickOf,
  type Calibration,
  type Meaning,
  type ProbeState,
} from './error-rates.ts';

export interface KnownFace extends ProbeState {
  person: string;
  embedding: Float32Array;
}

export interface PresentSearch {
  found: boolean;
  /** The range of miss rates that the list would state for this kind of face. */
  stated: [least: number, most: number] | null;
}

/** Searches for one ID photo among faces that are all of other people. */
export function searchesAmong(id: KnownFace, strangers: readonly KnownFace[], calibration: Calibration) {
  const yardstick = yardstickOf(calibration, id, 'spot');
  const scored = ({ embedding, crowd }: KnownFace) => ({ embedding, crowd, score: scoreOf(id.embedding, embedding) });
  const others = strangers.map(scored);
  // Sorting these again with a few more costs next to nothing.
  const ranked = others.toSorted((p, q) => q.score - p.score);
  return {
    /** What the list says of each stranger when the person is absent. */
    absent(): Meaning[] {
      const rating = ratingAmong(ranked, yardstick);
      return others.map(({ score, crowd }) => meaningOf(score, crowd, rating, yardstick));
    },

    /** With these faces of the person added: whether the first stands out. */
    present(own: readonly KnownFace[]): PresentSearch {
      const added = own.map(scored);
      const { score, crowd } = added[0]!;
      const rating = ratingAmong([...added, ...ranked], yardstick)[crowd];
      const range = missRangeOf(rating);
      return {
        found: standsOut(score, rating),
        stated: range && [range[0], range[1] ?? range[0]],
      };
    },
  };
}
