import { qualityGroupOf, reported } from '../../domain/faces/condition.ts';
import { scoreOf } from '../../domain/faces/embeddings.ts';
import type { Receipt } from '../../domain/shared/receipts.ts';
import { count } from '../../domain/shared/wording.ts';
import {
  errorRatesOf,
  probeCalibrationOf,
  rarestRate,
  ratingAmong,
  stateOf,
  UNKNOWN,
  type ErrorRates,
} from '../../domain/statistics/error-rates.ts';
import { requireDetails } from '../cases/cases.ts';
import { counter, defineJob } from '../jobs/define.ts';
import { embedFiles, type Embedded } from '../models/embed-files.ts';
import { FILE_OR_FOLDER } from '../shared/file-fields.ts';
import { EVERY_FILE, listGiven } from '../shared/given-files.ts';

/** Its answer is sent whole. */
const MOST_PAIRS_FOR_A_SEAT = 100_000;

export interface Pair extends Pick<ErrorRates, 'falseMatchRate' | 'falseMatchRange' | 'standsOut'> {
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
    embedding && condition ? { file, embedding, condition, group: qualityGroupOf(condition) } : [],
  );
}

/** Every ID photo against every spot, by each image's main face. Each ID photo's row is rated as a search would be. */
export const compare = defineJob(
  { kind: 'comparison' },
  'investigate',
  { ids: FILE_OR_FOLDER, spots: FILE_OR_FOLDER },
  async (context, paths, job): Promise<Comparison> => {
    context.write((store, _, log) => {
      requireDetails(store);
      log('compare');
    });
    const files = {
      id: await listGiven(context, EVERY_FILE, [paths.ids]),
      spot: await listGiven(context, EVERY_FILE, [paths.spots]),
    };
    if (context.seat && files.id.length * files.spot.length > MOST_PAIRS_FOR_A_SEAT)
      throw new Error(
        `A seat can compare at most ${count(MOST_PAIRS_FOR_A_SEAT, 'pair')} at once. Compare them in parts.`,
      );
    const model = await context.models.model();
    const { id, spot } = await embedFiles(context, model, files, { pick: 'main' }, counter(job));
    const { calibration } = model;
    const ids = withFaces(id);
    const spots = withFaces(spot);
    // Copies of one photo count once towards the error rates, as they do in a search.
    const distinct = [
      ...new Map(spots.map(({ embedding }, i) => [Buffer.from(embedding.buffer).toString('latin1'), i])).values(),
    ];

    function* pairs(): Generator<Pair> {
      for (const photo of ids) {
        const scores = spots.map((each) => scoreOf(photo.embedding, each.embedding));
        const probeCalibration = calibration && probeCalibrationOf(calibration, stateOf([photo.condition]), 'spot');
        const faces = distinct.map((i) => ({
          score: scores[i]!,
          group: spots[i]!.group,
          embedding: spots[i]!.embedding,
        }));
        const rating = probeCalibration && ratingAmong(faces, probeCalibration);
        for (const [i, score] of scores.entries()) {
          const { file, group } = spots[i]!;
          const { falseMatchRate, falseMatchRange, standsOut } = rating
            ? errorRatesOf(score, group, rating, probeCalibration)
            : UNKNOWN;
          const unsuitable = [photo.group, group].includes('unsuitable');
          yield { id: photo.file, spot: file, score, falseMatchRate, falseMatchRange, standsOut, unsuitable };
        }
      }
    }

    const conditions = new Map(
      [...ids, ...spots].map(({ file, condition }) => [file, { file, ...reported(condition) }]),
    );
    const receipts = new Map([...id, ...spot].map(({ receipt }) => [receipt.file, receipt]));
    return {
      model: model.name,
      rarestRate: calibration && rarestRate(calibration),
      pairs: context.seat ? [...pairs()] : pairs(),
      conditions: [...conditions.values()],
      receipts: [...receipts.values()],
    };
  },
);
