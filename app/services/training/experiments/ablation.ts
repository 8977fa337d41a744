// The paper's Table 3: each pooling, with one tower and with two, trained on the same batches for the same steps.
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { treatmentFor } from '../../../domain/faces/occlusion.ts';
import type { Model } from '../../../domain/models/models.ts';
import type { Plot } from '../../../domain/shared/plots.ts';
import { DEPTHS, type Recipe } from '../../../domain/training/recipes.ts';
import { PROTOCOLS } from '../../../formats/datasets/protocols.ts';
import type { Context } from '../../context.ts';
import { counter, defineJob, type Watcher } from '../../jobs/define.ts';
import type { Located } from '../../models/embed-files.ts';
import { runTrial, type Evaluation } from '../../models/evaluate.ts';
import type { InputOf } from '../../shared/call.ts';
import { ID } from '../../shared/fields.ts';
import { PATH } from '../../shared/grants.ts';
import { SEED } from '../fields.ts';
import { transfer } from '../transfer.ts';
import { PLACES, runExperiment, tarCells, tarHeaders, tarPlot, type Findings } from './report.ts';

/** In the paper's notation, S is pseudo-siamese and EMB a shared embedding layer. */
const VARIANTS: Record<string, Pick<Recipe, 'pooling' | 'towers'>> = {
  GAP: { pooling: 'gap', towers: 'siamese' },
  'GAP-S': { pooling: 'gap', towers: 'pseudo-siamese' },
  'GAP-S(EMB)': { pooling: 'gap', towers: 'shared-embedding' },
  GSC: { pooling: 'gsc', towers: 'siamese' },
  'GSC-S': { pooling: 'gsc', towers: 'pseudo-siamese' },
  'GWP-A-S': { pooling: 'gwp-a', towers: 'pseudo-siamese' },
  'GWP-B-S': { pooling: 'gwp-b', towers: 'pseudo-siamese' },
  'GWP-C': { pooling: 'gwp-c', towers: 'siamese' },
  'GWP-C-S': { pooling: 'gwp-c', towers: 'pseudo-siamese' },
};

const FARS = { pasted: ['0.01', '0.001', '0.0001'], real: ['0.001'] };

const REQUEST = { ...PLACES, mfr2: PATH.optional(), seed: SEED, steps: ID, depth: z.enum(DEPTHS) };

async function measure(context: Context, request: InputOf<typeof REQUEST>, job: Watcher): Promise<Findings> {
  const { folder, mfr2, output, seed, steps, depth } = request;
  const trial = await PROTOCOLS['id-spot'](folder);
  const realTrial = mfr2 && (await PROTOCOLS['mfr2-masked'](resolve(mfr2)));
  const located: Located = new Map();
  const pasted: Record<string, Evaluation> = {};
  const real: Record<string, Evaluation> = {};
  const losses: Plot['lines'] = {};

  async function test(name: string, model: Model): Promise<void> {
    const progress = counter(job, `${name}: testing`);
    pasted[name] = await runTrial(context, model, trial, { located, treatment: treatmentFor('random') }, progress);
    if (realTrial) real[name] = await runTrial(context, model, realTrial, { located }, progress);
  }

  await test('Untrained', await context.models.forThePaper());
  for (const [name, variant] of Object.entries(VARIANTS)) {
    const watcher: Watcher = {
      signal: job.signal,
      report: (now) => job.report({ ...now, stage: `${name}: ${now.stage.toLowerCase()}` }),
    };
    const into = join(output, `${variant.pooling}-${variant.towers}`);
    const [trained] = await transfer(
      context,
      {
        folder,
        exclude: mfr2,
        preset: 'gentle',
        changes: { ...variant, depth, steps },
        seed,
        cover: 'random',
        output: into,
      },
      watcher,
      located,
    );
    losses[name] = trained!.losses.map((loss, step) => [step + 1, loss]);
    await test(name, await context.models.model(trained!.folder));
  }
  return {
    header: ['Variant', ...tarHeaders('Pasted', FARS.pasted), ...(realTrial ? tarHeaders('MFR2', FARS.real) : [])],
    rows: Object.entries(pasted).map(([name, result]) => [
      name,
      ...tarCells(result, FARS.pasted),
      ...(real[name] ? tarCells(real[name], FARS.real) : []),
    ]),
    figures: { steps, depth, seed, pasted, real },
    plots: {
      rates: tarPlot('Pooling and towers, on pasted spots', pasted),
      losses: { title: 'Triplet loss', axes: ['Step', 'Loss'], lines: losses },
    },
  };
}

export const ablation = defineJob({ kind: 'measurement' }, 'administer', REQUEST, (context, request, job) =>
  runExperiment('ablation', request.output, () => measure(context, request, job)),
);
