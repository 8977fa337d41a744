// Whole searches among labelled faces, rated as any search is.
import { scoreOf } from '../faces/embeddings.ts';
import {
  errorRatesOf,
  missRangeOf,
  probeCalibrationOf,
  ratingAmong,
  standsOut,
  type Calibration,
  type ErrorRates,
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
  const probeCalibration = probeCalibrationOf(calibration, id, 'spot');
  const scored = ({ embedding, group }: KnownFace) => ({ embedding, group, score: scoreOf(id.embedding, embedding) });
  const others = strangers.map(scored);
  // Sorting these again with a few more costs next to nothing.
  const ranked = others.toSorted((p, q) => q.score - p.score);
  return {
    /** What the list says of each stranger when the person is absent. */
    absent(): ErrorRates[] {
      const rating = ratingAmong(ranked, probeCalibration);
      return others.map(({ score, group }) => errorRatesOf(score, group, rating, probeCalibration));
    },

    /** With these faces of the person added: whether the first stands out. */
    present(own: readonly KnownFace[]): PresentSearch {
      const added = own.map(scored);
      const { score, group } = added[0]!;
      const rating = ratingAmong([...added, ...ranked], probeCalibration)[group];
      const range = missRangeOf(rating);
      return {
        found: standsOut(score, rating),
        stated: range && [range[0], range[1] ?? range[0]],
      };
    },
  };
}
