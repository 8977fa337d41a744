// The paper's Table 2: verification with clean spots and with pasted ones, with no training.
import { resolve } from 'node:path';
import { TEST_CONDITIONS, treatmentFor } from '../../../domain/faces/occlusion.ts';
import { percentText } from '../../../domain/statistics/wording.ts';
import { PROTOCOLS } from '../../../formats/datasets/protocols.ts';
import type { Context, Progress } from '../../context.ts';
import { counter, defineJob } from '../../jobs/define.ts';
import type { Located } from '../../models/embed-files.ts';
import { runTrial, type Evaluation } from '../../models/evaluate.ts';
import { PATH } from '../../shared/grants.ts';
import { PLACES, runExperiment, tarCells, tarHeaders, tarPlot, type Findings } from './report.ts';

const FARS = ['0.01', '0.001', '0.0001', '0.00001'];

/** @param mfr2 MFR2's folder, for a row with real masks */
async function measure(
  context: Context,
  folder: string,
  mfr2: string | undefined,
  onProgress?: Progress,
): Promise<Findings> {
  const model = await context.models.forThePaper();
  const trial = await PROTOCOLS['id-spot'](folder);
  const real = mfr2 && (await PROTOCOLS['mfr2-masked'](resolve(mfr2)));
  const located: Located = new Map();
  const results: Record<string, Evaluation> = {};
  for (const condition of TEST_CONDITIONS) {
    results[condition] = await runTrial(
      context,
      model,
      trial,
      { located, treatment: treatmentFor(condition) },
      onProgress,
    );
  }
  results['random, before detection'] = await runTrial(
    context,
    model,
    trial,
    { located, treatment: treatmentFor('random', { beforeDetection: true }) },
    onProgress,
  );
  if (real) results['MFR2, real masks'] = await runTrial(context, model, real, {}, onProgress);
  return {
    header: ['Spots', ...tarHeaders('TAR', FARS), 'Rank 1'],
    rows: Object.entries(results).map(([name, result]) => [
      name,
      ...tarCells(result, FARS),
      percentText(result.rank1!),
    ]),
    figures: results,
    plots: { rates: tarPlot('Verification under occlusion', results) },
  };
}

export const occlusionImpact = defineJob(
  { kind: 'measurement' },
  'administer',
  { ...PLACES, mfr2: PATH.optional() },
  (context, request, job) =>
    runExperiment('occlusion-impact', request.output, () =>
      measure(context, request.folder, request.mfr2, counter(job)),
    ),
);
