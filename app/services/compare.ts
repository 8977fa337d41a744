import { scoreOf } from '../domain/embeddings.ts';
import { baselineOf, meaningOf, rarestRate } from '../domain/error-rates.ts';
import type { Receipt } from '../domain/receipts.ts';

import { embedFiles, type Embedded } from './embed-files.ts';
import { listGiven } from './given-files.ts';
import type { Context, Progress } from './workbench.ts';

export interface Pair {
  id: string;
  spot: string;
  score: number;
  falseMatchRate: number | null;
}

export interface Comparison {
  model: string;
  rarestRate: number | null;
  /** Worked out as they are read, because two large folders make more pairs than memory holds. */
  pairs: Iterable<Pair>;
  receipts: Receipt[];
}

function withFaces(files: Embedded[]): { file: string; embedding: Float32Array }[] {
  return files.flatMap(({ receipt: { file }, embedding }) => (embedding ? { file, embedding } : []));
}

/** Every ID photo against every spot, by each image's main face. Each ID photo's row is rated as a search would be. */
export async function compare(
  context: Context,
  idPath: string,
  spotPath: string,
  onProgress?: Progress,
): Promise<Comparison> {
  const model = await context.models.model();
  const { id, spot } = await embedFiles(
    context,
    model,
    { id: await listGiven(context, [idPath]), spot: await listGiven(context, [spotPath]) },
    { pick: 'main' },
    onProgress,
  );
  const { calibration } = model;
  const spots = withFaces(spot);
  // Copies of one photo count once towards the error rates, as they do in a search.
  const distinct = new Map(spots.map(({ embedding }, i) => [Buffer.from(embedding.buffer).toString('latin1'), i]));

  function* pairs(): Generator<Pair> {
    for (const { file, embedding } of withFaces(id)) {
      const scores = Float32Array.from(spots, (each) => scoreOf(embedding, each.embedding));
      const baseline =
        calibration &&
        baselineOf(
          Float32Array.from(distinct.values(), (i) => scores[i]!),
          calibration,
        );
      for (const [i, score] of scores.entries()) {
        const { falseMatchRate } = meaningOf(score, distinct.size, baseline, calibration);
        yield { id: file, spot: spots[i]!.file, score, falseMatchRate };
      }
    }
  }

  const receipts = new Map([...id, ...spot].map(({ receipt }) => [receipt.file, receipt]));
  return {
    model: model.name,
    rarestRate: calibration && rarestRate(calibration),
    pairs: pairs(),
    receipts: [...receipts.values()],
  };
}
