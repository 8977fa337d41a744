// Which model a workspace uses. A promotion changes no stored score: each search keeps the model that made it.

import { z } from 'zod';
import { MODEL_NAME } from '../../domain/models/models.ts';
import { verdictText } from '../../domain/training/retraining-wording.ts';
import type { Promotion } from '../../domain/training/retraining.ts';
import type { Context } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { PATH } from '../shared/grants.ts';
import { startReembedding } from './reembed.ts';
import { describeRetraining } from './retrained.ts';

/** A name that the workspace lists, or the folder of a trained model. */
const MODEL = z.union([PATH, z.string().regex(MODEL_NAME)]);

export const listPromotions = defineCall('signedIn', {}, (context): Promotion[] =>
  context.read((store) => store.promotions.standing()),
);

function requireChoice({ settings }: Context): void {
  if (settings.model)
    throw new Error(`The option --model or LIKENESS_MODEL holds ${settings.model} in use. Start without it.`);
}

/** Why a model should not take the place of the one in use, if there is a reason. */
export const objectionTo = defineCall(
  'administer',
  { name: MODEL },
  async (context, { name }): Promise<string | null> => {
    const model = await context.models.model(name);
    const current = await context.models.model().catch(() => undefined);
    const job = context
      .read((store) => store.retrainings.list().map((row) => describeRetraining(store, row)))
      .find((each) => each.model === model.name);
    if (job && !job.outcome) return 'Its retraining has not finished.';
    if (job?.outcome && job.outcome.verdict !== 'better') return verdictText(job.outcome, job.base);
    if (job && job.base !== current?.name)
      return `It was tested against ${job.base}, which is no longer the model in use.`;
    if (!model.calibration && current?.calibration)
      return 'It has no calibration, so searches would have no error rates.';
    return null;
  },
);

export const promote = defineCall(
  'administer',
  { name: MODEL, force: z.boolean() },
  async (context, { name, force }) => {
    requireChoice(context);
    const model = await context.models.model(name);
    const objection = force ? null : await objectionTo(context, { name });
    if (objection) throw new Error(`${model.name} is not promoted unless you force it. ${objection}`);
    context.write((store, stamp, log) => {
      if (store.promotions.standing()[0]?.model === model.name) return;
      log('promotion', { promotion: store.promotions.add(model.name, stamp), force });
    });
    startReembedding(context);
  },
);

/** Goes back to the model that was in use before the last promotion. */
export const rollBack = defineCall('administer', {}, (context) => {
  requireChoice(context);
  context.write((store, stamp, log) => {
    if (store.promotions.standing().length === 0) throw new Error('No model has been promoted in this workspace.');
    store.promotions.rollBack(stamp);
    log('rollback');
  });
  startReembedding(context);
});
