import { crowdOf, reported } from '../domain/condition.ts';
import { scoreOf } from '../domain/embeddings.ts';
import {
  meaningOf,
  rarestRate,
  ratingAmong,
  stateOf,
  UNKNOWN,
  yardstickOf,
  type Meaning,
} from '../domain/error-rates.ts';
import type { Receipt } from '../domain/receipts.ts';
import { requireDetails } from './cases.ts';
import { embedFiles, type Embedded } from './embed-files.ts';
import { listGiven } from './given-files.ts';
import type { Context, Progress } from './workbench.ts';

export interface Pair extends Pick<Meaning, 'falseMatchRate' | 'falseMatchRange' | 'standsOut'> {
  id: string;
  spot: string;
  score: number;
  /** One of the two faces is too poor to compare. */
  unsuitable: boolean;
}

export interface Comparison {
  model: string;
  rarestRate: number | null;
  /** Worked out as they are read, because two large folders make more pairs than memory holds. */
  pairs: Iterable<Pair>;
  /** Of each image's main face. */
  conditions: (ReturnType<typeof reported> & { file: string })[];
  receipts: Receipt[];
}

function withFaces(files: Embedded[]) {
  return files.flatMap(({ receipt: { file }, embedding, condition }) =>
    embedding && condition ? { file, embedding, condition, crowd: crowdOf(condition) } : [],
  );
}

/** Every ID photo against every spot, by each image's main face. Each ID photo's row is rated as a search would be. */
export async function compare(
  context: Context,
  idPath: string,
  spotPath: string,
  onProgress?: Progress,
): Promise<Comparison> {
  context.permit('investigate');
  context.write((store, _, log) => {
    requireDetails(store);
    log('compare');
  });
  const model = await context.models.model();
  const { id, spot } = await embedFiles(
    context,
    model,
    { id: await listGiven(context, [idPath]), spot: await listGiven(context, [spotPath]) },
    { pick: 'main' },
    onProgress,
  );
  const { calibration } = model;
  const [ids, spots] = [withFaces(id), withFaces(spot)];
  // Copies of one photo count once towards the error rates, as they do in a search.
  const distinct = [
    ...new Map(spots.map(({ embedding }, i) => [Buffer.from(embedding.buffer).toString('latin1'), i])).values(),
  ];

  function* pairs(): Generator<Pair> {
    for (const photo of ids) {
      const scores = spots.map((each) => scoreOf(photo.embedding, each.embedding));
      const yardstick = calibration && yardstickOf(calibration, stateOf([photo.condition]), 'spot');
      const faces = distinct.map((i) => ({
        score: scores[i]!,
        crowd: spots[i]!.crowd,
        embedding: spots[i]!.embedding,
      }));
      const rating = yardstick && ratingAmong(faces, yardstick);
      for (const [i, score] of scores.entries()) {
        const { file, crowd } = spots[i]!;
        const { falseMatchRate, falseMatchRange, standsOut } = rating
          ? meaningOf(score, crowd, rating, yardstick)
          : UNKNOWN;
        const unsuitable = [photo.crowd, crowd].includes('unsuitable');
        yield { id: photo.file, spot: file, score, falseMatchRate, falseMatchRange, standsOut, unsuitable };
      }
    }
  }

  const conditions = new Map([...ids, ...spots].map(({ file, condition }) => [file, { file, ...reported(condition) }]));
  const receipts = new Map([...id, ...spot].map(({ receipt }) => [receipt.file, receipt]));
  return {
    model: model.name,
    rarestRate: calibration && rarestRate(calibration),
    pairs: pairs(),
    conditions: [...conditions.values()],
    receipts: [...receipts.values()],
  };
}
